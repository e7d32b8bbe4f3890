#include "logparse/pipeline/ordering/key_clock.h"

namespace gclens {
namespace {

void removeSecondOutput(const GroupRange& groups, KeyClock clock)
{
    const auto isOnOtherClock = [clock](const LineGroup& group) {
        return group.clock != clock
            && (group.clock != KeyClock::None || (group.gcId >= 0 && clock != KeyClock::GcId));
    };
    if (std::ranges::none_of(groups,
                             [&](const auto& group) { return group.isEventLine && isOnOtherClock(group); }))
        return;
    std::vector<std::uint32_t> messageHashes;
    std::vector<std::int32_t> gcIds;
    for (const LineGroup& group : groups) {
        if (group.clock == clock) {
            messageHashes.push_back(group.messageHash);
            gcIds.push_back(group.gcId);
        }
    }
    std::ranges::sort(messageHashes);
    std::ranges::sort(gcIds);

    // Another JVM has the same ids, but other sizes and durations.
    std::size_t eventCount = 0;
    std::size_t copyCount = 0;
    const auto hasKnownId = [&](const LineGroup& group) {
        return group.gcId >= 0 && std::ranges::binary_search(gcIds, group.gcId);
    };
    for (const LineGroup& group : groups) {
        if (group.isEventLine && isOnOtherClock(group) && hasKnownId(group)) {
            ++eventCount;
            copyCount += std::ranges::binary_search(messageHashes, group.messageHash) ? 1U : 0U;
        }
    }
    if (2 * copyCount <= eventCount)
        return;
    for (LineGroup& group : groups) {
        if (isOnOtherClock(group)
            && (hasKnownId(group) || std::ranges::binary_search(messageHashes, group.messageHash))) {
            static_cast<OrderKey&>(group) = {};
            group.lineCount = 0;
        }
    }
}

} // namespace

KeyClock selectKeyClock(const GroupRange& groups)
{
    std::array<std::size_t, std::to_underlying(KeyClock::None)> lineCounts{};
    for (const LineGroup& group : groups) {
        if (group.clock != KeyClock::None)
            lineCounts[std::to_underlying(group.clock)] += group.lineCount;
    }
    const auto maxCount = std::ranges::max_element(lineCounts);
    return *maxCount == 0 ? KeyClock::None : static_cast<KeyClock>(maxCount - lineCounts.begin());
}

void unifyKeyClocks(const GroupRange& groups)
{
    const KeyClock clock = selectKeyClock(groups);
    if (clock == KeyClock::None)
        return;
    removeSecondOutput(groups, clock);
    for (LineGroup& group : groups) {
        if (group.clock != clock)
            group.clock = KeyClock::None;
    }
}

} // namespace gclens
