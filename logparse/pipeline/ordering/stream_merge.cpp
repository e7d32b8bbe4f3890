#include "logparse/pipeline/ordering/stream_merge.h"

#include <ranges>

namespace gclens {
namespace {

/// The lines of one stream in one source.
struct StreamPart {
    std::size_t streamIndex = 0;
    std::uint16_t sourceIndex = 0;

    auto operator<=>(const StreamPart&) const = default;
};

/// Returns the index of the stream that each part copies. Named streams take precedence.
std::map<StreamPart, std::size_t> findCopies(const std::deque<LineStream>& streams)
{
    // Each copy samples the same pauses, which keeps the index small.
    constexpr std::size_t maxSampleCount = 20'000;
    constexpr int minCommonPauseCount = 3;
    std::size_t groupCount = 0;
    for (const LineStream& stream : streams)
        groupCount += stream.groups.size();
    const std::size_t samplingInterval = 1 + groupCount / maxSampleCount;

    std::map<std::pair<std::int64_t, std::uint32_t>, StreamPart> firstParts; // By time and message.
    std::map<std::pair<StreamPart, std::size_t>, int> commonPauseCounts;
    std::map<StreamPart, std::size_t> copies;
    for (const bool isNamed : {true, false}) {
        for (const auto [index, stream] : std::views::enumerate(streams)) {
            for (const LineGroup& group : stream.groups) {
                if (stream.name.empty() == isNamed || !group.pauseKind || group.isSubMillisecond
                    || group.clock > KeyClock::Date || group.messageHash % samplingInterval != 0)
                    continue;
                const StreamPart part{static_cast<std::size_t>(index), group.sourceIndex};
                const StreamPart first
                    = firstParts.try_emplace({group.time.getCount(), group.messageHash}, part).first->second;
                if (first.streamIndex != part.streamIndex && first.sourceIndex != part.sourceIndex
                    && ++commonPauseCounts[{part, first.streamIndex}] == minCommonPauseCount)
                    copies.try_emplace(part, first.streamIndex);
            }
        }
    }
    return copies;
}

} // namespace

void mergeStreamCopies(std::deque<LineStream>& streams)
{
    if (streams.size() < 2)
        return;
    for (const auto& [part, targetIndex] : findCopies(streams)) {
        const auto isInPart = [&](const LineGroup& group) { return group.sourceIndex == part.sourceIndex; };
        LineGroups& groups = streams[part.streamIndex].groups;
        std::ranges::copy_if(groups, std::back_inserter(streams[targetIndex].groups), isInPart);
        std::erase_if(groups, isInPart);
    }
    std::erase_if(streams, [](const LineStream& stream) { return stream.groups.empty(); });
}

} // namespace gclens
