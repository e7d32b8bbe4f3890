#include "logparse/formats/snapshot/heap_info_lexer.h"
#include "logparse/lexer/pattern.h"

// Eden Space:
//    capacity = 5767168 (5.5MB)
//    used     = 4312024 (4.1MB)
namespace gclens::snapshot {
namespace {

/// Returns nullopt if nothing matches, and Bytes without a value for the sentinels that mean "no limit".
std::optional<Bytes> parseAssignedBytes(Cursor& cursor)
{
    static const common::Pattern pattern(R"(\s*= (?:(\d{1,15}) \([\d.,E\-]+ ?MB\)|\d+ MB|\d+ \())");
    const auto groups = pattern.consumeMatch(cursor);
    if (!groups)
        return std::nullopt;
    std::int64_t byteCount = 0;
    return Cursor(groups[1]).parseInteger(byteCount) ? Bytes(byteCount) : Bytes();
}

template <Bytes MemoryUsage::*... Field>
MatchResult scanAssignedValue(LexerState& line)
{
    const std::optional<Bytes> size = parseAssignedBytes(line.text);
    if (size)
        (line.add(UsageValue{Field, *size}), ...);
    return toMatchResult(size.has_value());
}

MatchResult scanCommittedSize(LexerState& line)
{
    const std::optional<Bytes> size = parseAssignedBytes(line.text);
    if (size)
        line.add(CommittedSize{*size});
    return toMatchResult(size.has_value());
}

template <Bytes JvmInfo::* Field>
MatchResult scanSizeLimit(LexerState& line)
{
    const std::optional<Bytes> size = parseAssignedBytes(line.text);
    if (size && size->hasValue())
        line.add(JvmSize{Field, *size});
    return toMatchResult(size.has_value());
}

MatchResult scanMaxNewSize(LexerState& line)
{
    line.add(PoolHeading{MemoryPool::Young, Collector::Unknown});
    return scanAssignedValue<&MemoryUsage::maximum>(line);
}

template <MemoryPool PoolKind, Collector CollectorKind = Collector::Unknown>
MatchResult scanPoolHeading(LexerState& line)
{
    line.add(PoolHeading{PoolKind, CollectorKind});
    line.text.skipLiteral(':');
    return skipIgnoredLine(line);
}

// JVM version is 17.0.15+6. Up to JDK 8 it is the HotSpot version: 25.111-b14 for 8u111.
MatchResult scanVersion(LexerState& line)
{
    static const common::Pattern hotSpotVersionPattern(R"(2[0-5]\.[1-9]?\d{1,2}-b\d+)");
    if (!hotSpotVersionPattern.consumeMatch(line.text))
        line.add(JvmVersion{line.text.readWord()});
    return MatchResult::Definite;
}

template <Collector CollectorKind>
MatchResult scanCollectorName(LexerState& line)
{
    line.add(CollectorIdentified{CollectorKind});
    return MatchResult::Definite;
}

MatchResult skipSetting(LexerState& line)
{
    return toMatchResult(line.text.skipWhitespace() && line.text.skipLiteral("= ")
                         && isDigit(line.text.peekChar()));
}

MatchResult skipPercentUsed(LexerState& line)
{
    return toMatchResult(line.text.matchEndOfLine() && line.getPrecedingText().contains("."));
}

} // namespace

std::span<const LexerRule> getJmapRules()
{
    static constexpr LexerRule rules[] = {
        {"JVM version is ", scanVersion},
        {"Mark Sweep Compact GC", scanCollectorName<Collector::Serial>},
        {"Parallel GC with ", scanCollectorName<Collector::Parallel>},
        {"Concurrent Mark-Sweep GC", scanCollectorName<Collector::Cms>},
        {"Garbage-First (G1) GC with ", scanCollectorName<Collector::G1>},
        {"Shenandoah GC with ", scanCollectorName<Collector::Shenandoah>},
        {"MaxHeapSize ", scanSizeLimit<&JvmInfo::maxHeap>},
        {"MaxMetaspaceSize ", scanSizeLimit<&JvmInfo::maxMetaspace>},
        {"MaxPermSize ", scanSizeLimit<&JvmInfo::maxMetaspace>},
        {"G1HeapRegionSize ", scanSizeLimit<&JvmInfo::regionSize>},
        {"MaxNewSize ", scanMaxNewSize},
        {"G1 Heap", scanPoolHeading<MemoryPool::Heap>},
        {"Shenandoah Heap", scanPoolHeading<MemoryPool::Heap, Collector::Shenandoah>},
        {"Epsilon Heap", scanPoolHeading<MemoryPool::Heap, Collector::Epsilon>},
        {"New Generation (Eden + 1 Survivor Space)", scanPoolHeading<MemoryPool::Young>},
        {"Eden Space", scanPoolHeading<MemoryPool::Eden>},
        {"From Space", scanPoolHeading<MemoryPool::From>},
        {"Survivor Space", scanPoolHeading<MemoryPool::From>},
        {"To Space", scanPoolHeading<MemoryPool::To>},
        {"PS Old Generation", scanPoolHeading<MemoryPool::Old>},
        {"G1 Old Generation", scanPoolHeading<MemoryPool::Old>},
        {"tenured generation:", scanPoolHeading<MemoryPool::Old>},
        {"concurrent mark-sweep generation:", scanPoolHeading<MemoryPool::Old>},
        {"PS Perm Generation", scanPoolHeading<MemoryPool::Metaspace>},
        {"Perm Generation", scanPoolHeading<MemoryPool::Metaspace>},
        {"capacity ", scanAssignedValue<&MemoryUsage::committed>},
        {"used ", scanAssignedValue<&MemoryUsage::used>},
        {"committed ", scanCommittedSize},
        {"free ", scanAssignedValue<>},
        {"region size ", skipSetting},
        {"% used", skipPercentUsed},
        {"regions ", skipSetting},
        {"MinHeapFreeRatio ", skipSetting},
        {"MaxHeapFreeRatio ", skipSetting},
        {"NewSize ", skipSetting},
        {"OldSize ", skipSetting},
        {"PermSize ", skipSetting},
        {"NewRatio ", skipSetting},
        {"SurvivorRatio ", skipSetting},
        {"MetaspaceSize ", skipSetting},
        {"CompressedClassSpaceSize ", skipSetting},
        {"Heap Configuration:", skipIgnoredOutput},
        {"Attaching to process ID ", skipIgnoredOutput},
        {"Debugger attached successfully.", skipIgnoredOutput},
        {"compiler detected.", skipIgnoredOutput},
        {"using thread-local object allocation.", skipIgnoredOutput},
        {"interned Strings occupying ", skipIgnoredOutput},
        {"Heap Usage:", skipIgnoredOutput},
        {"PS Young Generation", skipIgnoredOutput},
        {"G1 Young Generation", skipIgnoredOutput},
    };
    return rules;
}

} // namespace gclens::snapshot
