#include "logparse/formats/snapshot/heap_info_lexer.h"

//  PSYoungGen      total 8192K, used 5535K [0x00000000ff400000, 0x0000000100000000, 0x0000000100000000)
//   eden space 4096K, 66% used [0x00000000ff400000,0x00000000ff6a7db0,0x00000000ff800000)
//  Metaspace       used 3881K, committed 4032K, reserved 1114112K
// Names and values have separate lexer rules, because text copied from web pages may wrap at any comma.
namespace gclens::snapshot {
namespace {

template <MemoryPool PoolKind, Collector CollectorKind = Collector::Unknown>
MatchResult scanPool(LexerState& line)
{
    Cursor& cursor = line.text;
    Bytes size;
    // JDK 25 prints "total reserved 98304K, committed 98304K" for G1.
    if (cursor.skipWhitespace() && cursor.skipLiteral("total reserved ") && cursor.parseByteSize(size)) {
        line.add(PoolHeading{PoolKind, CollectorKind});
        line.add(UsageValue{&MemoryUsage::maximum, size});
    } else if (cursor.skipLiteral("total ") && cursor.parseByteSize(size)) {
        line.add(PoolHeading{PoolKind, CollectorKind});
        line.add(UsageValue{&MemoryUsage::committed, size});
    } else if (Cursor lookahead = cursor; lookahead.skipLiteral("used ") && lookahead.parseByteSize(size)) {
        line.add(PoolHeading{PoolKind, CollectorKind});
    } else {
        return MatchResult::None;
    }
    return MatchResult::Definite;
}

MatchResult scanExitHeading(LexerState& line)
{
    line.add(ExitHeading{line.jvmTextStart ? Format::unified : Format::legacy});
    return skipIgnoredLine(line);
}

// The brace that ends a PrintHeapAtGC block.
MatchResult scanClosingBrace(LexerState& line)
{
    return toMatchResult(line.text.matchEndOfLine() && trimSpaces(line.getPrecedingText()).empty());
}

MatchResult addHeapTokens(LexerState& line, Collector collector, const MemoryUsage& heap)
{
    line.add(PoolHeading{MemoryPool::Heap, collector});
    for (const auto field : {&MemoryUsage::used, &MemoryUsage::committed, &MemoryUsage::maximum})
        line.add(UsageValue{field, heap.*field});
    return MatchResult::Definite;
}

// ZHeap           used 30M, capacity 64M, max capacity 256M
MatchResult scanZgcHeap(LexerState& line)
{
    Cursor& cursor = line.text;
    MemoryUsage heap;
    if (!(cursor.skipWhitespace() && cursor.skipLiteral("used ") && cursor.parseByteSize(heap.used)
          && cursor.skipLiteral(", capacity ") && cursor.parseByteSize(heap.committed)
          && cursor.skipLiteral(", max capacity ") && cursor.parseByteSize(heap.maximum)))
        return MatchResult::None;
    return addHeapTokens(line, Collector::Zgc, heap);
}

// 256M max, 256M soft max, 256M committed, 33536K used. Older Shenandoah prints "total" for "max".
MatchResult scanShenandoahHeap(LexerState& line)
{
    Cursor& cursor = line.text;
    MemoryUsage heap;
    Bytes softMax;
    if (!cursor.parseSizeUnit(line.number, heap.maximum)
        || !(cursor.skipLiteral(" max, ") || cursor.skipLiteral(" total, ")))
        return MatchResult::None;
    cursor.tryParse([&](Cursor& lookahead) {
        return lookahead.parseByteSize(softMax) && lookahead.skipLiteral(" soft max, ");
    });
    if (!(cursor.parseByteSize(heap.committed) && cursor.skipLiteral(" committed, ")
          && cursor.parseByteSize(heap.used) && cursor.skipLiteral(" used")))
        return MatchResult::None;
    return addHeapTokens(line, Collector::Shenandoah, heap);
}

bool parseAddress(Cursor& cursor, std::int64_t& value)
{
    return cursor.skipWhitespace() && cursor.parseHexadecimal(value);
}

// [bottom, top, end). For a generation, end - bottom is the max size; for a space, top - bottom is the usage.
MatchResult scanAddressRange(LexerState& line)
{
    line.rewindToRuleStart();
    line.text.advancePosition();
    std::array<std::int64_t, 4> bounds{};
    std::size_t addressCount = 0;
    while (addressCount < bounds.size() && parseAddress(line.text, bounds.at(addressCount))
           && (line.text.skipLiteral(',') || line.text.peekChar() == ')'))
        ++addressCount;
    if (addressCount < 2 || !line.text.skipLiteral(')'))
        return MatchResult::None;
    line.add(AddressRange{Bytes(bounds[1] - bounds[0]), Bytes(bounds.at(addressCount - 1) - bounds[0])});
    return MatchResult::Definite;
}

// eden space 4096K, 66% used
template <MemoryPool... PoolKind>
MatchResult scanSpace(LexerState& line)
{
    Bytes size;
    if (!(line.text.skipWhitespace() && line.text.skipLiteral("space ") && line.text.parseByteSize(size)))
        return MatchResult::None;
    line.add(PoolHeading{std::optional<MemoryPool>(PoolKind...), Collector::Unknown});
    line.add(UsageValue{&MemoryUsage::committed, size});
    return MatchResult::Definite;
}

MatchResult scanDataSpace(LexerState& line)
{
    line.add(PoolHeading{std::nullopt, Collector::Unknown});
    return MatchResult::Partial;
}

template <Bytes MemoryUsage::*... Field>
MatchResult scanPoolValue(LexerState& line)
{
    Cursor& cursor = line.text;
    Bytes size;
    if (!cursor.parseByteSize(size)
        || !(cursor.matchEndOfLine() || cursor.peekChar() == ',' || cursor.startsWith("[0x")
             || cursor.startsWith("class")))
        return MatchResult::None;
    line.checkRange(size); // `Field` can be empty.
    (line.add(UsageValue{Field, size}), ...);
    return MatchResult::Definite;
}

// region size 1024K, 16 young (16384K), 1 survivors (1024K)
MatchResult scanRegionSummary(LexerState& line)
{
    Cursor& cursor = line.text;
    Bytes regionSize;
    Bytes young;
    Bytes survivors;
    if (!cursor.parseByteSize(regionSize))
        return MatchResult::None;
    line.add(JvmSize{&JvmInfo::regionSize, regionSize});
    const bool hasYoung = cursor.skipPast('(') && cursor.parseByteSize(young);
    const bool isEdenOnly = cursor.getTextSince(line.ruleStart).contains("eden");
    if (hasYoung && cursor.skipPast('(') && cursor.parseByteSize(survivors)) {
        line.add(PoolHeading{MemoryPool::Eden, Collector::G1});
        line.add(UsageValue{&MemoryUsage::used, isEdenOnly ? young : young - survivors});
        line.add(PoolHeading{MemoryPool::From, Collector::G1});
        line.add(UsageValue{&MemoryUsage::used, survivors});
    }
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getHeapInfoRules()
{
    static constexpr LexerRule rules[] = {
        {"PSYoungGen ", scanPool<MemoryPool::Young, Collector::Parallel>},
        {"ParOldGen ", scanPool<MemoryPool::Old, Collector::Parallel>},
        {"PSOldGen ", scanPool<MemoryPool::Old, Collector::Parallel>},
        {"def new generation ", scanPool<MemoryPool::Young>},
        {"DefNew ", scanPool<MemoryPool::Young>},
        {"par new generation ", scanPool<MemoryPool::Young>},
        {"tenured generation ", scanPool<MemoryPool::Old, Collector::Serial>},
        {"Tenured ", scanPool<MemoryPool::Old, Collector::Serial>},
        {"concurrent mark-sweep generation ", scanPool<MemoryPool::Old, Collector::Cms>},
        {"garbage-first heap ", scanPool<MemoryPool::Heap, Collector::G1>},
        {"Metaspace ", scanPool<MemoryPool::Metaspace>},
        {"class space ", scanPool<MemoryPool::ClassSpace>},
        {"PSPermGen ", scanPool<MemoryPool::Metaspace>},
        {"compacting perm gen ", scanPool<MemoryPool::Metaspace>},
        {"concurrent-mark-sweep perm gen ", scanPool<MemoryPool::Metaspace>},
        {"data space ", scanDataSpace},
        {"ZHeap ", scanZgcHeap},
        {numberPrefix, scanShenandoahHeap, sizeUnits, " "},
        {"eden ", scanSpace<MemoryPool::Eden>},
        {"from ", scanSpace<MemoryPool::From>},
        {"to ", scanSpace<MemoryPool::To>},
        {"object ", scanSpace<>},
        {"the ", scanSpace<>},
        {"ro ", scanSpace<>},
        {"rw ", scanSpace<>},
        {"used ", scanPoolValue<&MemoryUsage::used>},
        {"committed ", scanPoolValue<&MemoryUsage::committed>},
        {"capacity ", scanPoolValue<>},
        {"reserved ", scanPoolValue<>},
        {"[0x", scanAddressRange},
        {"region size ", scanRegionSummary},
        {"}", scanClosingBrace},
        {"Heap", scanExitHeading},
        {"Heap before GC", skipIgnoredOutput},
        {"Heap after GC", skipIgnoredOutput},
        {"Heap before gc", skipIgnoredOutput},
        {"Heap after gc", skipIgnoredOutput},
        {"No shared spaces configured.", skipIgnoredOutput},
    };
    return rules;
}

} // namespace gclens::snapshot
