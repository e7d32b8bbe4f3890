#include "logparse/formats/native_image/native_image_parser.h"

// [[1204 msec:  GC: before  epoch: 3  cause: CollectOnAllocation]
// [1241 msec: Incremental GC (CollectOnAllocation) 55296K->3584K, 0.0325325 secs]
//  [1241 msec:  GC: after   epoch: 3  cause: CollectOnAllocation  policy: adaptive  type: incremental
//   collection time: 32532500 nanoSeconds]]
// Only the second line is PrintGC's. The "msec:" fields require PrintGCTimeStamps.
namespace gclens::native_image {
namespace {

/// Returns the uptime in the "[1241 msec: " before the current match, or else the time in the line prefix.
Timestamp takeUptime(LexerState& line)
{
    const std::string_view precedingText = line.getPrecedingText();
    // The unit is part of the match of a PrintGC line.
    constexpr std::size_t unitLength = std::size("msec:") - 1;
    const std::size_t numberLength = precedingText.size() - (precedingText.rfind('[') + 1);
    Cursor cursor({line.ruleStart - numberLength, numberLength + unitLength});
    Timestamp timestamp;
    return cursor.parseMilliseconds(timestamp.elapsed) && cursor.skipLiteral(" msec:") ? timestamp
                                                                                       : line.takeTimestamp();
}

// HotSpot's "[Full GC (" differs only in that it prints the committed size.
template <EventKind Kind>
MatchResult scanSummary(LexerState& line)
{
    Cursor& cursor = line.text;
    cursor.setPosition(cursor.getPosition() - 1);
    std::string_view cause;
    PauseSummary summary{.kind = Kind};
    if (!(cursor.parseParenthesised(cause) && cursor.skipWhitespace()
          && cursor.parseByteSize(summary.usedBefore) && cursor.skipLiteral("->")
          && cursor.parseByteSize(summary.usedAfter) && cursor.skipLiteral(", ")
          && cursor.parseSeconds(summary.duration) && cursor.skipLiteral(" secs]"))) {
        line.hasParseError |= Kind == EventKind::Young && cause.starts_with("Collect");
        return MatchResult::None;
    }
    line.add(Cause{cause});
    line.add(takeUptime(line));
    line.add(summary);
    return MatchResult::Definite;
}

bool parseEpochAndCause(LexerState& line)
{
    Cursor& cursor = line.text;
    if (!(cursor.skipWhitespace() && cursor.skipLiteral("epoch: ")
          && cursor.skipPast(std::string_view("cause: "))))
        return false;
    const std::string_view rest = cursor.getRemainingText();
    line.add(Cause{trimSpaces(rest.substr(0, std::min(rest.find("  "), rest.find(']'))))});
    return true;
}

MatchResult scanCollectionStart(LexerState& line)
{
    if (!parseEpochAndCause(line))
        return MatchResult::None;
    line.add(CollectionStarted{});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

MatchResult scanCollectionEnd(LexerState& line)
{
    if (!parseEpochAndCause(line))
        return MatchResult::None;
    line.add(takeUptime(line));
    line.add(CollectionEnded{line.text.getRemainingText().contains("type: complete") ? EventKind::Full
                                                                                     : EventKind::Young});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

MatchResult scanCollectionTime(LexerState& line)
{
    CollectionTime time;
    if (!(line.text.parseNanoseconds(time.duration) && line.text.skipLiteral(" nanoSeconds]")))
        return MatchResult::None;
    line.add(time);
    return MatchResult::Definite;
}

MatchResult scanHeapPolicy(LexerState& line)
{
    line.add(JvmStarted{});
    return MatchResult::Definite;
}

MatchResult scanMaxHeapBytes(LexerState& line)
{
    std::int64_t byteCount = 0;
    if (!line.text.parseInteger(byteCount) || !line.text.matchEndOfLine())
        return MatchResult::None;
    line.add(JvmSize{&JvmInfo::maxHeap, Bytes(byteCount)});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getBracketRules()
{
    static constexpr LexerRule rules[] = {
        {"[Incremental GC (", scanSummary<EventKind::Young>},
        {"[Full GC (", scanSummary<EventKind::Full>},
        {"msec: Incremental GC (", scanSummary<EventKind::Young>},
        {"msec: Full GC (", scanSummary<EventKind::Full>},
        {"GC: before ", scanCollectionStart},
        {"GC: after ", scanCollectionEnd},
        {"collection time: ", scanCollectionTime},
        {"[Heap policy parameters:", scanHeapPolicy},
        {"MaximumHeapSize: ", scanMaxHeapBytes},
    };
    return rules;
}

} // namespace gclens::native_image
