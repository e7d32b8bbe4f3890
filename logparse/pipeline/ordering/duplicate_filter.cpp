#include "logparse/pipeline/ordering/duplicate_filter.h"

#include "logparse/pipeline/event_sequence.h"

namespace gclens {

namespace {

/// Whether the JVM itself may log the text of `group` again with the same timestamp.
bool mayRepeatByChance(const LineGroup& group, Duration previousEventTime)
{
    return group.isEventLine && group.isSubMillisecond && group.gcId < 0
        && group.clock != KeyClock::PrefixTime
        && (!group.pauseKind || group.time - previousEventTime <= maxBurstInterval);
}

} // namespace

bool hasAdjacentDuplicates(const LineGroups& groups, std::span<const std::uint32_t> order)
{
    Duration previousEventTime;
    for (const auto [index, nextIndex] : order | std::views::pairwise) {
        const LineGroup& group = groups[index];
        if (!group.isEventLine || group.clock == KeyClock::None)
            continue;
        const LineGroup& next = groups[nextIndex];
        if (nextIndex == index + 1 && next.messageHash == group.messageHash && next.time == group.time
            && !mayRepeatByChance(group, previousEventTime))
            return true;
        previousEventTime = group.time;
    }
    return false;
}

std::uint32_t findEndLineHash(const LineGroups& groups, std::span<const std::uint32_t> order)
{
    constexpr std::ptrdiff_t maxGroupCount = 16;
    const LineGroup& first = groups[order.front()];
    if (!first.pauseKind || first.clock == KeyClock::None)
        return 0;
    for (const std::uint32_t index : order | std::views::take(maxGroupCount)) {
        const LineGroup& group = groups[index];
        if (group.messageHash == first.messageHash && group.time == first.time)
            continue; // The line itself, or a copy.
        if (group.clock != KeyClock::None || group.isEventLine)
            break;
        if (group.isSubMillisecond)
            return group.messageHash;
    }
    return 0;
}

bool DuplicateFilter::isDuplicate(const LineGroup& group, std::uint32_t endLineHash, const StoredLine& line)
{
    // A JVM starts once, so a banner after its first event is from another copy of the log.
    if (group.startsJvm && m_hasEvent)
        return true;
    // Without a time and an id, two events can have equal text.
    const bool hasTime = group.clock != KeyClock::None;
    const bool isIdentifiable = !line.isRepeatable && (hasTime || !group.isEventLine || group.gcId >= 0);
    const SourceLocation location{group.sourceIndex, line.lineNumber};
    if (isIdentifiable
        && (hasTime ? isRepeatedLine(line, endLineHash, location) : isRepeatedContinuation(line)))
        return true;
    const bool mayRepeat = !m_hasAdjacentDuplicates && mayRepeatByChance(group, m_lastEventTime);
    if (group.isEventLine)
        m_lastEventTime = group.time;
    m_window[m_acceptedCount++ % windowSize]
        = {line.messageHash, line.time, group.time, location, endLineHash, mayRepeat};
    m_originalIndex.reset();
    m_hasEvent |= group.isEventLine;
    return false;
}

bool DuplicateFilter::isRepeatedLine(const StoredLine& line, std::uint32_t endLineHash,
                                     SourceLocation location)
{
    constexpr std::int64_t maxAdjacentLineGap = 128;
    const std::size_t firstIndex = m_acceptedCount - std::min(m_acceptedCount, windowSize);
    for (std::size_t index = m_acceptedCount;
         index > firstIndex && getEntry(index - 1).groupTime >= line.time; --index) {
        const Entry& entry = getEntry(index - 1);
        if (entry.messageHash != line.messageHash || !(entry.lineTime == line.time)
            || (entry.endLineHash != endLineHash && entry.endLineHash != 0 && endLineHash != 0))
            continue;
        const bool isAdjacent = entry.location.sourceIndex == location.sourceIndex
            && std::abs(std::int64_t{entry.location.lineNumber} - location.lineNumber) <= maxAdjacentLineGap;
        if (isAdjacent && entry.mayRepeat)
            return false;
        m_originalIndex = index - 1;
        return true;
    }
    return false;
}

/// A record can have two equal lines without a time, so such a line is a duplicate only if it repeats the
/// previous line, or continues the copy of a record.
bool DuplicateFilter::isRepeatedContinuation(const StoredLine& line)
{
    if (m_acceptedCount == 0)
        return false;
    const std::size_t previousIndex = m_originalIndex.value_or(m_acceptedCount - 1);
    for (const std::size_t index : {previousIndex + 1, previousIndex}) {
        if (index < m_acceptedCount && getEntry(index).messageHash == line.messageHash) {
            m_originalIndex = index;
            return true;
        }
    }
    return false;
}

} // namespace gclens
