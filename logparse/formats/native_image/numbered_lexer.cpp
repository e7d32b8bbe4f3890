#include "logparse/formats/native_image/native_image_parser.h"
#include "logparse/formats/unified/unified_tokens.h"

// [2.142s] GC(0)   Old: 0.00M->5.50M
// [2.142s] GC(0) Pause Incremental GC (Collect on allocation) 53.50M->5.50M 47.953ms
// Releases before GraalVM 25 omit "Pause ".
namespace gclens::native_image {
namespace {

bool parseUsedSizes(Cursor& cursor, OccupancyChange& sizes)
{
    return cursor.parseByteSize(sizes.usedBefore) && cursor.skipLiteral("->")
        && cursor.parseByteSize(sizes.usedAfter);
}

template <EventKind Kind>
MatchResult scanPause(LexerState& line)
{
    Cursor& cursor = line.text;
    std::string_view cause;
    OccupancyChange heap;
    Duration duration;
    if (!cursor.parseParenthesised(cause))
        return MatchResult::None;
    if (!(cursor.skipWhitespace() && parseUsedSizes(cursor, heap) && cursor.skipWhitespace()
          && cursor.parseMilliseconds(duration) && cursor.skipLiteral("ms"))) {
        line.hasParseError = true;
        return MatchResult::Definite;
    }
    line.add(unified::PauseFormat{Format(traits)});
    line.add(unified::Cause{normalizeCause(cause)});
    line.add(unified::SummaryOccupancy{heap});
    line.add(unified::Title{
        .kind = Kind, .collector = Collector::Unknown, .isEndLine = true, .duration = duration});
    return MatchResult::Definite;
}

MatchResult scanOldGeneration(LexerState& line)
{
    OccupancyChange sizes;
    if (!parseUsedSizes(line.text, sizes) || !line.text.matchEndOfLine())
        return MatchResult::None;
    line.add(PoolOccupancy{MemoryPool::Old, sizes});
    return MatchResult::Definite;
}

MatchResult scanBanner(LexerState& line)
{
    line.add(JvmStarted{});
    return MatchResult::Definite;
}

MatchResult scanMaxHeapSize(LexerState& line)
{
    Bytes size;
    if (!line.text.parseByteSize(size))
        return MatchResult::None;
    line.add(JvmSize{&JvmInfo::maxHeap, size});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getNumberedMessageRules()
{
    static constexpr LexerRule rules[] = {
        {"Pause Incremental GC ", scanPause<EventKind::Young>},
        {"Pause Full GC ", scanPause<EventKind::Full>},
        {"Incremental GC ", scanPause<EventKind::Young>},
        {"Full GC ", scanPause<EventKind::Full>},
        {"Old: ", scanOldGeneration},
        {"Using Serial GC", scanBanner},
        {"Maximum heap size: ", scanMaxHeapSize},
    };
    return rules;
}

} // namespace gclens::native_image
