#include "logparse/formats/application_log/application_log_parser.h"

namespace gclens::application_log {
namespace {

/// Adds the last date before the match as a timestamp. An earlier date on the line is a log shipper's.
void addLoggerTimestamp(LexerState& line)
{
    Timestamp timestamp;
    for (Cursor cursor(line.getPrecedingText()); !cursor.isAtEnd();) {
        if (!cursor.parseGenericDate(timestamp.date))
            cursor.advancePosition();
    }
    line.add(timestamp.hasValue() ? timestamp : line.takeTimestamp());
}

/// `name` is that of a GarbageCollectorMXBean, or Elasticsearch's name for it.
MatchResult addCollectorTime(LexerState& line, std::string_view name, CollectorTime time)
{
    struct KnownCollector {
        std::string_view name;
        EventKind kind;
        Collector collector;
    };
    using enum EventKind;
    // Only these report pause time. "ZGC Cycles" and "Shenandoah Cycles" report concurrent time. CMS, which
    // Elasticsearch calls "old" too, reports a Full GC and the sum of a cycle's pauses alike.
    static constexpr KnownCollector knownCollectors[] = {
        {"Copy", Young, Collector::Serial},
        {"MarkSweepCompact", Full, Collector::Serial},
        {"PS Scavenge", Young, Collector::Parallel},
        {"PS MarkSweep", Full, Collector::Parallel},
        {"ParNew", Young, Collector::Cms},
        {"ConcurrentMarkSweep", OtherPause, Collector::Cms},
        {"G1 Young Generation", Young, Collector::G1},
        {"G1 Old Generation", Full, Collector::G1},
        {"G1 Concurrent GC", OtherPause, Collector::G1},
        {"ZGC Pauses", OtherPause, Collector::Zgc},
        {"ZGC Minor Pauses", OtherPause, Collector::Zgc},
        {"ZGC Major Pauses", OtherPause, Collector::Zgc},
        {"Shenandoah Pauses", OtherPause, Collector::Shenandoah},
        {"young", Young, Collector::Unknown},
        {"old", OtherPause, Collector::Unknown},
    };
    constexpr std::int64_t maxCollectionCount = 1'000'000;
    const auto* known = std::ranges::find(knownCollectors, name, &KnownCollector::name);
    if (known == std::end(knownCollectors) || time.collectionCount < 1
        || time.collectionCount > maxCollectionCount) {
        line.hasParseError = !name.ends_with(" Cycles") && time.collectionCount != 0;
        line.add(OtherReport{});
    } else {
        time.kind = known->kind;
        time.collector = known->collector;
        addLoggerTimestamp(line);
        line.add(time);
    }
    line.text.skipToEnd();
    return MatchResult::Definite;
}

/// Returns the text before `delimiter` and skips both, or returns an empty view.
std::string_view takeName(Cursor& cursor, std::string_view delimiter)
{
    constexpr std::size_t maxLength = 64;
    const std::string_view text = cursor.getRemainingText().substr(0, maxLength);
    const std::size_t length = text.find(delimiter);
    if (length == std::string_view::npos)
        return {};
    cursor.advancePosition(length + delimiter.size());
    return text.substr(0, length);
}

// GCInspector.java:285 - G1 Young Generation GC in 653ms.  G1 Eden Space: 2130706432 -> 0; ...
// GCInspector.java (line 116) GC for ParNew: 426 ms for 2 collections, 1562182456 used; max is 8375238656
MatchResult scanCassandraReport(LexerState& line)
{
    Cursor& cursor = line.text;
    CollectorTime time{.collectionCount = 1};
    if (!takeName(cursor, "GC for ").empty()) {
        const std::string_view name = takeName(cursor, ": ");
        if (!(cursor.parseMilliseconds(time.duration) && cursor.skipLiteral(" ms"))
            || (cursor.skipLiteral(" for ") && !cursor.parseInteger(time.collectionCount)))
            return MatchResult::None;
        return addCollectorTime(line, name, time);
    }
    if (takeName(cursor, "- ").empty())
        return MatchResult::None;
    const std::string_view name = takeName(cursor, " GC in ");
    if (name.empty() || !cursor.parseMilliseconds(time.duration) || !cursor.skipLiteral("ms"))
        return MatchResult::None;
    return addCollectorTime(line, name, time);
}

// "812ms]", "1.3s]", "2.1m]"
bool parseElasticsearchDuration(Cursor& cursor, Duration& duration)
{
    Decimal number;
    if (!cursor.parseDecimal(number))
        return false;
    constexpr std::pair<std::string_view, double> secondsPerUnit[]
        = {{"ms]", 0.001}, {"s]", 1}, {"m]", 60}, {"h]", 3600}};
    for (const auto& [unit, seconds] : secondsPerUnit) {
        if (cursor.skipLiteral(unit)) {
            duration = Duration::fromSeconds(number.toDouble() * seconds).valueOr(durationLimit);
            return true;
        }
    }
    return false;
}

// [gc][young][6815][560] duration [812ms], collections [1]/[1.2s], total [812ms]/[24.2s], memory ...
// [gc][6815] overhead, spent [812ms] collecting in the last [1.2s]
MatchResult scanElasticsearchReport(LexerState& line)
{
    Cursor& cursor = line.text;
    const std::string_view name = takeName(cursor, "]");
    if (cursor.skipLiteral(" overhead, spent [")) {
        line.add(OtherReport{});
        cursor.skipToEnd();
        return MatchResult::Definite;
    }
    CollectorTime time{};
    if (!(cursor.skipLiteral('[') && !takeName(cursor, "] duration [").empty()
          && parseElasticsearchDuration(cursor, time.duration) && cursor.skipLiteral(", collections [")
          && cursor.parseInteger(time.collectionCount) && cursor.skipLiteral(']')))
        return MatchResult::None;
    return addCollectorTime(line, name, time);
}

// Detected pause in JVM or host machine (eg GC): pause of approximately 3643ms
MatchResult scanStall(LexerState& line)
{
    Cursor& cursor = line.text;
    Decimal number;
    if (takeName(cursor, "approximately ").empty() || !cursor.parseDecimal(number))
        return MatchResult::None;
    const bool isInNanoseconds = cursor.skipLiteral("ns");
    if (!isInNanoseconds && !cursor.skipLiteral("ms"))
        return MatchResult::None;
    addLoggerTimestamp(line);
    line.add(StallDetected{isInNanoseconds ? Cursor::toDuration<1>(number)
                                           : Cursor::toDuration<1'000'000>(number)});
    return MatchResult::Definite;
}

// GC pool 'ParNew' had collection(s): count=1 time=3956ms
MatchResult scanPoolTime(LexerState& line)
{
    Cursor& cursor = line.text;
    const std::string_view name = takeName(cursor, "'");
    CollectorTime time{.continuesStall = true};
    if (!(cursor.skipLiteral(" had collection(s): count=") && cursor.parseInteger(time.collectionCount)
          && cursor.skipLiteral(" time=") && cursor.parseMilliseconds(time.duration)
          && cursor.skipLiteral("ms")))
        return MatchResult::None;
    // A log shipper may have joined the lines of all collectors.
    const Cursor remainingText = cursor;
    const MatchResult result = addCollectorTime(line, name, time);
    cursor = remainingText;
    return result;
}

MatchResult scanNoCollection(LexerState& line)
{
    line.add(NoCollection{});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getApplicationLogRules()
{
    static constexpr LexerRule rules[] = {
        {"GCInspector", scanCassandraReport},
        {"[gc][", scanElasticsearchReport},
        {"Detected pause in JVM or host machine", scanStall},
        {"GC pool '", scanPoolTime},
        {"No GCs detected", scanNoCollection},
    };
    return rules;
}

} // namespace gclens::application_log
