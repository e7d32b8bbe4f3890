#include "logparse/analysis/sizing/allocation_profile.h"

#include "logparse/analysis/allocation.h"

namespace gclens::sizing {
namespace {

constexpr std::size_t maxIntervalCount = 512;
constexpr std::size_t maxSamplesPerInterval = 2; // For each kind of pause.

/// Calls `visitor(row, weight)` for an evenly spaced sample of `rows`. The weights add up to their count.
template <typename Visitor>
void forEachWeightedSample(EventIndexSpan rows, Visitor visitor)
{
    const std::size_t sampleCount = std::min(rows.size(), maxSamplesPerInterval);
    for (std::size_t index = 0; index < sampleCount; ++index)
        visitor(rows[(2 * index + 1) * rows.size() / (2 * sampleCount)],
                static_cast<double>(rows.size()) / static_cast<double>(sampleCount));
}

double toDoubleOrZero(Bytes size)
{
    return size.valueOr(Bytes(0)).clampMin(Bytes(0)).toDouble();
}

class ProfileBuilder {
public:
    ProfileBuilder(const LogView& view, const LiveSetSeries& liveSetSeries, const LiveSetEstimate& liveSet)
        : m_view(view)
        , m_events(view.getEvents())
        , m_liveSetSamples(liveSetSeries.getSamples())
        , m_liveSet(liveSet)
    {
    }

    AllocationProfile buildProfile()
    {
        const EventIndexSpan pauses = m_view.getPauses();
        if (pauses.empty())
            return {};
        const OccupancyChange firstHeap = m_events.getOccupancy(pauses.front(), MemoryPool::Heap);
        const Run& run = *m_view.getRuns().front();
        // An empty old generation identifies the first collection, even without a JVM banner.
        m_profile.includesJvmStart = !m_view.getLog().findPreviousPause(pauses.front())
            && (run.hasJvmStart
                || firstHeap.usedBefore
                    == m_events.getOccupancy(pauses.front(), MemoryPool::Young).usedBefore);
        m_profile.initialUsedSize = m_profile.includesJvmStart ? 0 : toDoubleOrZero(firstHeap.usedAfter);

        const std::size_t stride = (pauses.size() + maxIntervalCount - 1) / maxIntervalCount;
        for (std::size_t index = 0; index < pauses.size(); index += stride)
            addInterval(pauses[index], pauses[std::min(index + stride, pauses.size()) - 1] + 1);
        fillIntervalsWithoutYoungGcs();
        if (!m_profile.intervals.empty()) {
            // A smaller eden would have filled during this allocation too.
            AllocationInterval last = m_profile.intervals.back();
            last.endOffset += computeAllocatedAfterLastGc(m_view).toDouble();
            last.forcedFullGcCount = 0;
            m_profile.intervals.push_back(last);
        }
        return std::move(m_profile);
    }

private:
    std::optional<EventIndex> findPreviousCollection(EventIndex row) const
    {
        // A marking cycle has at most three pauses between two collections.
        constexpr int maxPauseCount = 4;
        std::optional<EventIndex> previous = row;
        for (int index = 0; index < maxPauseCount && previous; ++index) {
            previous = m_view.getLog().findPreviousPause(*previous);
            if (previous && m_events.getKind(*previous) <= EventKind::Full)
                return previous;
        }
        return std::nullopt;
    }

    double computeAllocatedSize(EventIndex row, std::optional<EventIndex> previous) const
    {
        const Bytes youngUsed = m_events.getOccupancy(row, MemoryPool::Young).usedBefore;
        const Bytes heapUsed = m_events.getOccupancy(row, MemoryPool::Heap).usedBefore;
        if (!previous)
            return toDoubleOrZero(youngUsed.valueOr(isFirstCollection(row) ? heapUsed : Bytes()));
        return toDoubleOrZero(
            (youngUsed - m_events.getOccupancy(*previous, MemoryPool::Young).usedAfter)
                .valueOr(heapUsed - m_events.getOccupancy(*previous, MemoryPool::Heap).usedAfter));
    }

    bool isFirstCollection(EventIndex row) const
    {
        return m_profile.includesJvmStart && row == m_view.getPauses().front();
    }

    void addWork(GcWork& work, EventIndex row, double weight, double processedSize) const
    {
        const CpuTimes cpu = m_events.getCpuTimes(row);
        work.processedBytes += weight * processedSize;
        // A single pause can lack its CPU times, as in the last line of a truncated log.
        work.cpuSeconds
            += m_events.hasCpuTimes() ? weight * (cpu.user + cpu.sys).valueOr(0s).toSeconds() : unknownValue;
        work.pauseSeconds += weight * m_events.getDuration(row).valueOr(0s).toSeconds();
    }

    /// The heap used after the GC at `row`, limited by the live set samples before and after it.
    double computeLiveSetBound(EventIndex row) const
    {
        const double usedSize = toDoubleOrZero(m_events.getOccupancy(row, MemoryPool::Heap).usedAfter);
        double limit = m_liveSet.peak.toDouble();
        if (const auto next = std::ranges::lower_bound(m_liveSetSamples, row, {}, &LiveSetSample::row);
            next != m_liveSetSamples.end()) {
            const auto previous = next == m_liveSetSamples.begin() || next->row == row ? next : next - 1;
            limit = std::fmin(limit, std::max(previous->usedBytesOrPercent, next->usedBytesOrPercent));
        }
        return std::fmin(usedSize, limit);
    }

    void addInterval(EventIndex firstRow, EventIndex endRow)
    {
        const auto selectRows = [&](EventKind kind) {
            return LogView::getSubrange(m_view.getEventsOfKind(kind), firstRow, endRow);
        };
        AllocationInterval interval{.endOffset
                                    = m_profile.intervals.empty() ? 0 : m_profile.intervals.back().endOffset};
        std::optional<EventIndex> lastRow;
        double youngGcCount = 0;
        const auto addYoungGc = [&](EventIndex row, double weight) {
            const std::optional<EventIndex> previous = findPreviousCollection(row);
            const OccupancyChange young = m_events.getOccupancy(row, MemoryPool::Young);
            const Bytes previousUsed = previous ? m_events.getOccupancy(*previous, MemoryPool::Heap).usedAfter
                : isFirstCollection(row)        ? Bytes(0)
                                                : Bytes();
            const double retainedSize
                = toDoubleOrZero(m_events.getOccupancy(row, MemoryPool::Heap).usedAfter - previousUsed);
            const double copiedSize = young.usedAfter.hasValue()
                ? toDoubleOrZero(young.usedAfter) + toDoubleOrZero(computePromotedBytes(m_view.getLog(), row))
                : retainedSize;
            const double allocatedSize = computeAllocatedSize(row, previous);
            interval.endOffset += weight * allocatedSize;
            interval.edenSize += weight * allocatedSize;
            interval.copiedSize += weight * copiedSize;
            interval.retainedSize += weight * retainedSize;
            youngGcCount += weight;
            addWork(m_profile.youngGcs, row, weight, copiedSize);
            m_profile.maxYoungCommittedSize
                = std::fmax(m_profile.maxYoungCommittedSize, young.committed.toDouble());
            m_profile.humongousGcCount
                += m_events.getGcCause(row) == GcCause::G1HumongousAllocation ? weight : 0;
            lastRow = std::max(lastRow.value_or(row), row);
        };
        forEachWeightedSample(selectRows(EventKind::Young), addYoungGc);
        forEachWeightedSample(selectRows(EventKind::Mixed), addYoungGc);
        m_profile.youngGcs.count += youngGcCount;

        forEachWeightedSample(selectRows(EventKind::Full), [&](EventIndex row, double weight) {
            const GcCause cause = m_events.getGcCause(row);
            const bool isForced = isExplicitGc(cause) || isCausedByMetaspace(cause) || isCausedByTool(cause);
            GcWork& work = isForced ? m_profile.forcedFullGcs : m_profile.fullGcs;
            work.count += weight;
            addWork(work, row, weight,
                    toDoubleOrZero(m_events.getOccupancy(row, MemoryPool::Heap).usedAfter));
            interval.forcedFullGcCount += isForced ? weight : 0;
            interval.endOffset += weight * computeAllocatedSize(row, findPreviousCollection(row));
            lastRow = std::max(lastRow.value_or(row), row);
        });
        forEachWeightedSample(selectRows(EventKind::Remark), [&](EventIndex row, double weight) {
            addWork(m_profile.markingCycles, row, weight, 0);
        });
        forEachWeightedSample(selectRows(EventKind::Cleanup), [&](EventIndex row, double weight) {
            m_profile.markingCycles.count += weight;
            addWork(m_profile.markingCycles, row, weight, computeLiveSetBound(row));
        });
        if (!lastRow)
            return;
        if (youngGcCount > 0) {
            interval.edenSize /= youngGcCount;
            interval.copiedSize /= youngGcCount;
            interval.retainedSize /= youngGcCount;
        }
        interval.liveSetSize = computeLiveSetBound(*lastRow);
        interval.committedSize = toDoubleOrZero(m_events.getOccupancy(*lastRow, MemoryPool::Heap).committed);
        m_profile.intervals.push_back(interval);
    }

    /// Copies the rates of the nearest earlier Young GC. Clears the intervals if there is no Young GC.
    void fillIntervalsWithoutYoungGcs()
    {
        std::vector<AllocationInterval>& intervals = m_profile.intervals;
        const auto first = std::ranges::find_if(
            intervals, [](const AllocationInterval& interval) { return interval.edenSize > 0; });
        if (first == intervals.end()) {
            intervals.clear();
            return;
        }
        AllocationInterval source = *first;
        for (AllocationInterval& interval : intervals) {
            if (interval.edenSize > 0)
                source = interval;
            interval.edenSize = source.edenSize;
            interval.copiedSize = source.copiedSize;
            interval.retainedSize = source.retainedSize;
        }
    }

    const LogView& m_view;
    const EventTable& m_events;
    std::span<const LiveSetSample> m_liveSetSamples;
    LiveSetEstimate m_liveSet;
    AllocationProfile m_profile;
};

} // namespace

AllocationProfile buildAllocationProfile(const LogView& view, const LiveSetSeries& liveSetSeries,
                                         const LiveSetEstimate& liveSet)
{
    return ProfileBuilder(view, liveSetSeries, liveSet).buildProfile();
}

} // namespace gclens::sizing
