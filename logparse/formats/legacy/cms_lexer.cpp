#include "logparse/formats/legacy/brackets.h"
#include "logparse/formats/legacy/legacy_lexer.h"

namespace gclens::legacy {
namespace {

// [CMS-concurrent-mark-start]
// [CMS-concurrent-mark: 0.502/5.075 secs] [Times: user=0.61 sys=0.01, real=5.08 secs]
MatchResult scanConcurrentPhase(LexerState& line)
{
    Cursor& cursor = line.text;
    const std::string_view phaseSuffix = cursor.takeWhile([](char c) { return isLetter(c) || c == '-'; });
    const std::string_view name = cursor.getTextSince(line.ruleStart + 1);
    if (phaseSuffix.ends_with("-start")) {
        line.add(TimestampOnlyLine{std::exchange(line.timestamp, {})});
        cursor.skipLiteral(']');
        return MatchResult::Definite;
    }
    Duration activeTime;
    Duration wallClockTime;
    if (!(cursor.skipLiteral(": ") && cursor.parseSeconds(activeTime) && cursor.skipLiteral('/')
          && cursor.parseSeconds(wallClockTime) && cursor.skipLiteral(" secs]"))) {
        line.hasParseError = true;
        return MatchResult::Definite;
    }
    line.checkRange(activeTime);
    line.addWithTimestamp(
        CompleteRecord{.kind = EventKind::Concurrent,
                       .collector = Collector::Cms,
                       .markers = phaseSuffix == "reset" ? Markers(Marker::OldGenMarked) : Markers(),
                       .isEndTimestamp = true,
                       .hasOccupancy = false,
                       .name = name,
                       .duration = wallClockTime});
    // Skip the phase's CPU times, so that they are not attributed to an enclosing pause record.
    cursor.tryParse([](Cursor& lookahead) {
        return lookahead.skipWhitespace() && lookahead.skipLiteral("[Times: ") && lookahead.skipPast(']');
    });
    return MatchResult::Definite;
}

// [1 CMS-initial-mark: 0K(68288K)]
template <EventKind Kind>
MatchResult scanOldOccupancy(LexerState& line)
{
    Cursor& cursor = line.text;
    OccupancyChange oldGenSizes;
    line.timestamp = {};
    line.isInRecord = true;
    line.add(EventKindOverride{Kind, Collector::Cms});
    if (cursor.parseByteSize(oldGenSizes.usedBefore) && cursor.skipLiteral('(')
        && cursor.parseByteSize(oldGenSizes.committed) && cursor.skipLiteral(")]")) {
        oldGenSizes.usedAfter = oldGenSizes.usedBefore;
        line.add(PoolOccupancy{MemoryPool::Old, oldGenSizes});
    } else {
        line.hasParseError = true;
    }
    return MatchResult::Definite;
}

// [YG occupancy: 56903 K (78656 K)]
MatchResult scanYoungOccupancy(LexerState& line)
{
    line.timestamp = {};
    line.isInRecord = true;
    line.add(EventKindOverride{EventKind::Remark, Collector::Cms});
    line.text.skipPast(']');
    return MatchResult::Definite;
}

// "[CMS: ", or "[CMS" directly followed by another thread's output. Rejects application output: "[CMS-Sync".
MatchResult scanOldGeneration(LexerState& line)
{
    return line.text.peekChar() == '-' ? MatchResult::None
                                       : scanGeneration<MemoryPool::Old, Collector::Cms>(line);
}

// "icms_dc=48", the duty cycle of incremental mode.
MatchResult scanDutyCycle(LexerState& line)
{
    line.text.takeWhile(isDigit);
    return MatchResult::Partial;
}

} // namespace

std::span<const LexerRule> getCmsRules()
{
    static constexpr LexerRule rules[] = {
        {"[ParNew", scanGeneration<MemoryPool::Young, Collector::Cms>},
        {"[ASParNew", scanGeneration<MemoryPool::Young, Collector::Cms>},
        {"[CMS", scanOldGeneration},
        {"[ASCMS", scanOldGeneration},
        {"[CMS Perm", scanPermGen},
        {"[CMS-concurrent-", scanConcurrentPhase},
        {"[ASCMS-concurrent-", scanConcurrentPhase},
        {"[1 CMS-initial-mark: ", scanOldOccupancy<EventKind::InitialMark>},
        {"[1 ASCMS-initial-mark: ", scanOldOccupancy<EventKind::InitialMark>},
        {"[1 CMS-remark: ", scanOldOccupancy<EventKind::Remark>},
        {"[1 ASCMS-remark: ", scanOldOccupancy<EventKind::Remark>},
        {"[YG occupancy: ", scanYoungOccupancy},
        {"[Rescan", scanPhase},
        {"[weak refs processing", scanPhase},
        {"(concurrent mode failure)", scanMarker<Marker::ConcurrentModeFailure>},
        {"(concurrent mode interrupted)", scanMarker<Marker::ConcurrentModeInterrupted>},
        {"icms_dc=", scanDutyCycle},
    };
    return rules;
}

} // namespace gclens::legacy
