#pragma once

#include "logparse/analysis/activity/gc_activity.h"
#include "logparse/analysis/diagnosis.h"
#include "logparse/analysis/incremental_fold.h"

namespace gclens::rules {

/// The input of a rule: the selected range of one JVM run, and the metrics that several rules share.
struct RuleContext {
    /// Stores references to all three arguments.
    RuleContext(const LogView& runView, const Statistics& runStatistics, const Goals& userGoals);

    const LogView& view;
    const Statistics& statistics;
    const Goals& goals;
    const GcLog& log;
    const EventTable& events;
    const Run& run;
    const Collector collector;
    const GcActivity& activity;
    LiveSetSeries liveSetSeries;
    /// The pauses that exceed the pause goal.
    std::vector<EventIndex> longPauses;
    /// The intervals of back-to-back Full GCs that reclaimed almost nothing.
    ThrashingIntervals thrashingIntervals;

    /// The maximum live set after a Full GC or, without one, the median in the second half of the samples.
    /// Unknown if there was no old generation GC.
    Bytes getPeakLiveSet() const;
    /// The max heap size if known; otherwise the maximum committed size at any old generation GC or the last
    /// event.
    Bytes getHeapSize() const;
    /// Allocation stalls, promotion failures, and the Full and Degenerated GCs that heap pressure caused.
    const std::vector<EventIndex>& getAllocationFailureEvents() const;
    /// One minute, or the duration of a shorter log. Unknown if the log is too short to evaluate throughput.
    Duration getOverheadWindowLength() const;
    /// The window of that length with the highest GC overhead. It has no rows if the length is unknown.
    const OverheadWindow& getWorstOverheadWindow() const;
    /// The Full GCs triggered by Metaspace or PermGen.
    std::vector<EventIndex> findMetaspaceFullGcs() const;
    /// A GC at the end of the run that the JVM ran as its last attempt to free Metaspace or PermGen, in vain.
    std::optional<EventIndex> findMetaspaceExhaustion() const;
    /// The run's OutOfMemoryErrors for Metaspace if `pool` is Metaspace; otherwise those for the heap.
    std::vector<EventIndex> findOutOfMemoryErrors(MemoryPool pool) const;
    /// The non-explicit Full GC that is the next pause after `row`, if any.
    std::optional<EventIndex> findFollowingFullGc(EventIndex row) const;

    /// The five longest of `rows`, as evidence for a finding; the first five if they have no duration.
    std::vector<EventIndex> findLongestEvents(EventIndexSpan rows) const;
    /// "Total pause time is 3.2 s (4.1 % GC overhead); max pause is 1.1 s, at 07:47:10."
    std::string formatPauseCost(EventIndexSpan rows) const;
    /// Total duration of `rows` divided by the log duration. NaN without timestamps.
    double computeGcOverheadRatio(EventIndexSpan rows) const;
    /// Warning if `pauses` exceed the pause goal or half of the GC overhead goal; otherwise Note.
    Severity computeSeverity(EventIndexSpan pauses) const;

private:
    /// Computed once, on first access. Thread-safe.
    template <typename Value>
    class LazyValue {
    public:
        template <typename Compute>
        const Value& getOrCompute(Compute compute) const
        {
            std::call_once(m_once, [&] { m_value = compute(); });
            return m_value;
        }

    private:
        mutable std::once_flag m_once;
        mutable Value m_value;
    };

    LazyValue<Bytes> m_peakLiveSet;
    LazyValue<Bytes> m_heapSize;
    LazyValue<OverheadWindow> m_worstOverheadWindow;
    LazyValue<std::vector<EventIndex>> m_allocationFailureEvents;
};

template <typename Predicate>
std::vector<EventIndex> filterEvents(EventIndexSpan rows, Predicate predicate)
{
    // ranges::to would call `predicate` twice for each row, to compute the size first.
    std::vector<EventIndex> matches;
    std::ranges::copy_if(rows, std::back_inserter(matches), predicate);
    return matches;
}

/// Returns the pauses of `view` for which `predicate(events, row, parameters...)` is true. It is incremental
/// in follow mode, so `predicate` cannot capture.
template <typename Predicate, FoldParameter... Parameters>
    requires std::is_empty_v<Predicate>
std::vector<EventIndex> filterPauses(const LogView& view, Predicate /*predicate*/,
                                     const Parameters&... parameters)
{
    const auto appendMatches
        = [](std::vector<EventIndex>& matches, const EventBatch& batch, const Parameters&... arguments) {
              for (const EventIndex row : batch.selectEvents(AllPauses())) {
                  if (Predicate()(batch.events, row, arguments...))
                      matches.push_back(row);
              }
          };
    return foldEvents<std::vector<EventIndex>>(FoldScope(view), appendMatches, parameters...);
}

inline std::vector<EventIndex> toVector(EventIndexSpan rows)
{
    return {rows.begin(), rows.end()};
}

/// The union of two sorted event lists, in log order.
std::vector<EventIndex> unionSorted(EventIndexSpan a, EventIndexSpan b);

} // namespace gclens::rules
