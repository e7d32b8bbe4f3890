#include "live/counter_log.h"

#include "logparse/model/checkpoints.h"

namespace gclens::live {

CounterLog::CounterLog(std::string sourceName, const PerfData& data, WallTime startTime)
    : m_oldGcCounting(findOldGcCounting(data))
{
    m_log.sources.emplace_back().name = std::move(sourceName);
    m_log.sources.back().hasGcData = true;
    m_log.checkpoints = std::make_shared<Checkpoints>();
    Run& run = m_log.runs.emplace_back();
    run.format = Format(perfDataFormatTraits);
    run.timeBase = TimeBase::Uptime;
    run.timeBaseOrigin = startTime;
    run.jvm = readJvmInfo(data);
    run.segments.front().rows = {0, 0};
}

void CounterLog::addSample(const CounterSample& sample)
{
    Event event;
    event.kind = EventKind::Sample;
    event.start = sample.uptime;
    event.occupancy = sample.occupancy;
    event.cause = m_log.stringPool.internString(sample.lastGcCause);
    event.gcCause = parseGcCause(sample.lastGcCause);
    if (isExplicitGc(event.gcCause))
        event.markers.add(Marker::Explicit);
    m_log.events.append(event);

    ContiguousSegment& segment = m_log.runs.front().segments.front();
    segment.rows.to = m_log.committedEventCount = m_log.events.size();
    segment.time = {segment.time.from.valueOr(sample.uptime), sample.uptime};
    for (std::size_t index = 0; index < counterCount; ++index) {
        m_columns[index].append(sample.values[index]);
        m_isPublished[index] |= !std::isnan(sample.values[index]);
    }
}

void CounterLog::addWarning(const std::string& message)
{
    constexpr std::size_t maxWarningCount = 10;
    if (m_log.warnings.size() < maxWarningCount
        && !std::ranges::contains(m_log.warnings, message, &ParseWarning::message))
        m_log.warnings.push_back({message});
}

GcLog CounterLog::createSnapshot() const
{
    GcLog log = m_log;
    CounterSeries& counters = log.runs.front().counters.emplace(0, m_oldGcCounting);
    for (std::size_t index = 0; index < counterCount; ++index) {
        if (m_isPublished[index])
            counters.setColumn(static_cast<Counter>(index), m_columns[index]);
    }
    return log;
}

} // namespace gclens::live
