#include "logparse/pipeline/ordering/fragment_match.h"

namespace gclens {
namespace {

/// Limits each linear search for a kind of line, so that no input takes quadratic time.
constexpr std::ptrdiff_t maxScannedGroupCount = 512;
/// G1's concurrent cycles and JDK 11's nested Full GCs use an id between those of two pauses.
constexpr std::int64_t maxGcIdStep = 3;

using GroupPredicate = bool (*)(const LineGroup&);

bool isTimedEvent(const LineGroup& group)
{
    return group.isEventLine && group.clock != KeyClock::None;
}

bool isFirstPauseOfGc(const LineGroup& group)
{
    return group.startsGc();
}

bool isTimedPause(const LineGroup& group)
{
    return group.pauseKind && group.clock != KeyClock::None;
}

bool hasGcId(const LineGroup& group)
{
    return group.gcId >= 0;
}

class FragmentMatcher {
public:
    FragmentMatcher(const LineGroups& groups, const Fragment& fragment,
                    std::span<const Fragment* const> jvmFragments)
        : m_groups(groups)
        , m_fragment(fragment)
        , m_jvmFragments(jvmFragments)
        , m_head(getGroups(fragment) | std::views::take(maxScannedGroupCount))
    {
    }

    MatchEvidence findEvidence() const
    {
        const Fragment& lastFragment = **std::ranges::max_element(m_jvmFragments, {}, &Fragment::endTime);
        if (m_fragment.clock != lastFragment.clock || m_fragment.clock == KeyClock::None)
            return MatchEvidence::OtherJvm;
        // A step of the wall clock changes the start date too, but then the next line continues the uptime.
        const std::optional<bool> hasSameStartDate = compareStartDates();
        if (hasSameStartDate == false
            && (m_fragment.startTime < lastFragment.endTime
                || m_fragment.beginIndex != lastFragment.endIndex))
            return MatchEvidence::OtherJvm;

        const Overlap overlap = measureOverlap();
        if (overlap.hasGcIdConflict)
            return MatchEvidence::OtherJvm;
        if (overlap.commonEventCount > 0 && 4 * overlap.filledIntervalCount <= overlap.commonEventCount)
            return MatchEvidence::CommonEvents;
        if (hasMissingFirstGcs())
            return MatchEvidence::ConsecutiveGcIds;
        const bool startsJvm = m_fragment.hasJvmStart && !skipsFirstGc();
        if (startsJvm && !mayContinueBanner(overlap))
            return MatchEvidence::OtherJvm;
        // Replicas can start at the same time. Their pauses alternate, unlike those of a displaced block.
        constexpr std::size_t minAlternationCount = 8;
        if (hasSameStartDate == true)
            return overlap.commonEventCount == 0 && overlap.pauseAlternationCount >= minAlternationCount
                ? MatchEvidence::Undecided
                : MatchEvidence::SameStartDate;
        if (startsJvm)
            return MatchEvidence::Undecided;
        const std::optional<bool> continuesIds = continuesGcIds();
        if (continuesIds == true)
            return MatchEvidence::ConsecutiveGcIds;
        if (overlap.commonEventCount > 2 * overlap.filledIntervalCount
            && overlap.eventCount - overlap.commonEventCount <= 4 * overlap.commonEventCount)
            return MatchEvidence::CommonEvents;
        return findTimeEvidence(overlap, continuesIds.has_value(), hasSameStartDate.has_value());
    }

private:
    struct Overlap {
        std::size_t eventCount = 0;
        std::size_t commonEventCount = 0;
        /// The number of intervals between the JVM's events that contain other events of the fragment.
        std::size_t filledIntervalCount = 0;
        /// The same, but only for pauses without a GC id.
        std::size_t pauseAlternationCount = 0;
        bool hasGcIdConflict = false;
    };

    using ConstGroupRange = std::ranges::subrange<LineGroups::const_iterator>;

    ConstGroupRange getGroups(const Fragment& fragment) const
    {
        return {m_groups.begin() + fragment.beginIndex, m_groups.begin() + fragment.endIndex};
    }

    /// Whether the first pause of the fragment is not GC(0), so that a later block follows its banner.
    bool skipsFirstGc() const
    {
        const auto first = std::ranges::find_if(m_head, isFirstPauseOfGc);
        return first != m_head.end() && first->gcId > 0 && first->pauseKind != EventKind::Full;
    }

    /// Whether the fragment starts with GCs that are missing between the JVM's banner and its first pause.
    bool hasMissingFirstGcs() const
    {
        const auto first = std::ranges::find_if(m_head, isFirstPauseOfGc);
        if (first == m_head.end() || !m_jvmFragments.front()->hasJvmStart
            || findBefore(first->time + 1ns, isFirstPauseOfGc))
            return false;
        const LineGroup* next = findAfter(first->time, isFirstPauseOfGc);
        // A nested Full GC can be logged before GC(0).
        return next && first->gcId + (next->pauseKind == EventKind::Full ? 1 : 0) < next->gcId;
    }

    /// A banner has several lines that mark a start, so a block can end between two of them. A banner without
    /// a time can also be followed by a later block, which then lies between two events of its JVM.
    bool mayContinueBanner(const Overlap& overlap) const
    {
        const auto firstEvent = std::ranges::find_if(m_head, isTimedEvent);
        const Duration firstTime = firstEvent == m_head.end() ? m_fragment.endTime : firstEvent->time;
        return overlap.filledIntervalCount <= 1
            && (!findBefore(firstTime, isTimedEvent)
                || (overlap.filledIntervalCount == 1 && !m_jvmFragments.front()->hasJvmStart));
    }

    MatchEvidence findTimeEvidence(const Overlap& overlap, bool hasGcIds, bool hasOtherStartDate) const
    {
        const bool isDated = m_fragment.clock == KeyClock::Date || m_fragment.clock == KeyClock::PrefixTime;
        if (overlap.eventCount == 0 && !hasOtherStartDate)
            return isDated ? MatchEvidence::LaterDate : MatchEvidence::AdjacentTimes;
        if (isDated && overlap.filledIntervalCount == 0)
            return MatchEvidence::LaterDate;
        // The events of a late batch are in one interval. Those of another JVM alternate with this JVM's.
        const bool isAlternating = 4 * overlap.filledIntervalCount > overlap.eventCount;
        const std::vector<Duration> precedingTimes = findPrecedingEventTimes();
        // A JVM that restarts without a banner has its first GC at about the same uptime as before.
        const bool isRestart = !isDated && overlap.filledIntervalCount > 0 && precedingTimes.size() < 3;
        if (!hasGcIds && !isAlternating && !isRestart && isAdjacent(precedingTimes))
            return MatchEvidence::AdjacentTimes;
        return (isRestart && overlap.filledIntervalCount > 1) || hasOtherStartDate ? MatchEvidence::OtherJvm
                                                                                   : MatchEvidence::Undecided;
    }

    /// Returns nullopt if the fragment or the JVM lacks dates or uptimes.
    std::optional<bool> compareStartDates() const
    {
        std::optional<bool> isEqual;
        for (const Fragment* other : m_jvmFragments) {
            for (const auto& [startDate, time] : {std::pair(other->firstJvmStartDate, other->startTime),
                                                  std::pair(other->lastJvmStartDate, other->endTime)}) {
                // NTP slews the wall clock by up to 500 parts per million.
                const double toleranceSeconds
                    = 0.1 + 0.001 * std::abs((m_fragment.startTime - time).toSeconds());
                if (const Duration difference = m_fragment.firstJvmStartDate - startDate;
                    difference.hasValue())
                    isEqual = isEqual == true || std::abs(difference.toSeconds()) <= toleranceSeconds;
            }
        }
        return isEqual;
    }

    /// Returns the JVM's last group before `time` that satisfies `predicate`, or null.
    const LineGroup* findBefore(Duration time, GroupPredicate predicate) const
    {
        const LineGroup* nearest = nullptr;
        for (const Fragment* other : m_jvmFragments) {
            const ConstGroupRange groups = getGroups(*other);
            auto candidates = ConstGroupRange(groups.begin(),
                                              std::ranges::lower_bound(groups, time, {}, &LineGroup::time))
                | std::views::reverse | std::views::take(maxScannedGroupCount);
            if (const auto found = std::ranges::find_if(candidates, predicate);
                found != candidates.end() && (!nearest || found->time >= nearest->time))
                nearest = &*found;
        }
        return nearest;
    }

    ConstGroupRange getGroupsFrom(const Fragment& fragment, Duration time) const
    {
        if (fragment.endTime < time)
            return {};
        const ConstGroupRange groups = getGroups(fragment);
        return ConstGroupRange(std::ranges::lower_bound(groups, time, {}, &LineGroup::time), groups.end())
            | std::views::take(maxScannedGroupCount);
    }

    /// Returns the JVM's first group after `time` that satisfies `predicate`, or null.
    const LineGroup* findAfter(Duration time, GroupPredicate predicate) const
    {
        const LineGroup* nearest = nullptr;
        for (const Fragment* other : m_jvmFragments) {
            const ConstGroupRange candidates = getGroupsFrom(*other, time + 1ns);
            if (const auto found = std::ranges::find_if(candidates, predicate);
                found != candidates.end() && (!nearest || found->time < nearest->time))
                nearest = &*found;
        }
        return nearest;
    }

    bool containsEvent(const LineGroup& event) const
    {
        return std::ranges::any_of(m_jvmFragments, [&](const Fragment* other) {
            return std::ranges::contains(getGroupsFrom(*other, event.time)
                                             | std::views::take_while([&](const LineGroup& group) {
                                                   return group.time == event.time;
                                               }),
                                         event.messageHash, &LineGroup::messageHash);
        });
    }

    bool hasGcIdConflict(const LineGroup& pause) const
    {
        // A nested Full GC precedes the id before its own, and ZGC can start marking twice in one GC.
        const auto isConflict = [&](const LineGroup* earlier, const LineGroup* later) {
            return earlier && later
                && (earlier->gcId - later->gcId > 1
                    || (earlier->gcId == later->gcId && earlier->pauseKind != EventKind::InitialMark
                        && earlier->pauseKind == later->pauseKind));
        };
        return isConflict(findBefore(pause.time, isFirstPauseOfGc), &pause)
            || isConflict(&pause, findAfter(pause.time, isFirstPauseOfGc));
    }

    Overlap measureOverlap() const
    {
        constexpr std::ptrdiff_t maxComparedEventCount = 64;
        Overlap overlap;
        const LineGroup* intervalEnd = nullptr;
        const LineGroup* nextPause = nullptr;
        Duration previousCommonTime;
        for (const LineGroup& event :
             m_head | std::views::filter(isTimedEvent) | std::views::take(maxComparedEventCount)) {
            ++overlap.eventCount;
            if (containsEvent(event)) {
                ++overlap.commonEventCount;
                // A copy has all pauses of its time range, so an omitted pause also counts as alternation.
                const Duration previousTime
                    = event.pauseKind ? std::exchange(previousCommonTime, event.time) : Duration();
                if (const LineGroup* next
                    = previousTime.hasValue() ? findAfter(previousTime, isTimedPause) : nullptr;
                    next && next->time < event.time)
                    ++overlap.filledIntervalCount;
                continue;
            }
            if (event.startsGc() && hasGcIdConflict(event))
                return {.hasGcIdConflict = true};
            if (event.pauseKind && event.gcId < 0) {
                const LineGroup* previous = std::exchange(nextPause, findAfter(event.time, isTimedPause));
                overlap.pauseAlternationCount += nextPause && nextPause != previous ? 1 : 0;
            }
            if (const LineGroup* next = findAfter(event.time, isTimedEvent); next && next != intervalEnd) {
                intervalEnd = next;
                ++overlap.filledIntervalCount;
            }
        }
        return overlap;
    }

    /// Returns nullopt if the fragment or the JVM lacks ids.
    std::optional<bool> continuesGcIds() const
    {
        std::optional<bool> isContinuous;
        // Concurrent phases have earlier ids, so compare the nearest lines and also the nearest pauses.
        for (const GroupPredicate predicate : {hasGcId, isFirstPauseOfGc}) {
            const auto first = std::ranges::find_if(m_head, predicate);
            if (first == m_head.end())
                continue;
            const LineGroup* previous = findBefore(first->time + 1ns, predicate);
            const LineGroup* next = findAfter(first->time, predicate);

            if (!previous)
                continue;
            const std::int64_t step = std::int64_t{first->gcId} - previous->gcId;
            if (step >= 0 && (step <= maxGcIdStep || (next && first->gcId < next->gcId)))
                return true;
            isContinuous = false;
        }
        return isContinuous;
    }

    /// Returns the times of the JVM's last events up to the start of the fragment, newest first.
    std::vector<Duration> findPrecedingEventTimes() const
    {
        constexpr std::size_t maxTimeCount = 16;
        std::vector<Duration> times;
        for (const LineGroup* event = findBefore(m_fragment.startTime + 1ns, isTimedEvent);
             event && times.size() < maxTimeCount; event = findBefore(event->time, isTimedEvent))
            times.push_back(event->time);
        return times;
    }

    /// Whether the interval before the fragment is similar to the intervals on both sides of it.
    bool isAdjacent(const std::vector<Duration>& precedingTimes) const
    {
        if (precedingTimes.empty())
            return m_fragment.startTime - m_jvmFragments.back()->endTime < 1s;
        Duration maxInterval = 0s;
        for (const auto& [later, earlier] : precedingTimes | std::views::pairwise)
            maxInterval = maxInterval.clampMin(later - earlier);
        Duration previousTime;
        for (const LineGroup& event : m_head | std::views::filter(isTimedEvent) | std::views::take(16))
            maxInterval = maxInterval.clampMin(event.time - std::exchange(previousTime, event.time));
        // Moving earlier lines behind later ones needs room for several GCs before them. Otherwise it is a
        // restart.
        const bool isFirstInInput = m_fragment.beginIndex < m_jvmFragments.front()->beginIndex;
        return m_fragment.startTime - precedingTimes.front() <= maxInterval * 3
            && !(isFirstInInput && m_fragment.startTime <= maxInterval * 2);
    }

    const LineGroups& m_groups;
    const Fragment& m_fragment;
    std::span<const Fragment* const> m_jvmFragments;
    ConstGroupRange m_head;
};

} // namespace

MatchEvidence matchFragment(const LineGroups& groups, const Fragment& fragment,
                            std::span<const Fragment* const> jvmFragments)
{
    return FragmentMatcher(groups, fragment, jvmFragments).findEvidence();
}

} // namespace gclens
