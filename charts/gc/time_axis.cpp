#include "charts/gc/time_axis.h"

#include "logparse/analysis/wall_clock.h"

namespace gclens {

TimeAxis::TimeAxis(const LogView& view)
    : m_log(&view.getLog())
    , m_mapping(m_log->runs.size())
{
    std::size_t timestampedEventCount = 0;
    std::size_t missingTimestampEventCount = 0;
    for (const Run* run : view.getRuns())
        (run->timeBase == TimeBase::None ? missingTimestampEventCount : timestampedEventCount)
            += run->getEndRow() - run->getFirstRow();
    // A recording has samples over time even if it has no GC event.
    m_usesEventNumbers = missingTimestampEventCount >= timestampedEventCount
        && (missingTimestampEventCount > 0 || m_log->runs.empty() || !m_log->runs.front().profile);

    for (const LogView::ViewSegment& viewSegment : view.getSegments()) {
        if (!view.isIncludedInTotals(*viewSegment.run)
            || (!m_usesEventNumbers && !viewSegment.time.from.hasValue()))
            continue;
        const Interval range = m_usesEventNumbers
            ? Interval{viewSegment.slice.rows.from + 1.0,
                       std::max(viewSegment.slice.rows.to, viewSegment.slice.rows.from + 1) + 0.0}
            : Interval{viewSegment.time.from.toSeconds(), viewSegment.time.to.toSeconds()};
        if (m_segments.empty() || m_segments.back().run != viewSegment.run)
            m_segments.push_back({viewSegment.run, 0, range});
        m_segments.back().range.to = range.to;
    }
    if (m_segments.empty())
        return;

    double totalLength = 0;
    for (const Segment& segment : m_segments)
        totalLength += segment.range.getLength();
    const double margin = std::max(totalLength * 0.015, m_usesEventNumbers ? 0.5 : 0.001);
    for (std::size_t index = 1; index < m_segments.size() && !m_usesEventNumbers; ++index) {
        Segment& segment = m_segments[index];
        const double spacing
            = quantizeWindowLength(margin / std::sqrt(static_cast<double>(m_segments.size())));
        segment.offset = m_segments[index - 1].range.to + spacing - segment.range.from;
        segment.range = {segment.range.from + segment.offset, segment.range.to + segment.offset};
    }
    for (const Segment& segment : m_segments)
        m_mapping[getRunIndex(segment)] = getRunMapping(segment);
    // A log with a single event gets a margin of at least 1 s instead of 1 ms.
    const double outerMargin
        = m_log->events.size() == 1 && !m_usesEventNumbers ? std::max(totalLength, 1.0) : margin;
    m_fullRange = {m_segments.front().range.from - outerMargin, m_segments.back().range.to + outerMargin};
}

bool TimeAxis::hasDates() const
{
    return !m_usesEventNumbers && std::ranges::all_of(m_segments, [](const Segment& segment) {
        return segment.run->timeBaseOrigin.hasValue();
    });
}

const TimeAxis::Segment* TimeAxis::findSegment(const Run& run) const
{
    const auto found = std::ranges::lower_bound(m_segments, &run, {}, &Segment::run);
    return found != m_segments.end() && found->run == &run ? &*found : nullptr;
}

WallTime TimeAxis::computeDate(const Segment& segment, double x) const
{
    return computeRunDate(*m_log, *segment.run, Duration::fromSeconds(x - segment.offset));
}

double TimeAxis::computeX(const Segment& segment, WallTime date) const
{
    const WallTime instant = resolveLocalDate(*m_log, *segment.run, date).front();
    return segment.offset + instant.computeDurationSince(segment.run->timeBaseOrigin).toSeconds();
}

std::optional<double> TimeAxis::computeX(EventIndex row) const
{
    const Segment* segment = findSegment(m_log->findRun(row));
    return segment ? std::optional(getRunMapping(*segment).computeX(row, m_log->events.getStartTime(row)))
                   : std::nullopt;
}

std::vector<Slice> TimeAxis::computeSlices(Interval range) const
{
    std::vector<Slice> slices;
    for (const Segment& segment : m_segments) {
        if (segment.range.to < range.from || segment.range.from > range.to)
            continue;
        Slice& slice = slices.emplace_back();
        slice.runIndex = getRunIndex(segment);
        if (m_usesEventNumbers) {
            slice.rows.from = static_cast<EventIndex>(std::max(0.0, std::ceil(range.from) - 1));
            slice.rows.to = static_cast<EventIndex>(std::max(0.0, std::floor(range.to)));
        } else {
            slice.time.from = Duration::fromSeconds(range.from - segment.offset);
            slice.time.to = Duration::fromSeconds(range.to - segment.offset);
        }
    }
    return slices;
}

std::vector<Tick> TimeAxis::findDiscontinuities(Interval range) const
{
    std::vector<Tick> discontinuities;
    const auto isInRange = [&](double x) { return x >= range.from && x <= range.to; };
    for (const Segment& segment : m_segments) {
        if (&segment != m_segments.data() && isInRange(segment.range.from))
            discontinuities.push_back(
                {segment.range.from, "Run " + std::to_string(getRunIndex(segment) + 1)});
        for (const auto& [previous, next] : segment.run->segments | std::views::pairwise) {
            if (const double x = getRunMapping(segment).computeX(previous.rows.to, previous.time.to);
                isInRange(x))
                discontinuities.push_back({x, "Gap"});
        }
    }
    return discontinuities;
}

} // namespace gclens
