#include "logparse/formats/jrockit/jrockit_parser.h"

// R28, on one line:
// [INFO ][memory ] [YC#1] 41.770-41.827: YC 412144KB->174465KB (1048576KB), 0.056 s,
//     sum of pauses 55.967 ms, longest pause 55.967 ms.
// Earlier releases:
// [memory ] 30.817: parallel nursery GC 1648294K->1245766K (2097152K), 140.000 ms
// [memory ] 78.947-79.256: GC 458904K->137504K (1048576K), sum of pauses 291.424 ms
namespace gclens::jrockit {
namespace {

bool parseSize(Cursor& cursor, Bytes& size)
{
    if (!cursor.parseByteSize(size))
        return false;
    cursor.skipLiteral('B');
    return true;
}

bool parseHeapChange(Cursor& cursor, OccupancyChange& heap)
{
    return parseSize(cursor, heap.usedBefore) && cursor.skipLiteral("->") && parseSize(cursor, heap.usedAfter)
        && cursor.skipLiteral(" (") && parseSize(cursor, heap.committed) && cursor.skipLiteral("), ");
}

bool parsePauseTimes(Cursor& cursor, Collection& collection)
{
    // R28 first prints the length of the collection, which includes concurrent work.
    const bool isR28 = cursor.tryParse([](Cursor& text) {
        Duration length;
        return text.parseSeconds(length) && text.skipLiteral(" s, ");
    });
    cursor.skipLiteral("sum of pauses ");
    if (!cursor.parseMilliseconds(collection.pauseSum) || !cursor.skipLiteral(" ms"))
        return false;
    collection.longestPause = collection.pauseSum;
    constexpr std::int64_t maxPauseCount = 64;
    return !isR28
        || (cursor.skipLiteral(", longest pause ") && cursor.parseMilliseconds(collection.longestPause)
            && cursor.skipLiteral(" ms") && collection.longestPause <= collection.pauseSum
            && collection.computeMinPauseCount() <= maxPauseCount);
}

/// Returns false if the message does not start like a collection.
bool scanCollection(LexerState& line)
{
    Cursor& cursor = line.text;
    Timestamp timestamp;
    Duration endTime;
    if (!(cursor.parseSeconds(timestamp.elapsed) && (!cursor.skipLiteral('-') || cursor.parseSeconds(endTime))
          && cursor.skipLiteral(": ")))
        return false;
    const std::string_view title = cursor.takeWhile([](char c) { return !isDigit(c); });
    const bool isYoung = title == "YC " || title.ends_with("ursery GC ");
    if (!isYoung && title != "OC " && title != "GC ")
        return false;
    HeapChange heap;
    Collection collection{.kind = isYoung ? EventKind::Young : EventKind::Full};
    if (parseHeapChange(cursor, heap.occupancy) && parsePauseTimes(cursor, collection)) {
        line.add(heap);
        line.add(timestamp);
        line.add(collection);
    } else {
        line.hasParseError = true;
    }
    return true;
}

// The fields after the module are optional: the date, the pid, the GC number.
bool scanMessage(LexerState& line)
{
    Cursor& cursor = line.text;
    line.rewindToRuleStart();
    while (cursor.skipWhitespace() && cursor.skipLiteral('[') && cursor.skipPast(']')) { }
    const bool isCollection = scanCollection(line);
    cursor.skipToEnd();
    return isCollection;
}

// Applications also have loggers called "memory", and their lines must still be scanned for other output.
MatchResult scanMemoryModule(LexerState& line)
{
    return toMatchResult(scanMessage(line));
}

MatchResult scanGcNumber(LexerState& line)
{
    if (!isDigit(line.text.peekChar()))
        return MatchResult::None;
    scanMessage(line);
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getJrockitRules()
{
    static constexpr LexerRule rules[] = {
        {"[memory ]", scanMemoryModule},
        {"[YC#", scanGcNumber},
        {"[OC#", scanGcNumber},
    };
    return rules;
}

} // namespace gclens::jrockit
