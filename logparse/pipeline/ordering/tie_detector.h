#pragma once

#include "logparse/pipeline/ordering/line_store.h"

namespace gclens {

/// Detects where the keys of one JVM do not determine the order of its sorted lines. A discontinuity is a
/// pair of consecutive groups that are not consecutive in the input. One discontinuity among lines of equal
/// time is unambiguous, because the lines before it continue an earlier time and those after it precede a
/// later one.
class TieDetector {
public:
    /// Call this for each group in sorted order. `inputIndex` is its index in the input, and `hasNewLines` is
    /// false if all its lines are duplicates. Returns true if the position of `group` is ambiguous.
    bool addGroup(const LineGroup& group, std::uint32_t inputIndex, bool hasNewLines)
    {
        const bool followsDiscontinuity = m_nextInputIndex.value_or(inputIndex) != inputIndex;
        if (isSplitByCopy(group, followsDiscontinuity, hasNewLines))
            return true;
        // A line without a key has its own warning.
        const bool isCompared = hasNewLines && group.clock != KeyClock::None;
        if (isCompared || !followsDiscontinuity)
            m_nextInputIndex = inputIndex + 1;
        return isCompared && addTime(group.time, followsDiscontinuity);
    }

private:
    /// Whether `group` repeats the first line of an event after lines without a key, with no step back in
    /// time. Those lines can be of that pause or, in a late copy, of the previous one.
    bool isSplitByCopy(const LineGroup& group, bool followsDiscontinuity, bool hasNewLines)
    {
        const bool followsNewContinuation
            = std::exchange(m_isAfterNewContinuation, hasNewLines && group.clock == KeyClock::None);
        return followsNewContinuation && !followsDiscontinuity && !hasNewLines && group.isEventLine
            && group.time == m_time;
    }

    bool addTime(Duration time, bool followsDiscontinuity)
    {
        if (!(std::exchange(m_time, time) == time)) {
            const bool isAmbiguous = m_hasInnerDiscontinuity && followsDiscontinuity;
            m_startsAtDiscontinuity = followsDiscontinuity;
            m_hasInnerDiscontinuity = false;
            return isAmbiguous;
        }
        return followsDiscontinuity
            && (std::exchange(m_hasInnerDiscontinuity, true) || m_startsAtDiscontinuity);
    }

    std::optional<std::uint32_t> m_nextInputIndex;
    Duration m_time;
    bool m_isAfterNewContinuation = false;
    bool m_startsAtDiscontinuity = false;
    bool m_hasInnerDiscontinuity = false;
};

} // namespace gclens
