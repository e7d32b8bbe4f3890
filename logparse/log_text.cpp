#include "logparse/log_text.h"

#include "core/errors.h"
#include "logparse/model/gc_log.h"
#include "logparse/pipeline/event_record.h"

namespace gclens {
namespace {

constexpr const char* noTextMessage = "The input has no GC log text.";

} // namespace

std::vector<std::string> LogText::readLines(SourceLocation first, std::size_t count) const
{
    if (first.sourceIndex >= m_sources.size())
        throw InputError(noTextMessage);
    return m_sources[first.sourceIndex].readLines(first.lineNumber, count);
}

std::vector<LogText::NumberedLine> LogText::readEventRecord(const GcLog& log, EventIndex row) const
{
    const SourceLocation location = log.events.getLocation(row);
    if (m_sources.empty())
        return {};
    // In a reordered log, a record can be reversed, or spread among the lines of many other JVMs.
    const std::uint32_t maxLineCount = m_isReordered ? 20'000 : 2000;
    const std::uint32_t precedingCount = std::min(location.lineNumber - 1, maxLineCount / 10);
    const std::uint32_t firstLineNumber = location.lineNumber - precedingCount;
    std::vector<std::string> lines
        = readLines({location.sourceIndex, firstLineNumber}, precedingCount + maxLineCount);
    if (lines.size() <= precedingCount)
        return {};
    std::vector<NumberedLine> record;
    for (const std::size_t index : findRecordLines(lines, precedingCount, log.events.getDuration(row),
                                                   m_isReordered ? log.findRun(row).streamName : ""))
        record.push_back({firstLineNumber + static_cast<std::uint32_t>(index), std::move(lines[index])});
    return record;
}

std::optional<SourceLocation> LogText::findText(const std::string& text, SourceLocation from,
                                                Progress& progress, const std::stop_token& stop) const
{
    if (m_sources.empty())
        throw InputError(noTextMessage);
    for (const LineIndex& source : m_sources)
        progress.totalUnits += source.getLineCount();
    for (std::size_t step = 0; step <= m_sources.size(); ++step) {
        const auto source = static_cast<std::uint32_t>((from.sourceIndex + step) % m_sources.size());
        if (const auto line
            = m_sources[source].findText(text, step == 0 ? from.lineNumber + 1 : 1, progress, stop))
            return SourceLocation{source, *line};
    }
    return std::nullopt;
}

} // namespace gclens
