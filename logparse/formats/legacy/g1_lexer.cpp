#include "core/char_search.h"
#include "logparse/formats/common/detail_tokens.h"
#include "logparse/formats/legacy/brackets.h"
#include "logparse/formats/legacy/legacy_lexer.h"

// G1 closes its record first and prints the details below it:
// 0.137: [GC pause (G1 Evacuation Pause) (young), 0.0008457 secs]
//    [Eden: 7168.0K(7168.0K)->0.0B(7168.0K) Survivors: 1024.0K->1024.0K Heap: 34.3M(128.0M)->28.1M(128.0M)]
namespace gclens::legacy {
namespace {

template <EventKind Kind>
MatchResult scanPause(LexerState& line)
{
    // Reject application output such as "[GC pause too long]".
    if (Cursor lookahead = line.text; Kind == EventKind::Young && !line.timestamp.hasValue()
        && lookahead.skipWhitespace() && isLetter(lookahead.peekChar()))
        return MatchResult::None;
    return openRecord(line, Kind, Collector::G1);
}

template <EventKind Kind>
MatchResult scanPauseQualifier(LexerState& line)
{
    line.add(EventKindOverride{Kind, Collector::G1});
    return MatchResult::Partial;
}

MatchResult scanInitialMarkQualifier(LexerState& line)
{
    line.add(EventKindOverride{EventKind::Young, Collector::G1, g1_pause_names::initialMark});
    return MatchResult::Partial;
}

// [GC concurrent-mark-start]
// [GC concurrent-mark-end, 0.0035030 secs]
MatchResult scanG1ConcurrentPhase(LexerState& line)
{
    constexpr std::string_view endSuffix = "-end";
    Cursor& cursor = line.text;
    cursor.takeWhile([](char c) { return isLetter(c) || c == '-'; });
    std::string_view name = cursor.getTextSince(line.ruleStart + std::string_view("[GC ").size());
    if (Duration duration;
        name.ends_with(endSuffix) && cursor.skipLiteral(", ") && cursor.parseSeconds(duration)) {
        name.remove_suffix(endSuffix.size());
        line.addWithTimestamp(CompleteRecord{.kind = EventKind::Concurrent,
                                             .collector = Collector::G1,
                                             .markers = {},
                                             .isEndTimestamp = true,
                                             .hasOccupancy = false,
                                             .name = name,
                                             .duration = duration});
    } else {
        line.add(TimestampOnlyLine{std::exchange(line.timestamp, {})});
    }
    cursor.skipPast(']');
    return MatchResult::Definite;
}

// 34.3M(128.0M)->28.1M(128.0M)
bool parseChangeWithBothCapacities(Cursor& cursor, OccupancyChange& sizes, Bytes& capacityBefore)
{
    return cursor.parseByteSize(sizes.usedBefore) && cursor.skipLiteral('(')
        && cursor.parseByteSize(capacityBefore) && cursor.skipLiteral(')')
        && cursor.parseOccupancyAfter(sizes);
}

MatchResult scanHeapDetail(LexerState& line)
{
    Cursor& cursor = line.text;
    OccupancyChange eden;
    OccupancyChange survivors;
    OccupancyChange heap;
    Bytes edenCapacityBefore;
    Bytes heapCapacityBefore;
    line.timestamp = {};
    line.isInRecord = true;
    if (parseChangeWithBothCapacities(cursor, eden, edenCapacityBefore) && cursor.skipLiteral(" Survivors: ")
        && cursor.parseByteSize(survivors.usedBefore) && cursor.skipLiteral("->")
        && cursor.parseByteSize(survivors.usedAfter) && cursor.skipLiteral(" Heap: ")
        && parseChangeWithBothCapacities(cursor, heap, heapCapacityBefore) && cursor.skipLiteral(']')) {
        line.checkRange(std::max(edenCapacityBefore, heapCapacityBefore));
        line.add(PoolOccupancy{MemoryPool::Young,
                               {eden.usedBefore + survivors.usedBefore, eden.usedAfter + survivors.usedAfter,
                                eden.committed + survivors.usedAfter}});
        line.add(PoolOccupancy{MemoryPool::Heap, heap});
        if (line.extractsDetails) [[unlikely]] {
            line.add(PoolOccupancy{MemoryPool::Eden, eden});
            line.add(PoolOccupancy{MemoryPool::From, survivors});
        }
    } else {
        line.hasParseError = true;
        cursor.skipPast(']');
    }
    return MatchResult::Definite;
}

/// Skips past the closing bracket of a detail, unless another thread's record starts before it.
MatchResult skipDetail(LexerState& line)
{
    const std::size_t bracketOffset = findAnyOf<'[', ']'>(line.text.getRemainingText());
    if (line.text.peekChar(bracketOffset) == ']')
        line.text.advancePosition(bracketOffset + 1);
    if (line.extractsDetails && *line.ruleStart == '[') [[unlikely]] {
        const std::string_view precedingText = line.getPrecedingText();
        line.add(common::DetailText{
            line.text.getTextSince(line.ruleStart + 1), common::DetailText::Syntax::G1Bracket,
            static_cast<std::uint32_t>(precedingText.size() - (precedingText.find_last_not_of(' ') + 1))});
    }
    line.timestamp = {};
    return MatchResult::Definite;
}

// [Object Copy (ms): Min: 0.3, Avg: 0.3, Max: 0.3, Diff: 0.0, Sum: 0.5]
MatchResult scanWorkerPhase(LexerState& line)
{
    const std::string_view name = line.text.getTextSince(line.ruleStart + 1);
    Duration minDuration;
    Duration averageDuration;
    if (Cursor cursor = line.text; cursor.skipLiteral(" (ms): Min:")
        && common::parseWorkerMinAndAverage(cursor, minDuration, averageDuration)) {
        line.checkRange(minDuration);
        line.add(PhaseTime{name, averageDuration});
    }
    return skipDetail(line);
}

// [Ref Proc: 0.1 ms]
MatchResult scanSerialPhase(LexerState& line)
{
    const std::string_view name = line.text.getTextSince(line.ruleStart + 1);
    Duration duration;
    if (Cursor cursor = line.text; common::parseSerialPhaseTime(cursor, duration))
        line.add(PhaseTime{name, duration});
    return skipDetail(line);
}

// JDK 6: "[ 169M->162M(256M)]"
MatchResult scanUnlabelledHeapSizes(LexerState& line)
{
    OccupancyChange heap;
    if (!(line.text.skipWhitespace() && line.text.parseOccupancyChange(heap) && line.text.skipLiteral(']')))
        return MatchResult::None;
    line.add(PoolOccupancy{MemoryPool::Heap, heap});
    return MatchResult::Definite;
}

// Early JDK 7 lists each worker, and continues with "Avg: 2.9, Min: 0.9, Max: 3.8]" on the next line.
MatchResult scanWorkerSummary(LexerState& line)
{
    return line.text.getRemainingText().contains("Min:") ? skipDetail(line) : MatchResult::None;
}

// G1LogLevel=finest does the same: "Min: 0.9, Avg: 0.9, Max: 0.9, Diff: 0.0, Sum: 1.8]".
MatchResult scanFinestSummary(LexerState& line)
{
    return line.text.getRemainingText().contains(", Diff: ") ? skipDetail(line) : MatchResult::None;
}

} // namespace

std::span<const LexerRule> getG1Rules()
{
    static constexpr LexerRule rules[] = {
        {"[GC pause", scanPause<EventKind::Young>},
        {"[GC remark", scanPause<EventKind::Remark>},
        {"[GC cleanup", scanPause<EventKind::Cleanup>},
        {"(young)", scanPauseQualifier<EventKind::Young>},
        {"(initial-mark)", scanInitialMarkQualifier},
        {"(mixed)", scanPauseQualifier<EventKind::Mixed>},
        {"(partial)", scanPauseQualifier<EventKind::Mixed>},
        {"(to-space exhausted)", scanMarker<Marker::PromotionFailure>},
        {"(to-space overflow)", scanMarker<Marker::PromotionFailure>},
        {"[GC concurrent-", scanG1ConcurrentPhase},
        {"[GC ref-proc", scanPhase},
        {"[Eden: ", scanHeapDetail},
        {"[ ", scanUnlabelledHeapSizes},
        {"[Ext Root Scanning", scanWorkerPhase},
        {"[Update RS", scanWorkerPhase},
        {"[Scan RS", scanWorkerPhase},
        {"[Code Root Scanning", scanWorkerPhase},
        {"[Object Copy", scanWorkerPhase},
        {"[Termination", scanWorkerPhase},
        {"[Ref Proc", scanSerialPhase},
        {"[Evacuation Failure", scanSerialPhase},
        {"[Root Region Scan Waiting", scanSerialPhase},
        {"[Clear CT", scanSerialPhase},
        {"[Free CSet", scanSerialPhase},
        {"[String Dedup Fixup", scanSerialPhase},
        {"Avg: ", scanWorkerSummary},
        {"Min: ", scanFinestSummary},
        {"[G1Ergonomics", skipDetail},
        {"[GC Worker", skipDetail},
        {"[Parallel Time", skipDetail},
        {"[Processed Buffers", skipDetail},
        {"[Code Root ", skipDetail},
        {"[Mark Stack Scanning", skipDetail},
        {"[SATB Filtering", skipDetail},
        {"[Complete CSet Marking", skipDetail},
        {"[Choose CSet", skipDetail},
        {"[Ref Enq", skipDetail},
        {"[Redirty Cards", skipDetail},
        {"[Humongous ", skipDetail},
        {"[Expand Heap", skipDetail},
        {"[Queue Fixup", skipDetail},
        {"[Table Fixup", skipDetail},
        {"[Other:", skipDetail},
    };
    return rules;
}

} // namespace gclens::legacy
