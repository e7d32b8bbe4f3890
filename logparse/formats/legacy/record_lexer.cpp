#include "logparse/formats/common/detail_tokens.h"
#include "logparse/formats/legacy/brackets.h"
#include "logparse/formats/legacy/legacy_lexer.h"

#include <algorithm>

// A record consists of nested brackets. Tenuring tables and other threads' output may split it across lines:
// 0.260: [GC (Allocation Failure) [PSYoungGen: 1056K->32K(1536K)] 16250K->15226K(32256K), 0.0003856 secs]
namespace gclens::legacy {
namespace {

// Two threads that print concurrently produce two consecutive timestamps. The first is for the next record.
template <typename FieldType>
void setTimestampField(LexerState& line, FieldType Timestamp::* field, FieldType value)
{
    if ((line.timestamp.*field).hasValue()) {
        Timestamp detached;
        detached.*field = line.timestamp.*field;
        line.add(DetachedTimestamp{detached});
    }
    line.timestamp.*field = value;
}

// 2027-01-02T18:59:04.037+0000:
MatchResult scanDateTimestamp(LexerState& line)
{
    WallTime date;
    // Digits before the four of the year are the end of the application's output.
    constexpr std::ptrdiff_t yearDigitCount = 4;
    line.text.setPosition(line.text.getPosition()
                          - std::min(line.text.getPosition() - line.ruleStart, yearDigitCount));
    if (!line.text.parseJvmDate(date) || line.text.peekChar() == ' ' || line.text.peekChar() == ']')
        return MatchResult::None;
    setTimestampField(line, &Timestamp::date, date);
    return MatchResult::Partial;
}

// "0.260: ". Interleaved with another thread's output: "132.743132.743: : " or "652.538Total time".
MatchResult scanUptimeTimestamp(LexerState& line)
{
    constexpr std::int64_t nanosecondsPerMillisecond = 1'000'000;
    Cursor& cursor = line.text;
    Decimal number = line.number;
    if (number.fractionDigitCount < 3)
        return MatchResult::None;
    Cursor afterMilliseconds(line.getFullText());
    afterMilliseconds.setPosition(line.ruleStart);
    if (number.fractionDigitCount > 3) {
        Duration secondUptime;
        afterMilliseconds.takeWhile(isDigit);
        afterMilliseconds.advancePosition(4);
        if (!Cursor(afterMilliseconds).tryParse([&](Cursor& lookahead) {
                return lookahead.parseSeconds(secondUptime) && lookahead.getPosition() > cursor.getPosition()
                    && lookahead.skipLiteral(':');
            }))
            return MatchResult::None;
        cursor = afterMilliseconds;
        number.billionths -= number.billionths % nanosecondsPerMillisecond;
    } else if (!cursor.skipLiteral(": ") && !cursor.startsWith("[GC") && !cursor.startsWith("[Full")
               && !cursor.startsWith(":[") && cursor.getRemainingText() != ":"
               && !cursor.startsWith("Total time") && !cursor.startsWith("Application time")) {
        return MatchResult::None;
    }
    // The seconds of a time of day in a line prefix, as in "05:06:07.123: ", are not an uptime.
    const std::string_view precedingText = line.getPrecedingText();
    const bool isTimeOfDay = precedingText.size() >= 4 && precedingText.back() == ':'
        && precedingText[precedingText.size() - 4] == ':';
    const Duration uptime = Cursor::toDuration<1'000'000'000>(number);
    // Ten digits that exceed the range of an uptime are a Unix time that another program added.
    const bool isUnixTime = isOutOfRange(uptime) && number.integerPart < 10'000'000'000;
    if (isTimeOfDay || isUnixTime)
        return MatchResult::None;
    line.checkRange(uptime); // The timestamp of a nested bracket is discarded.
    setTimestampField(line, &Timestamp::elapsed, uptime);
    return line.timestamp.date.hasValue() ? MatchResult::Definite : MatchResult::Partial;
}

// "->9317K(9874K/114688K)": the committed and reserved Metaspace sizes of JDK 8 pre-releases.
bool parseOccupancyWithReservedSize(Cursor& cursor, OccupancyChange& occupancy)
{
    Bytes reserved;
    return cursor.tryParse([&](Cursor& text) {
        return text.skipLiteral("->") && text.parseByteSize(occupancy.usedAfter) && text.skipLiteral('(')
            && text.parseByteSize(occupancy.committed) && text.skipLiteral('/')
            && text.parseByteSize(reserved) && text.skipLiteral(')');
    });
}

// "16250K->15226K(32256K)", or "912K(99008K)" for a CMS pause that only reports the occupancy.
MatchResult scanOccupancy(LexerState& line)
{
    Cursor& cursor = line.text;
    Bytes firstSize;
    if (!cursor.parseSizeUnit(line.number, firstSize))
        return MatchResult::None;
    OccupancyChange occupancy{.usedBefore = firstSize, .usedAfter = firstSize, .committed = {}};
    const bool isSizeChange
        = cursor.parseOccupancyAfter(occupancy) || parseOccupancyWithReservedSize(cursor, occupancy);
    if (!isSizeChange
        && !(cursor.skipLiteral('(') && cursor.parseByteSize(occupancy.committed) && cursor.skipLiteral(')')))
        return MatchResult::None;
    line.add(OccupancyToken{occupancy, !isSizeChange});
    if (isSizeChange && cursor.skipLiteral(']')) {
        line.add(BracketClosed{});
        line.isInRecord = true;
        return MatchResult::Definite;
    }
    // A record that is laid out with one field per line.
    if (isSizeChange && !line.isInRecord && trimSpaces(cursor.getRemainingText()) == ",")
        return MatchResult::Definite;
    // A size change outside any bracket either continues the previous line's record or is malformed.
    line.hasParseError |= isSizeChange && !line.isInRecord && !line.jvmTextStart
        && !cursor.getRemainingText().contains(" sec");
    return MatchResult::Partial;
}

// "0.0003856 secs]"
MatchResult scanClosingDuration(LexerState& line)
{
    // The JVM prints 7 or 8 decimals. Application output such as "0.52 secs]" has fewer.
    constexpr int minDecimalCount = 6;
    if (!line.text.skipLiteral(" secs]") && !line.text.skipLiteral(" sec]"))
        return MatchResult::None;
    const Duration duration = Cursor::toDuration<1'000'000'000>(line.number);
    if (line.number.fractionDigitCount < minDecimalCount && (!line.isInRecord || line.followsUnmatchedText))
        return MatchResult::None;
    line.add(BracketClosed{duration});
    line.isInRecord = true;
    return MatchResult::Definite;
}

// "#12: ", from PrintGCID.
MatchResult scanGcId(LexerState& line)
{
    std::int64_t id = 0;
    if (!line.text.parseInteger(id) || !line.text.skipLiteral(": "))
        return MatchResult::None;
    if (line.text.peekChar() == '[' && !isOutOfRange(id))
        line.add(RecordId{id});
    return MatchResult::Partial;
}

// Distinguishes "[GC 46468K->" from application output such as "[GC]" or "[GC Thread#0]".
bool isRecordContinuation(Cursor cursor)
{
    if (cursor.matchEndOfLine() || isDigit(cursor.peekChar()) || cursor.peekChar() == '['
        || cursor.peekChar() == '(')
        return true;
    const auto hasPrefix = [&](std::string_view prefix) { return cursor.startsWith(prefix); };
    return std::ranges::any_of(
        std::array{"--", "{Heap", "Adaptive", "Before GC", "Desired", "TLAB", "invoke="}, hasPrefix);
}

template <EventKind Kind>
MatchResult scanRecordStart(LexerState& line)
{
    if (line.text.peekChar() == ']' || (!line.timestamp.hasValue() && !isRecordContinuation(line.text)))
        return MatchResult::None;
    return openRecord(line, Kind, Collector::Unknown);
}

// Parallel, and G1 without PrintGCDetails, report a promotion failure only as "--".
MatchResult scanPromotionFailureDashes(LexerState& line)
{
    Cursor lookahead = line.text;
    OccupancyChange ignored;
    const bool isValidContext = (line.isInRecord && !line.followsUnmatchedText)
        || lookahead.startsWith("[PSYoungGen")
        || (lookahead.skipWhitespace() && lookahead.parseOccupancyChange(ignored));
    if (line.text.peekChar() == '-' || line.getPrecedingText().ends_with('-') || !isValidContext)
        return MatchResult::None;
    line.add(Marker::PromotionFailure);
    return MatchResult::Partial;
}

// JDK 1.3 and 1.4: "new 3968K->0K(8128K) tenured 1021K->1800K(57344K) permanent 2048K->2048K(4096K)"
template <MemoryPool PoolKind>
MatchResult scanUnbracketedPool(LexerState& line)
{
    OccupancyChange occupancy;
    if (!line.isInRecord || !line.text.parseOccupancyChange(occupancy))
        return MatchResult::None;
    line.add(PoolOccupancy{PoolKind, occupancy});
    return MatchResult::Definite;
}

// JDK 1.3: "eden 3968K->0K survivor 0K->64K tenured 0K->957K"
MatchResult skipSizeChange(LexerState& line)
{
    Bytes size;
    return toMatchResult(line.isInRecord && line.text.parseByteSize(size) && line.text.skipLiteral("->")
                         && line.text.parseByteSize(size));
}

MatchResult scanCpuTimes(LexerState& line)
{
    if (CpuTimes cpu; parseCpuTimes(line.text, cpu))
        line.add(cpu);
    return MatchResult::Definite;
}

// Any other bracket. New flags and JDKs keep adding phases, and only their nesting matters.
MatchResult scanUnknownBracket(LexerState& line)
{
    constexpr std::size_t maxBracketLength = 300;
    Cursor& cursor = line.text;
    const std::string_view rest = cursor.getRemainingText().substr(0, maxBracketLength);
    const std::string_view content = rest.substr(0, std::min(rest.find(']'), rest.find('[')));
    const bool isClosed = cursor.peekChar(content.size()) == ']';
    const bool isRecordContext = line.timestamp.hasValue() || (line.isInRecord && !line.followsUnmatchedText);
    const std::string_view name = trimSpaces(content.substr(0, content.find_first_of(",:0123456789")));

    if (name.empty() || (isClosed && !content.ends_with(" secs")) || (!isClosed && !isRecordContext))
        return MatchResult::None;
    line.timestamp = {};
    if (!isClosed) {
        line.add(SectionOpened{std::nullopt, Collector::Unknown, false, name});
        return MatchResult::Partial;
    }
    // [scrub string table, 0.0001234 secs]
    Cursor durationCursor(content.substr(content.rfind(' ', content.size() - std::size(" secs")) + 1));
    if (Duration duration; durationCursor.parseSeconds(duration))
        line.add(PhaseTime{name, duration});
    if (line.extractsDetails) [[unlikely]]
        line.add(common::DetailText{content, common::DetailText::Syntax::TimedBracket});
    cursor.advancePosition(content.size() + 1);
    return isRecordContext ? MatchResult::Definite : MatchResult::Partial;
}

} // namespace

std::span<const LexerRule> getRecordRules()
{
    static constexpr LexerRule rules[] = {
        {numberPrefix, scanDateTimestamp, "-", "01"},
        {numberPrefix, scanOccupancy, sizeUnits, "-("},
        {numberPrefix, scanClosingDuration, " ", "s"},
        {numberPrefix, scanUptimeTimestamp, ":", std::string_view(" [\0", 3)},
        {numberPrefix, scanUptimeTimestamp, "[TA", "GFop"},
        {numberPrefix, scanUptimeTimestamp, ".,", digitChars},
        {"#", scanGcId},
        {"[GC", scanRecordStart<EventKind::Young>},
        {"[Inc GC", scanRecordStart<EventKind::Young>},
        {"[Full GC", scanRecordStart<EventKind::Full>},
        {"[PSYoungGen", scanGeneration<MemoryPool::Young, Collector::Parallel>},
        {"[ParOldGen", scanGeneration<MemoryPool::Old, Collector::Parallel>},
        {"[PSOldGen", scanGeneration<MemoryPool::Old, Collector::Parallel>},
        {"[PSPermGen", scanPermGen},
        {"[DefNew", scanGeneration<MemoryPool::Young, Collector::Serial>},
        {"[Tenured", scanGeneration<MemoryPool::Old, Collector::Serial>},
        {"[Perm", scanPermGen},
        {"[Metaspace", scanGeneration<MemoryPool::Metaspace, Collector::Unknown>},
        {"[Class Histogram", scanPhase},
        {"[Heap Dump", scanPhase},
        {"[Times: ", scanCpuTimes},
        {"(promotion failed)", scanMarker<Marker::PromotionFailure>},
        {"--", scanPromotionFailureDashes},
        {"new ", scanUnbracketedPool<MemoryPool::Young>},
        {"tenured ", scanUnbracketedPool<MemoryPool::Old>},
        {"permanent ", scanUnbracketedPool<MemoryPool::Metaspace>},
        {"eden ", skipSizeChange},
        {"survivor ", skipSizeChange},
        {"tenured ", skipSizeChange},
        {"[", scanUnknownBracket},
    };
    return rules;
}

} // namespace gclens::legacy
