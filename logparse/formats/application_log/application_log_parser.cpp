#include "logparse/formats/application_log/application_log_parser.h"

#include "core/formatting.h"

#include <fmt/core.h>

namespace gclens::application_log {

bool ApplicationLogParser::isInStall(const LogBuilder& builder) const
{
    constexpr std::int64_t maxLineGap = 8; // One line for each collector, and interleaved output.
    const SourceLocation location = builder.getLocation();
    return m_lastStall.duration.hasValue() && location.sourceIndex == m_lastStall.location.sourceIndex
        && std::abs(std::int64_t{location.lineNumber} - m_lastStall.location.lineNumber) <= maxLineGap;
}

void ApplicationLogParser::consumeToken(LogBuilder& builder, const CollectorTime& time,
                                        const Timestamp& timestamp)
{
    m_reports.push_back({time, time.continuesStall && isInStall(builder) ? m_lastStall.date : timestamp.date,
                         builder.getLocation()});
}

void ApplicationLogParser::consumeToken(LogBuilder& builder, const StallDetected& stall,
                                        const Timestamp& timestamp)
{
    // The lines after a stall have no date, so sorting the reports later could not reorder them.
    if (m_lastStall.location.sourceIndex == builder.getLocation().sourceIndex
        && timestamp.date - m_lastStall.date < 0s)
        builder.reportDisorder();
    m_lastStall = {stall.duration, timestamp.date, builder.getLocation()};
    m_hasOtherReports = true;
}

void ApplicationLogParser::consumeToken(LogBuilder& builder, const NoCollection& /*noCollection*/)
{
    if (isInStall(builder))
        m_longestStallWithoutGc = m_lastStall.duration.clampMin(m_longestStallWithoutGc);
}

void ApplicationLogParser::consumeToken(LogBuilder& /*builder*/, const OtherReport& /*report*/)
{
    m_hasOtherReports = true;
}

// Cassandra writes each line to both system.log and debug.log. Reports without a date are ordered last.
void ApplicationLogParser::sortAndDeduplicateReports()
{
    const auto getSortKey = [](const Report& report) {
        return std::tuple(!report.date.hasValue(), (report.date - WallTime(0s, 0)).valueOr(0s).getCount(),
                          report.date.hasValue() ? report.time.duration.getCount() : 0);
    };
    std::ranges::stable_sort(m_reports, {}, getSortKey);
    const auto duplicates = std::ranges::unique(m_reports, [&](const Report& a, const Report& b) {
        return a.date.hasValue() && getSortKey(a) == getSortKey(b) && a.time.kind == b.time.kind;
    });
    m_reports.erase(duplicates.begin(), duplicates.end());
}

void ApplicationLogParser::addEvents(LogBuilder& builder) const
{
    builder.startRun();
    PendingEvent pendingEvent;
    for (const Report& report : m_reports) {
        pendingEvent.reset(Format(traits));
        // A JVM's timestamps would start a new run at the first report without a date.
        pendingEvent.timestamp = {.date = report.date, .isFromPrefix = !m_reports.back().date.hasValue()};
        pendingEvent.isEndTimestamp = true;
        pendingEvent.collector = report.time.collector;
        Event& event = pendingEvent.event;
        event.kind = report.time.kind;
        event.duration = report.computeMeanPause();
        event.location = report.location;
        if (report.time.collectionCount > 1)
            event.name = builder.internString("Mean of several collections");
        builder.add(pendingEvent);
    }
}

std::string ApplicationLogParser::formatThresholdWarning() const
{
    Duration totalTime = 0s;
    std::int64_t collectionCount = 0;
    for (const Report& report : m_reports) {
        totalTime += report.time.duration;
        collectionCount += report.time.collectionCount;
    }
    return fmt::format(
        "The application logs only GCs above a threshold: at least {}, which paused it for at least {}.{} "
        "The pause count, percentiles and throughput require a GC log.",
        formatCount(static_cast<std::size_t>(collectionCount), "GC"), formatDuration(totalTime),
        collectionCount > std::ssize(m_reports)
            ? " A line that sums several GCs counts as their mean, so the max pause is a lower bound too."
            : "");
}

void ApplicationLogParser::finishInput(LogBuilder& builder, Duration /*sampleInterval*/)
{
    sortAndDeduplicateReports();
    if (builder.hasPauses()) {
        if (!m_reports.empty()) {
            const Report& longest = *std::ranges::max_element(
                m_reports, {}, [](const Report& report) { return report.computeMeanPause().getCount(); });
            builder.addWarning(
                fmt::format("The input contains both a GC log and an application's reports of slow GCs ({}, "
                            "max {}). Only the GC log is used, so that no pause is counted twice.",
                            formatCount(m_reports.size(), "report"),
                            formatDuration(longest.computeMeanPause())),
                false);
        }
    } else if (!m_reports.empty()) {
        builder.addWarning(formatThresholdWarning(), true);
        addEvents(builder);
    } else if (m_hasOtherReports && !m_longestStallWithoutGc.hasValue()) {
        builder.addWarning("The application's reports of GC activity do not give the duration of any GC "
                           "pause. That requires a GC log.",
                           false);
    }
    if (m_longestStallWithoutGc.hasValue())
        builder.addWarning(
            fmt::format("JvmPauseMonitor detected stalls of up to {} without a GC. Their cause is the host "
                        "or a non-GC safepoint, so they do not count as GC pauses.",
                        formatDuration(m_longestStallWithoutGc)),
            false);
}

} // namespace gclens::application_log
