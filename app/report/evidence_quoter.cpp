#include "app/report/evidence_quoter.h"

#include "core/errors.h"
#include "logparse/analysis/event_explanation.h"
#include "logparse/model/source_locations.h"

#include <fmt/core.h>

namespace gclens {

Citation EvidenceQuoter::quoteEvent(EventIndex row)
{
    // At trace level, a record can fill ten pages. Its title and its duration are at its two ends.
    constexpr std::size_t maxLineCountPerEnd = 100;
    const SourceLocation location = m_log.events.getLocation(row);
    Citation citation{
        row,
        fmt::format("{} ({})", formatEventHeadline(m_log, row), formatSourceLocations(m_log, {location}))};
    if (!m_quotedRows.insert(row).second) {
        citation.caption += ", quoted above";
        return citation;
    }
    std::vector<std::string>& lines = citation.quotedLines;
    try {
        for (const LogText::NumberedLine& line : m_text.readEventRecord(m_log, row))
            lines.push_back(fmt::format("{}: {}", line.number, line.text));
    } catch (const InputError& error) {
        citation.caption += fmt::format(". {}", error.what());
    }
    if (lines.size() > 2 * maxLineCountPerEnd + 1) {
        const std::size_t omittedCount = lines.size() - 2 * maxLineCountPerEnd;
        lines.insert(lines.erase(lines.begin() + maxLineCountPerEnd, lines.end() - maxLineCountPerEnd),
                     fmt::format("({} lines omitted)", omittedCount));
    }
    return citation;
}

} // namespace gclens
