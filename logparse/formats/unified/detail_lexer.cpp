#include "logparse/formats/common/detail_tokens.h"
#include "logparse/formats/unified/unified_lexer.h"

namespace gclens::unified {
namespace {

/// "1056K(1536K)->32K(1536K)". Before about JDK 14 the first committed size is absent, and
/// `hasCommittedBefore` is set to false.
bool parseSizeChange(LexerState& line, OccupancyChange& sizes, bool& hasCommittedBefore)
{
    Cursor& cursor = line.text;
    Bytes committedBefore;
    if (!cursor.parseByteSize(sizes.usedBefore))
        return false;
    hasCommittedBefore
        = cursor.skipLiteral('(') && cursor.parseByteSize(committedBefore) && cursor.skipLiteral(')');
    line.checkRange(committedBefore);
    return cursor.parseOccupancyAfter(sizes);
}

// PSYoungGen: 1056K(1536K)->32K(1536K) Eden: 1024K(1024K)->0K(1024K) From: 32K(512K)->32K(512K)
template <MemoryPool PoolKind, Collector CollectorKind>
MatchResult scanGeneration(LexerState& line)
{
    OccupancyChange sizes;
    if (!isDigit(line.text.peekChar()))
        return MatchResult::None;
    if (bool ignored = false; !parseSizeChange(line, sizes, ignored)) {
        line.hasParseError = true;
        return MatchResult::Definite;
    }
    line.add(PoolOccupancy{PoolKind, sizes});
    if (CollectorKind != Collector::Unknown)
        line.add(PauseCollector{CollectorKind});
    return MatchResult::Definite;
}

// Metaspace: 665K(768K)->665K(768K) NonClass: ...
// Metaspace: 2731K->2731K(1056768K)              The value in parentheses is the reserved size.
// Metaspace: 3M used, 3M committed, 1088M reserved
MatchResult scanMetaspace(LexerState& line)
{
    Cursor& cursor = line.text;
    OccupancyChange sizes;
    if (Cursor zgcCursor = cursor;
        zgcCursor.parseByteSize(sizes.usedAfter) && zgcCursor.skipLiteral(" used, ")) {
        Bytes size;
        while (zgcCursor.parseByteSize(size) && !zgcCursor.startsWith(" committed") && zgcCursor.skipPast(' ')
               && zgcCursor.skipPast(' ')) { }
        sizes.committed = zgcCursor.startsWith(" committed") ? size : Bytes();
    } else if (bool isCommittedKnown = false; !parseSizeChange(line, sizes, isCommittedKnown)) {
        return MatchResult::None;
    } else if (!isCommittedKnown) {
        line.checkRange(std::exchange(sizes.committed, {}));
    }
    line.add(PoolOccupancy{MemoryPool::Metaspace, sizes});
    return MatchResult::Definite;
}

// Eden regions: 7->0(7)
template <RegionKind Kind>
MatchResult scanRegions(LexerState& line)
{
    constexpr std::int64_t maxRegionCount = 1 << 24;
    Cursor& cursor = line.text;
    RegionCounts token{Kind, 0, 0, 0};
    const bool isParsed = cursor.parseInteger(token.countBefore) && cursor.skipLiteral("->")
        && cursor.parseInteger(token.countAfter)
        && (!cursor.skipLiteral('(') || cursor.parseInteger(token.targetCount));
    if (isParsed && std::max({token.countBefore, token.countAfter, token.targetCount}) < maxRegionCount)
        line.add(token);
    else
        line.hasParseError = true;
    return MatchResult::Definite;
}

// User=0.01s Sys=0.00s Real=0.01s
MatchResult scanCpuTimes(LexerState& line)
{
    Cursor& cursor = line.text;
    if (CpuTimes cpu; cursor.parseCpuSeconds(cpu.user) && cursor.skipLiteral("s Sys=")
        && cursor.parseCpuSeconds(cpu.sys) && cursor.skipLiteral("s Real=")
        && cursor.parseCpuSeconds(cpu.real) && cursor.skipLiteral('s'))
        line.add(cpu);
    return MatchResult::Definite;
}

// Allocation Stall (main) 5.601ms. The thread name may contain any character.
template <Marker... MarkerKind>
MatchResult scanStall(LexerState& line)
{
    const std::string_view name = line.text.getTextSince(line.ruleStart);
    const std::string_view rest = line.text.getRemainingText();
    const std::size_t threadNameEndOffset = rest.rfind(") ");
    Duration duration;
    if (Cursor durationCursor(rest.substr(
            threadNameEndOffset == std::string_view::npos ? rest.size() : threadNameEndOffset + 2));
        !durationCursor.parseMilliseconds(duration) || !durationCursor.skipLiteral("ms"))
        return MatchResult::None;
    line.addWithTimestamp(SingleLineEvent{.kind = EventKind::Stall,
                                          .collector = Collector::Zgc,
                                          .markers = Markers(MarkerKind...),
                                          .cause = name.substr(0, name.size() - 2),
                                          .duration = duration,
                                          .format = Format::unified});
    if (line.extractsDetails) [[unlikely]]
        line.add(common::StalledThread{rest.substr(0, threadNameEndOffset)});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

// Out Of Memory (main). Only ZGC logs this.
MatchResult scanOutOfMemory(LexerState& line)
{
    if (!trimSpaces(line.text.getRemainingText()).ends_with(')'))
        return MatchResult::None;
    line.addWithTimestamp(SingleLineEvent{.kind = EventKind::OutOfMemory, .cause = "Java heap space"});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

// Metaspace (data) allocation failed for size 12. The JVM logs it directly before it throws the error.
MatchResult scanMetaspaceFailure(LexerState& line)
{
    line.addWithTimestamp(SingleLineEvent{.kind = EventKind::OutOfMemory, .cause = "Metaspace"});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

// main: Retried waiting for GCLocker too often allocating 256 words
MatchResult scanGcLockerFailure(LexerState& line)
{
    line.addWithTimestamp(SingleLineEvent{.kind = EventKind::OutOfMemory, .cause = gcLockerFailureMessage});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

// Heap: 512M reserved, 512M (100.00%) committed, 28400K (5.42%) used. Epsilon logs nothing else.
MatchResult scanEpsilonHeap(LexerState& line)
{
    Cursor& cursor = line.text;
    Bytes reserved;
    OccupancyChange heap;
    if (!(cursor.parseByteSize(reserved) && cursor.skipLiteral(" reserved, ")
          && cursor.parseByteSize(heap.committed) && cursor.skipPast(std::string_view("committed, "))
          && cursor.parseByteSize(heap.usedAfter)))
        return MatchResult::None;
    heap.usedBefore = heap.usedAfter;
    line.add(JvmSize{&JvmInfo::maxHeap, reserved});
    line.addWithTimestamp(HeapSampled{heap, MemoryPool::Heap, Collector::Epsilon, Format::unified});
    cursor.skipToEnd();
    return MatchResult::Definite;
}

// Shenandoah prints it with no id: "Metaspace: 665K(768K)->665K(768K) NonClass: ...".
MatchResult scanMetaspaceSample(LexerState& line)
{
    OccupancyChange sizes;
    if (bool isCommittedKnown = false;
        !parseSizeChange(line, sizes, isCommittedKnown) || !line.text.startsWith(" NonClass: "))
        return MatchResult::None;
    line.addWithTimestamp(HeapSampled{sizes, MemoryPool::Metaspace, Collector::Unknown, Format::unified});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

MatchResult scanPromotionFailed(LexerState& line)
{
    line.add(Marker::PromotionFailure);
    return skipIgnoredLine(line);
}

// "3462 messages dropped due to async logging"
MatchResult scanMessagesDropped(LexerState& line)
{
    const std::string_view precedingText = trimSpaces(line.getPrecedingText());
    std::int64_t messageCount = 0;
    if (!Cursor(precedingText.substr(precedingText.find_last_of(" ]") + 1)).parseInteger(messageCount))
        return MatchResult::None;
    line.add(MessagesDropped{messageCount});
    return MatchResult::Definite;
}

} // namespace

//   Evacuate Collection Set: 0.7ms
// Phase 1: Mark live objects 3.204ms
// Marking Phase 2.114ms
void scanPhaseTime(LexerState& line, std::size_t indent)
{
    constexpr std::size_t topLevelIndent = 2; // Lines with a larger indent are sub-phases.
    const std::string_view message = line.text.getRemainingText();
    if ((indent > topLevelIndent && !line.extractsDetails) || !message.ends_with("ms"))
        return;
    const std::size_t lastSpaceOffset = message.rfind(' ');
    std::string_view name = trimSpaces(message.substr(0, lastSpaceOffset));
    if ((indent == topLevelIndent || line.extractsDetails) && name.ends_with(':'))
        name.remove_suffix(1);
    else if (!name.starts_with("Phase ") && !name.ends_with(" Phase") && !line.extractsDetails)
        return;
    if (Duration duration; Cursor(message.substr(lastSpaceOffset + 1)).parseMilliseconds(duration))
        line.add(PhaseTime{name, duration});
}

std::span<const LexerRule> getDetailRules()
{
    static constexpr LexerRule rules[] = {
        {"PSYoungGen: ", scanGeneration<MemoryPool::Young, Collector::Parallel>},
        {"ParOldGen: ", scanGeneration<MemoryPool::Old, Collector::Unknown>},
        {"PSOldGen: ", scanGeneration<MemoryPool::Old, Collector::Unknown>},
        {"DefNew: ", scanGeneration<MemoryPool::Young, Collector::Serial>},
        {"Tenured: ", scanGeneration<MemoryPool::Old, Collector::Unknown>},
        {"ParNew: ", scanGeneration<MemoryPool::Young, Collector::Cms>},
        {"CMS: ", scanGeneration<MemoryPool::Old, Collector::Unknown>},
        {"Metaspace: ", scanMetaspace},
        {"Eden regions: ", scanRegions<RegionKind::Eden>},
        {"Survivor regions: ", scanRegions<RegionKind::Survivor>},
        {"Old regions: ", scanRegions<RegionKind::Old>},
        {"Archive regions: ", scanRegions<RegionKind::Old>},
        {"Humongous regions: ", scanRegions<RegionKind::Humongous>},
        {"User=", scanCpuTimes},
        {"To-space exhausted", scanMarker<Marker::PromotionFailure>},
        {"Concurrent mode failure", scanMarker<Marker::ConcurrentModeFailure>},
        {"Concurrent mode interrupted", scanMarker<Marker::ConcurrentModeInterrupted>},
    };
    return rules;
}

std::span<const LexerRule> getSingleLineRules()
{
    static constexpr LexerRule rules[] = {
        {"Allocation Stall (", scanStall<Marker::AllocationStall>},
        {"Relocation Stall (", scanStall<>},
        {"Out Of Memory (", scanOutOfMemory},
        {"Metaspace (data) allocation failed for size ", scanMetaspaceFailure},
        {"Metaspace (class) allocation failed for size ", scanMetaspaceFailure},
        {"Retried waiting for GCLocker too often allocating ", scanGcLockerFailure},
        {"Heap: ", scanEpsilonHeap},
        {"Metaspace: ", scanMetaspaceSample},
        {"Promotion failed", scanPromotionFailed},
        {"messages dropped due to async logging", scanMessagesDropped},
    };
    return rules;
}

} // namespace gclens::unified
