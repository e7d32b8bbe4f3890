#include "core/char_search.h"
#include "logparse/formats/common/common_lexer.h"
#include "logparse/formats/common/detail_tokens.h"
#include "logparse/formats/native_image/native_image_parser.h"
#include "logparse/formats/snapshot/heap_info_lexer.h"
#include "logparse/formats/unified/unified_lexer.h"
#include "logparse/lexer/lexer_rule_table.h"
#include "logparse/lexer/prefix_cache.h"

// A line consists of optional decorators, an optional GC id, and a message:
// [2027-01-03T00:26:49.515+0530][0.140s][info][gc,heap     ] GC(18) Eden regions: 7->0(7)
namespace gclens::unified {
namespace {

enum class Tags : std::uint8_t { Absent, Gc, Other };

struct Decorators {
    Timestamp timestamp;
    Tags tags = Tags::Absent;
    bool hasLevel = false;
    bool hasUptime = false;
};

bool skipFieldEnd(Cursor& cursor)
{
    return cursor.skipLiteral(']') || (cursor.skipWhitespace() && cursor.skipLiteral(']'));
}

[[gnu::noinline]] bool isUnixTimeOf(WallTime date, const Decimal& seconds)
{
    return std::abs((date - WallTime(0s, 0)).toSeconds() - seconds.toDouble()) < 1;
}

// Time decorators have a fixed order. Of two equivalent ones, the first is kept: local time rather than UTC.
bool parseTimeField(Cursor& cursor, Decorators& decorators)
{
    constexpr std::int64_t minEpochMilliseconds = 1'000'000'000'000;
    Timestamp& timestamp = decorators.timestamp;
    if (WallTime date; cursor.peekChar(4) == '-' && cursor.parseJvmDate(date)) {
        timestamp.date = timestamp.date.hasValue() ? timestamp.date : date;
        return skipFieldEnd(cursor);
    }
    Decimal number;
    if (!cursor.parseDecimal(number))
        return false;
    if (number.fractionDigitCount == 3 && cursor.skipLiteral('s') && skipFieldEnd(cursor)) {
        timestamp.elapsed = Cursor::toDuration<1'000'000'000>(number);
        decorators.hasUptime = true;
        // An uptime that is the Unix time of the date beside it is no corrupt value, and no uptime either.
        if (isOutOfRange(timestamp.elapsed) && isUnixTimeOf(timestamp.date, number)) [[unlikely]]
            timestamp.elapsed = {};
    } else if (cursor.skipLiteral("ms") && skipFieldEnd(cursor)) {
        if (number.integerPart < minEpochMilliseconds || isOutOfRange(number.integerPart))
            timestamp.elapsed = timestamp.elapsed.valueOr(Cursor::toDuration<1'000'000>(number));
        else if (!timestamp.date.hasValue() && number.integerPart < 8 * minEpochMilliseconds)
            timestamp.date = WallTime(std::chrono::milliseconds(number.integerPart), 0);
    } else if (cursor.skipLiteral("ns") && skipFieldEnd(cursor)) {
        // The first "ns" field may be timenanos, which counts from boot. A second one is uptimenanos.
        if (!timestamp.elapsed.hasValue() || timestamp.isRelative) {
            timestamp.isRelative = !timestamp.elapsed.hasValue();
            timestamp.elapsed = Cursor::toDuration<1>(number);
        }
    } else {
        return false;
    }
    return true;
}

/// Parses the time decorators at the start of a line. Most lines of one GC have the same ones.
[[gnu::always_inline]] inline bool parseLeadingTimeFields(Cursor& cursor, Decorators& decorators)
{
    constexpr int maxTimeFieldCount = 7;
    thread_local constinit PrefixCache<Decorators> cache;
    if (const Decorators* cachedDecorators = cache.skipStoredText(cursor)) {
        decorators = *cachedDecorators;
        return true;
    }
    const std::string_view text = cursor.getRemainingText();
    int fieldCount = 0;
    while (fieldCount < maxTimeFieldCount && cursor.tryParse([&](Cursor& field) {
        return (fieldCount == 0 || field.skipLiteral('[')) && isDigit(field.peekChar())
            && parseTimeField(field, decorators);
    }))
        ++fieldCount;
    if (fieldCount > 0)
        cache.storeText(text, text.size() - cursor.getRemainingSize(), decorators);
    return fieldCount > 0;
}

bool parseLevelField(Cursor& cursor)
{
    return (cursor.skipLiteral("info") || cursor.skipLiteral("debug") || cursor.skipLiteral("trace")
            || cursor.skipLiteral("warning") || cursor.skipLiteral("error"))
        && skipFieldEnd(cursor);
}

/// Skips the level and tags of most lines in one step: "info][gc,heap     ]".
[[gnu::always_inline]] inline bool skipInfoAndGcTags(Cursor& cursor)
{
    constexpr std::string_view start = "info][gc";
    const char next = cursor.peekChar(start.size());
    if (!cursor.startsWith(start) || (next != ',' && next != ' ' && next != ']'))
        return false;
    const std::size_t end
        = next == ']' ? start.size() : findAnyOf<']'>(cursor.getRemainingText(), start.size());
    if (end == cursor.getRemainingSize())
        return false;
    cursor.advancePosition(end + 1);
    return true;
}

// Tags, or else a host name, pid or tid.
bool parseWordField(Cursor& cursor, Decorators& decorators)
{
    constexpr std::size_t maxFieldLength = 255;
    const std::string_view rest = cursor.getRemainingText().substr(0, maxFieldLength);
    const std::size_t closingBracketOffset = rest.find(']');
    if (closingBracketOffset == std::string_view::npos)
        return false;
    const std::string_view field = rest.substr(0, closingBracketOffset);
    if (field.starts_with("gc,") || field.starts_with("gc ") || field == "gc"
        || field.starts_with("safepoint") || trimSpaces(field).empty())
        decorators.tags = Tags::Gc;
    else if (trimSpaces(field).contains(" ") || field.contains("["))
        return false;
    else if (decorators.hasLevel || field.contains(","))
        decorators.tags = Tags::Other;
    cursor.advancePosition(closingBracketOffset + 1);
    return true;
}

const LexerRuleTable& getMessageRules()
{
    static const LexerRuleTable table{
        getTitleRules(),      getDetailRules(),           getZgcRules(),
        getSingleLineRules(), common::getTenuringRules(), native_image::getNumberedMessageRules()};
    return table;
}

const LexerRuleTable& getHeapInfoRules()
{
    static const LexerRuleTable table{snapshot::getHeapInfoRules()};
    return table;
}

MatchResult scanGcIdMessage(LexerState& line)
{
    Cursor& cursor = line.text;
    std::int64_t id = 0;
    if (!cursor.parseInteger(id) || !cursor.skipLiteral(')')
        || !(cursor.skipLiteral(' ') || cursor.isAtEnd()))
        return MatchResult::None;
    // Generational ZGC: "y: " in a minor collection, "Y: " and "O: " in a major one.
    const char generation = cursor.peekChar(1) == ':' ? cursor.peekChar() : ' ';
    if (generation == 'y' || generation == 'Y' || generation == 'O')
        cursor.advancePosition(2);
    const std::size_t indent = cursor.takeWhile([](char c) { return c == ' '; }).size();

    line.jvmTextStart = line.jvmTextStart ? line.jvmTextStart : line.ruleStart;
    const std::size_t initialTokenCount = line.getTokenCount();
    if (!line.timestamp.hasValue())
        line.timestamp = line.takeTimestamp();
    line.add(GcId{id, line.timestamp});
    if (line.extractsDetails) [[unlikely]]
        line.add(common::DetailText{.text = cursor.getRemainingText(),
                                    .indent = static_cast<std::uint32_t>(indent),
                                    .isOldGeneration = generation == 'O'});
    if (getMessageRules().matchRule(line) != MatchResult::None) {
        cursor.skipToEnd();
    } else if (getHeapInfoRules().matchRule(line) == MatchResult::None) {
        scanPhaseTime(line, indent);
        cursor.skipToEnd();
    }
    if (line.getTokenCount() == initialTokenCount + 1)
        line.truncateTokens(initialTokenCount);
    line.timestamp = {};
    return MatchResult::Definite;
}

MatchResult scanDecoratedLine(LexerState& line)
{
    constexpr int maxDecoratorCount = 12;
    Cursor& cursor = line.text;
    Decorators decorators;
    int decoratorCount = 0;
    do {
        if (isDigit(cursor.peekChar())
            && (decoratorCount == 0
                    ? parseLeadingTimeFields(cursor, decorators)
                    : cursor.tryParse([&](Cursor& field) { return parseTimeField(field, decorators); })))
            continue;
        if (skipInfoAndGcTags(cursor)) {
            decorators.hasLevel = true;
            decorators.tags = Tags::Gc;
        } else if (!decorators.hasLevel && cursor.tryParse(parseLevelField)) {
            decorators.hasLevel = true;
        } else if (!parseWordField(cursor, decorators)) {
            return MatchResult::None;
        }
    } while (++decoratorCount < maxDecoratorCount && cursor.skipLiteral('['));
    if (!cursor.skipLiteral(' ') && !cursor.isAtEnd())
        return MatchResult::None;

    if (cursor.startsWith("GC(")) {
        line.timestamp = decorators.timestamp;
        cursor.advancePosition(3);
        if (scanGcIdMessage(line) == MatchResult::None) {
            line.hasParseError = true;
            cursor.skipToEnd();
        }
        return MatchResult::Definite;
    }
    if (decorators.tags == Tags::Other && (decorators.timestamp.hasValue() || decorators.hasLevel)) {
        cursor.skipToEnd(); // JVM output with non-GC tags, such as class or thread.
        return MatchResult::Partial;
    }
    if (!decorators.timestamp.hasValue()
        && (decorators.tags != Tags::Gc
            || (decoratorCount == 1 && !cursor.getTextSince(line.ruleStart).starts_with("[gc"))))
        return MatchResult::None;
    line.timestamp = decorators.timestamp;
    if (decorators.tags == Tags::Gc)
        line.add(TimestampOnlyLine{decorators.timestamp});
    return decorators.tags == Tags::Gc || decorators.hasUptime ? MatchResult::Definite : MatchResult::Partial;
}

} // namespace

std::span<const LexerRule> getLineRules()
{
    static constexpr LexerRule rules[] = {
        {"[", scanDecoratedLine},
        {"GC(", scanGcIdMessage},
    };
    return rules;
}

} // namespace gclens::unified
