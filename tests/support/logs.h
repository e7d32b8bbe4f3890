#pragma once

#include "logparse/analysis/diagnosis.h"
#include "logparse/analysis/event_query.h"
#include "logparse/load.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace gclens {

/// Serializes all events of all runs for equality comparison.
std::string computeFingerprint(const GcLog& log);

/// A loaded log with its view, statistics and diagnosis.
struct Analysis {
    explicit Analysis(std::vector<Input> inputs, const LoadOptions& options = {}, const Goals& goals = {});

    EventIndex getPauseEventIndex(std::size_t index) const { return view.getPauses()[index]; }
    std::string getFingerprint() const { return computeFingerprint(log); }

    GcLog log;
    LogView view;
    Statistics statistics;
    GcDiagnosis diagnosis;
};

inline Analysis analyseText(std::string text, const LoadOptions& options = {}, const Goals& goals = {})
{
    return Analysis({{"gc.log", std::move(text)}}, options, goals);
}

std::vector<EventIndex> toEventIndices(const EventList& list);

/// Returns the InputError message from loading `inputs`, or an empty string on success.
std::string getLoadError(std::vector<Input> inputs);

std::string getFixturePath(std::string_view name);
std::string readFile(const std::filesystem::path& path);
inline std::string readFixture(std::string_view name)
{
    return readFile(getFixturePath(name));
}
/// Returns the sorted file names of the fixtures with the extension ".log".
std::vector<std::string> listFixtureLogs();
/// Each returned line includes its terminator.
std::vector<std::string> splitLines(std::string_view text);

/// Converts a parameter such as "jdk8-g1.log" to a valid GoogleTest name.
std::string makeTestName(const testing::TestParamInfo<std::string>& info);

/// A temporary directory that the destructor removes recursively.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    std::string getPath(std::string_view name = "") const { return (m_path / name).string(); }
    /// Returns the file's path.
    std::string writeFile(std::string_view name, std::string_view content) const;

private:
    std::filesystem::path m_path;
};

std::ostream& operator<<(std::ostream& out, Count count);
std::ostream& operator<<(std::ostream& out, Bytes size);
std::ostream& operator<<(std::ostream& out, Duration duration);
std::ostream& operator<<(std::ostream& out, const OccupancyChange& occupancy);

/// Matches the used size before GC, the used size after GC and the committed size, in KiB.
testing::Matcher<OccupancyChange> hasOccupancyKb(std::int64_t usedBeforeKb, std::int64_t usedAfterKb,
                                                 std::int64_t committedKb);

} // namespace gclens
