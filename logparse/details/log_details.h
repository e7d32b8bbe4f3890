#pragma once

#include "logparse/details/detail_entries.h"
#include "logparse/model/gc_log.h"

#include <stop_token>

namespace gclens {

class LogText;

/// The details of a log's events, by the location of each event's line.
struct LogDetails {
    struct Record {
        SourceLocation location;
        std::uint32_t firstEntryIndex = 0;
        std::uint32_t entryCount = 0;
    };

    std::vector<Record> records; ///< Sorted by location.
    Column<DetailEntry> entries;
    StringPool strings;
    std::string error; ///< If the text could not be read again. There are no records then.

    /// Returns an empty range if `location` has no record, or several because events share a line.
    Range<std::uint32_t> findEntries(SourceLocation location) const;

    /// Calls `visitor` with each entry of type `Entry` of the event at `location`, in log order.
    template <typename Entry>
    void forEachEntry(SourceLocation location, std::invocable<const Entry&> auto visitor) const
    {
        const Range<std::uint32_t> range = findEntries(location);
        for (std::uint32_t index = range.from; index < range.to; ++index) {
            if (const auto* entry = std::get_if<Entry>(&entries[index]))
                visitor(*entry);
        }
    }
};

/// Returns null if `text` cannot be read again.
std::shared_ptr<DetailCache> makeDetailCache(const LogText& text);

/// Parses the text of `log` again on the first call, on all cores. In follow mode only new text is parsed.
/// The result is empty unless `log` was loaded with SourceAccess::Seekable. Throws Cancelled; the next call
/// then resumes. Thread-safe, and valid during the lifetime of the LogInput.
std::shared_ptr<const LogDetails> loadDetails(const GcLog& log, const std::stop_token& stop = {});
/// Never parses, and never waits for a parse. The result is empty until loadDetails() has finished.
std::shared_ptr<const LogDetails> findLoadedDetails(const GcLog& log);

} // namespace gclens
