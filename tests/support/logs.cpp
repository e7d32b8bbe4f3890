#include "tests/support/logs.h"

#include "core/formatting.h"

#include <QTemporaryDir>

#include <fstream>
#include <sstream>

namespace gclens {

Analysis::Analysis(std::vector<Input> inputs, const LoadOptions& options, const Goals& goals)
    : log(LogInput(std::move(inputs)).load(options))
    , view(log)
    , statistics(statisticsOf(view))
    , diagnosis(diagnose(view, statistics, goals))
{
}

std::string computeFingerprint(const GcLog& log)
{
    std::ostringstream text;
    for (const Run& run : log.runs) {
        text << toString(run.jvm.collector) << " run of " << run.segments.size() << '\n';
        for (EventIndex row = run.getFirstRow(); row < run.getEndRow(); ++row) {
            text << toString(log.events.getKind(row)) << ' ' << log.getCauseText(row) << ' '
                 << log.events.getStartTime(row) << ' ' << log.events.getDuration(row);
            for (const MemoryPool pool : eventMemoryPools)
                text << ' ' << log.events.getOccupancy(row, pool);
            for (const std::string_view marker : log.events.getMarkers(row).getNames())
                text << ' ' << marker;
            text << '\n';
        }
    }
    return text.str();
}

std::vector<EventIndex> toEventIndices(const EventList& list)
{
    std::vector<EventIndex> rows(list.size());
    for (std::size_t index = 0; index < rows.size(); ++index)
        rows[index] = list[index];
    return rows;
}

std::string getLoadError(std::vector<Input> inputs)
{
    try {
        LogInput(std::move(inputs)).load();
        return {};
    } catch (const InputError& error) {
        return error.what();
    }
}

std::string getFixturePath(std::string_view name)
{
    return std::string(SOURCE_DIR "/tests/fixtures/").append(name);
}

std::string readFile(const std::filesystem::path& path)
{
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

std::vector<std::string> listFixtureLogs()
{
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(getFixturePath(""))) {
        if (entry.path().extension() == ".log")
            names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

std::vector<std::string> splitLines(std::string_view text)
{
    std::vector<std::string> lines;
    std::istringstream stream{std::string(text)};
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line + '\n');
    return lines;
}

std::string makeTestName(const testing::TestParamInfo<std::string>& info)
{
    std::string name = info.param;
    std::ranges::replace_if(name, [](char c) { return c == '-' || c == '.'; }, '_');
    return name;
}

TemporaryDirectory::TemporaryDirectory()
{
    QTemporaryDir directory;
    directory.setAutoRemove(false);
    m_path = directory.path().toStdString();
}

TemporaryDirectory::~TemporaryDirectory()
{
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

std::string TemporaryDirectory::writeFile(std::string_view name, std::string_view content) const
{
    std::ofstream(getPath(name), std::ios::binary) << content;
    return getPath(name);
}

std::ostream& operator<<(std::ostream& out, Count count)
{
    return out << count.toDouble();
}

std::ostream& operator<<(std::ostream& out, Bytes size)
{
    return size.hasValue() ? out << size.getCount() << 'B' : out << '?';
}

std::ostream& operator<<(std::ostream& out, Duration duration)
{
    return duration.hasValue() ? out << duration.getCount() << "ns" : out << '?';
}

std::ostream& operator<<(std::ostream& out, const OccupancyChange& occupancy)
{
    return out << occupancy.usedBefore << "->" << occupancy.usedAfter << '(' << occupancy.committed << ')';
}

testing::Matcher<OccupancyChange> hasOccupancyKb(std::int64_t usedBeforeKb, std::int64_t usedAfterKb,
                                                 std::int64_t committedKb)
{
    using testing::Field;
    return AllOf(Field("before", &OccupancyChange::usedBefore, kibibytes(usedBeforeKb)),
                 Field("after", &OccupancyChange::usedAfter, kibibytes(usedAfterKb)),
                 Field("committed", &OccupancyChange::committed, kibibytes(committedKb)));
}

} // namespace gclens
