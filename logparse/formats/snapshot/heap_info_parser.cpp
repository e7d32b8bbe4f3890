#include "logparse/formats/snapshot/heap_info_parser.h"

namespace gclens::snapshot {
namespace {

/// Returns "char[]" for "[C", "java.lang.Object[][]" for "[[Ljava.lang.Object;".
std::string formatClassName(std::string_view descriptor)
{
    static constexpr std::pair<std::string_view, std::string_view> primitives[]
        = {{"B", "byte"}, {"C", "char"}, {"D", "double"}, {"F", "float"},
           {"I", "int"},  {"J", "long"}, {"S", "short"},  {"Z", "boolean"}};
    const std::size_t dimensionCount = std::min(descriptor.find_first_not_of('['), descriptor.size());
    std::string_view elementType = descriptor.substr(dimensionCount);
    if (dimensionCount > 0 && elementType.starts_with('L') && elementType.ends_with(';'))
        elementType = elementType.substr(1, elementType.size() - 2);
    for (const auto& [code, name] : primitives) {
        if (dimensionCount > 0 && descriptor.substr(dimensionCount) == code)
            elementType = name;
    }
    std::string className(elementType);
    for (std::size_t dimension = 0; dimension < dimensionCount; ++dimension)
        className += "[]";
    return className;
}

bool isShortlyAfter(SourceLocation position, SourceLocation earlierPosition)
{
    constexpr std::uint32_t maxLineGap = 6; // Allows for interleaved application output.
    return position.sourceIndex == earlierPosition.sourceIndex
        && position.lineNumber <= earlierPosition.lineNumber + maxLineGap;
}

/// Computes the totals that `snapshot` lacks, and fills in missing size limits in `snapshot` and `jvm`.
void deriveMissingValues(HeapSnapshot& snapshot, JvmInfo& jvm)
{
    MemoryUsage& heap = snapshot[MemoryPool::Heap];
    MemoryUsage& young = snapshot[MemoryPool::Young];
    MemoryUsage& old = snapshot[MemoryPool::Old];
    for (const auto field : {&MemoryUsage::used, &MemoryUsage::committed}) {
        young.*field
            = (young.*field).valueOr(snapshot[MemoryPool::Eden].*field + snapshot[MemoryPool::From].*field);
        heap.*field = (heap.*field).valueOr(young.*field + old.*field);
        old.*field = (old.*field).valueOr((heap.*field - young.*field).clampMin(Bytes(0)));
    }
    jvm.maxHeap = jvm.maxHeap.valueOr(heap.maximum).valueOr(young.maximum + old.maximum);
    heap.maximum = heap.maximum.valueOr(jvm.maxHeap);
    if (jvm.collector != Collector::G1)
        old.maximum = old.maximum.valueOr(heap.maximum - young.maximum);
    MemoryUsage& metaspace = snapshot[MemoryPool::Metaspace];
    jvm.hasPermGen |= metaspace.maximum.hasValue(); // Only PermGen is printed with addresses.
    jvm.maxMetaspace = jvm.maxMetaspace.valueOr(metaspace.maximum);
    metaspace.maximum = jvm.maxMetaspace;
}

} // namespace

void HeapInfoParser::consumeToken(LogBuilder& builder, const PoolHeading& heading)
{
    m_pool = heading.pool;
    m_poolPosition = builder.getLocation();
    builder.setCollector(heading.collector, false);
}

bool HeapInfoParser::tryContinuePool(const LogBuilder& builder)
{
    const SourceLocation position = builder.getLocation();
    if (!m_pool || !isShortlyAfter(position, m_poolPosition))
        return false;
    m_poolPosition = position;
    return true;
}

void HeapInfoParser::consumeToken(LogBuilder& builder, const UsageValue& usageValue)
{
    if (!tryContinuePool(builder))
        return;
    // A value for a field that is already set starts a new snapshot.
    std::optional<HeapSnapshot>& snapshot = builder.getCurrentRun().snapshot;
    if (!snapshot || m_exitHeadingPosition || ((*snapshot)[*m_pool].*usageValue.field).hasValue()) {
        snapshot.emplace().location = builder.getLocation();
        const std::optional<SourceLocation> heading = std::exchange(m_exitHeadingPosition, std::nullopt);
        snapshot->hasExitHeading = heading && isShortlyAfter(builder.getLocation(), *heading);
    }
    (*snapshot)[*m_pool].*usageValue.field = usageValue.size;
}

void HeapInfoParser::consumeToken(LogBuilder& builder, const CommittedSize& committed)
{
    std::optional<HeapSnapshot>& snapshot = builder.getCurrentRun().snapshot;
    if (!snapshot || !tryContinuePool(builder))
        return;
    MemoryUsage& usage = (*snapshot)[*m_pool];
    usage.maximum = std::exchange(usage.committed, committed.size);
}

void HeapInfoParser::consumeToken(LogBuilder& builder, const AddressRange& range)
{
    std::optional<HeapSnapshot>& snapshot = builder.getCurrentRun().snapshot;
    if (!snapshot || !tryContinuePool(builder))
        return;
    MemoryUsage& usage = (*snapshot)[*m_pool];
    if (*m_pool >= MemoryPool::Eden && range.sizeToSecondAddress <= usage.committed)
        usage.used = usage.used.valueOr(range.sizeToSecondAddress);
    else if (*m_pool < MemoryPool::Eden && range.sizeToLastAddress >= usage.committed)
        usage.maximum = usage.maximum.valueOr(range.sizeToLastAddress);
    m_pool.reset();
}

void HeapInfoParser::consumeToken(LogBuilder& builder, const ExitHeading& heading)
{
    m_exitHeadingPosition = builder.getLocation();
    // Only for an empty run: otherwise its events determine the format more reliably.
    if (Run& run = builder.getCurrentRun(); run.isEmpty())
        run.format = heading.format;
}

void HeapInfoParser::consumeToken(LogBuilder& builder, const HistogramStarted& /*started*/)
{
    // PrintClassHistogramBeforeFullGC can print thousands. Keep the earliest and latest, to compute growth.
    constexpr std::size_t maxHistogramCount = 32;
    std::vector<ClassHistogram>& histograms = builder.getHistograms();
    if (histograms.size() == maxHistogramCount)
        histograms.erase(histograms.begin() + maxHistogramCount / 2);
    histograms.emplace_back().location = builder.getLocation();
    m_isInHistogram = true;
}

void HeapInfoParser::consumeToken(LogBuilder& builder, const ClassRow& row) const
{
    if (!m_isInHistogram
        || builder.getHistograms().back().location.sourceIndex != builder.getLocation().sourceIndex)
        return;
    builder.countLineAsParsed();
    builder.getHistograms().back().entries.push_back(
        {formatClassName(row.name), row.instanceCount, row.size});
}

void HeapInfoParser::consumeToken(LogBuilder& builder, const HistogramEnded& /*ended*/)
{
    if (std::exchange(m_isInHistogram, false))
        builder.getHistograms().back().isComplete = true;
}

void HeapInfoParser::finalizeLog(GcLog& log)
{
    std::erase_if(log.histograms, [](const ClassHistogram& histogram) { return histogram.entries.empty(); });
    for (Run& run : log.runs) {
        if (run.snapshot)
            deriveMissingValues(*run.snapshot, run.jvm);
        if (run.format == Format::unknown && (run.snapshot || !log.histograms.empty()))
            run.format = Format::snapshot;
    }
}

} // namespace gclens::snapshot
