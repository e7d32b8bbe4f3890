#include "logparse/analysis/input_warnings.h"

#include "core/formatting.h"
#include "logparse/analysis/wall_clock.h"
#include "logparse/model/source_locations.h"

#include <fmt/format.h>

namespace gclens {

namespace {

void warnAboutUnrelatedErrors(const GcLog& log, std::vector<std::string>& warnings)
{
    for (EventIndex row = 0; row < log.events.size(); ++row) {
        if (log.events.getKind(row) == EventKind::OutOfMemory && isOutsideAllRuns(log, row)) {
            warnings.push_back(fmt::format("The diagnosis ignores OutOfMemoryErrors outside the time range "
                                           "of the GC log. The first is at {}, dated {}.",
                                           formatSourceLocations(log, {log.events.getLocation(row)}),
                                           formatDate(log.getDate(row))));
            return;
        }
    }
}

} // namespace

std::string formatLineCounts(const LineCounts& lineCounts)
{
    std::string text = formatCount(lineCounts.parsedLineCount, "line") + " parsed, ";
    text += lineCounts.unrecognisedLineCount == 0
        ? "all recognised"
        : formatCount(lineCounts.unrecognisedLineCount) + " unrecognised";
    if (lineCounts.nonGcLineCount > 0)
        text += "; " + formatCount(lineCounts.nonGcLineCount, "non-GC line") + " skipped";
    return text;
}

std::vector<std::string> buildInputWarnings(const GcLog& log)
{
    constexpr std::size_t maxListedLineCount = 10;
    std::vector<std::string> warnings;
    std::ranges::transform(log.warnings, std::back_inserter(warnings), &ParseWarning::message);
    warnAboutUnrelatedErrors(log, warnings);
    std::size_t gapCount = 0;
    for (const Run& run : log.runs)
        gapCount += run.segments.size() - 1;
    if (gapCount > 0)
        warnings.push_back(fmt::format("The log has {}. That time is excluded from all rates.",
                                       formatCount(gapCount, "gap")));
    if (log.lineCounts.unrecognisedLineCount == 0)
        return warnings;

    std::vector<SourceLocation> listedLocations;
    for (const LineCounts::UnrecognisedLine& line :
         std::span(log.lineCounts.unrecognisedLines)
             .first(std::min(maxListedLineCount, log.lineCounts.unrecognisedLines.size())))
        listedLocations.push_back(line.location);
    const bool mayContainPause = std::ranges::any_of(log.lineCounts.unrecognisedLines,
                                                     &LineCounts::UnrecognisedLine::mayContainPause);
    warnings.push_back(
        fmt::format("{} resembled GC output but could not be parsed: {}{}.{}",
                    formatCount(log.lineCounts.unrecognisedLineCount, "line"),
                    formatSourceLocations(log, listedLocations),
                    log.lineCounts.unrecognisedLineCount > listedLocations.size() ? " and more" : "",
                    mayContainPause ? " Pauses may be missing from the metrics." : ""));
    return warnings;
}

std::string formatOtherSourcesSuffix(const GcLog& log)
{
    return log.sources.size() > 1 ? fmt::format(" and {} more", log.sources.size() - 1) : "";
}

} // namespace gclens
