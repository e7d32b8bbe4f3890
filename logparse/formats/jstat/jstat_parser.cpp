#include "logparse/formats/jstat/jstat_parser.h"

#include "logparse/formats/common/pause_names.h"
#include "logparse/formats/jstat/collector.h"
#include "logparse/formats/jstat/row_order.h"
#include "logparse/lexer/cursor.h"
#include "logparse/pipeline/ordering/stream_name.h"

namespace gclens::jstat {
namespace {

constexpr double cellLimit = 1e12; // Exclusive. In kilobytes, seconds or GC counts.

// -gccause pads the last cause (LGCC) to 20 characters, followed by the current cause (GCC). Pasted text may
// lack the padding; the usual current cause, "No GC", is then the only delimiter.
std::string_view parseLastCause(std::string_view text)
{
    constexpr std::string_view noGcText = "No GC";
    text = trimSpaces(text);
    if (text.ends_with(noGcText))
        text = trimSpaces(text.substr(0, text.size() - noGcText.size()));
    else
        text = text.substr(0, text.find("  "));
    return text == noGcText ? std::string_view() : text;
}

/// True if `later` is from the same JVM as `earlier` and its counters reach the last row of `earlier`.
bool isSupersedingTable(const CounterTable& later, const CounterTable& earlier, bool isSameSource)
{
    const std::size_t lastRow = earlier.columns.front().size() - 1;
    const std::size_t rowCount = later.columns.front().size();
    const double youngGcCount = earlier.getCell("YGC", lastRow);
    if (isSameSource && later.getCell("YGC", 0) >= youngGcCount
        && !(later.getCell("FGC", 0) < earlier.getCell("FGC", lastRow)))
        return true;
    for (std::size_t row = 0; row < rowCount && youngGcCount > 0; ++row) {
        if (later.getCell("YGC", row) == youngGcCount
            && later.getCell("YGCT", row) == earlier.getCell("YGCT", lastRow))
            return true;
    }
    return false;
}

/// Computes the memory pool sizes of a row from the columns that its table has.
class SizeColumns {
public:
    SizeColumns(const CounterTable& table, std::size_t firstRow)
    {
        for (std::size_t index = 0; index < names.size(); ++index) {
            m_columns[index] = table.findColumn(names[index]);
            if (m_columns[index] && firstRow > 0)
                m_cells[index] = kibibytes(1) * (*m_columns[index])[firstRow - 1];
        }
    }

    /// Must be called for each row from `firstRow` in order.
    PerMemoryPool<OccupancyChange> computeSizes(std::size_t row)
    {
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (m_columns[index] && m_columns[index]->hasChangedAt(row))
                m_cells[index] = kibibytes(1) * (*m_columns[index])[row];
        }
        const auto [edenCapacity, edenUsed, s0Capacity, s0Used, s1Capacity, s1Used, oldCapacity, oldUsed,
                    metaspaceCapacity, metaspaceUsed, permGenCapacity, permGenUsed] = m_cells;
        const auto makeSample
            = [](Bytes used, Bytes committed) { return OccupancyChange{used, used, committed}; };
        const Bytes zeroBytes(0);

        PerMemoryPool<OccupancyChange> sizes;
        // As in GC logs, the young generation's capacity is eden plus one survivor space.
        const OccupancyChange young = makeSample(
            edenUsed + s0Used.valueOr(zeroBytes) + s1Used.valueOr(zeroBytes),
            edenCapacity + s0Capacity.valueOr(zeroBytes).clampMin(s1Capacity.valueOr(zeroBytes)));
        sizes[MemoryPool::Young] = young;
        sizes[MemoryPool::Old] = makeSample(oldUsed, oldCapacity);
        // Shenandoah and ZGC print dashes for the young generation, and the whole heap as the old generation.
        const bool isSingleGeneration = m_columns[0] && !edenCapacity.hasValue();
        sizes[MemoryPool::Heap] = isSingleGeneration
            ? sizes[MemoryPool::Old]
            : makeSample(young.usedAfter + oldUsed, young.committed + oldCapacity);
        if (!isSingleGeneration && sizes[MemoryPool::Heap].usedAfter.hasValue()
            && sizes[MemoryPool::Heap].committed.hasValue())
            sizes[MemoryPool::Old] = {}; // EventTable derives it as heap minus young generation.
        // jstat reports a Metaspace size of 0 until the first GC.
        if (metaspaceCapacity.valueOr(permGenCapacity) > zeroBytes)
            sizes[MemoryPool::Metaspace]
                = makeSample(metaspaceUsed.valueOr(permGenUsed), metaspaceCapacity.valueOr(permGenCapacity));
        return sizes;
    }

private:
    static constexpr std::array<std::string_view, 12> names{"EC", "EU", "S0C", "S0U", "S1C", "S1U",
                                                            "OC", "OU", "MC",  "MU",  "PC",  "PU"};
    std::array<const CounterColumn*, names.size()> m_columns{};
    std::array<Bytes, names.size()> m_cells;
};

CounterSeries toCounterSeries(const CounterTable& table, const Run& run)
{
    using enum Counter;
    struct Mapping {
        std::string_view columnName;
        Counter counter;
        double scale = 1;
    };
    static constexpr Mapping mappings[] = {
        {"YGC", YoungGcCount},
        {"FGC", OldGcCount},
        {"CGC", ConcurrentPauseCount},
        {"YGCT", YoungGcSeconds},
        {"FGCT", OldGcSeconds},
        {"CGCT", ConcurrentPauseSeconds},
        {"GCT", PauseSeconds},
        {"EU", EdenUsedBytes, 1024},
        {"EC", EdenCapacityBytes, 1024},
        {"OU", OldUsedBytes, 1024},
        {"E", EdenPercent},
        {"O", OldPercent},
        {"M", MetaspacePercent},
        {"P", PermGenPercent},
        {"Loaded", LoadedClassCount},
        {"Unloaded", UnloadedClassCount},
        {"Compiled", CompiledMethodCount},
        {"Failed", FailedCompilationCount},
        {"Time", LoadOrCompileSeconds},
    };
    const Collector collector = run.jvm.collector;
    OldGcCounting counting = collector == Collector::Zgc ? OldGcCounting::Nothing : OldGcCounting::FullGcs;
    if (collector == Collector::Shenandoah)
        counting = OldGcCounting::CyclePhases;
    else if (collector == Collector::Cms && !table.findColumn("CGC"))
        counting = OldGcCounting::CyclePauses;

    CounterSeries series(run.getFirstRow(), counting);
    for (const Mapping& mapping : mappings) {
        // Shenandoah adds its concurrent phases to FGCT and GCT, so they are not pause times.
        if (counting == OldGcCounting::CyclePhases
            && (mapping.counter == PauseSeconds || mapping.counter == OldGcSeconds))
            continue;
        if (const CounterColumn* column = table.findColumn(mapping.columnName))
            series.setColumn(mapping.counter, *column, mapping.scale);
    }
    return series;
}

} // namespace

void JstatParser::consumeToken(LogBuilder& builder, const Header& header)
{
    Stream stream;
    for (Cursor cursor(header.columnNames); !cursor.matchEndOfLine() && !stream.hasTrailingText;) {
        const std::string_view name = cursor.readWord();
        stream.hasCause = name == "LGCC";
        stream.hasTrailingText = stream.hasCause || name == "FailedMethod";
        if (!stream.hasTrailingText)
            stream.columnNames.emplace_back(name);
    }
    selectSource(builder);
    ++m_parsedLineCount;
    buildStreamLabel(header.prefix, stream.name);
    builder.checkRunCount(m_streams.size());
    Stream& storedStream = m_streams[stream.name];
    if (storedStream.columnNames == stream.columnNames)
        stream.tableIndex = storedStream.tableIndex;
    storedStream = std::move(stream);

    // In an export that is sorted newest first, the header is last.
    if (auto earlyRows = m_earlyRows.extract(storedStream.name)) {
        const SourceLocation headerLocation = builder.getLocation();
        for (const auto& [line, location] : earlyRows.mapped()) {
            builder.setLocation(location);
            addRow(builder, storedStream, line);
        }
        builder.setLocation(headerLocation);
    }
}

/// A header applies only to its own source.
void JstatParser::selectSource(const LogBuilder& builder)
{
    if (std::exchange(m_sourceIndex, builder.getLocation().sourceIndex)
        != builder.getLocation().sourceIndex) {
        m_streams.clear();
        m_earlyRows.clear();
        m_earlyRowBytes = 0;
    }
}

bool JstatParser::hasCounterDecreased(const Table& table) const
{
    for (const std::size_t index : table.monotonicColumnIndexes) {
        if (m_rowParser.getCells()[index] < table.counters.columns[index].back())
            return true;
    }
    return false;
}

void JstatParser::consumeToken(LogBuilder& builder, const DataRow& dataRow)
{
    selectSource(builder);
    std::string label;
    if (!trimSpaces(dataRow.prefix).empty())
        buildStreamLabel(dataRow.prefix, label);
    if (const auto entry = m_streams.find(label); entry != m_streams.end()) {
        addRow(builder, entry->second, dataRow.line);
        return;
    }
    // A prefix can vary within one stream, as a month name does.
    if (m_streams.size() == 1 && !m_earlyRows.contains(label) && !findStreamName(dataRow.prefix).isDefinite) {
        Stream& stream = m_streams.begin()->second;
        if (!stream.tableIndex
            || (m_rowParser.parseRow(dataRow.line, stream.columnNames.size())
                && !hasCounterDecreased(m_tables[*stream.tableIndex]))) {
            addRow(builder, stream, dataRow.line);
            return;
        }
    }
    // The limit bounds the memory for an application's own lines of numbers.
    constexpr std::size_t maxEarlyRowBytes = std::size_t{8} << 20;
    m_earlyRowBytes += dataRow.line.size() + label.size() + sizeof(EarlyRow);
    if (m_earlyRowBytes <= maxEarlyRowBytes)
        m_earlyRows[label].emplace_back(dataRow.line, builder.getLocation());
    else
        m_hasDroppedEarlyRows = true;
}

void JstatParser::addRow(LogBuilder& builder, Stream& stream, std::string_view line)
{
    if (!m_rowParser.parseRow(line, stream.columnNames.size()))
        return;
    const std::string_view trailingText = m_rowParser.getTrailingText();
    if (!trailingText.empty() && !stream.hasTrailingText)
        return;
    const std::span<const double> cells = m_rowParser.getCells();
    builder.countLineAsParsed();
    if (std::ranges::any_of(cells, [](double cell) { return cell >= cellLimit; })) {
        builder.markLineUnrecognised(builder.getLocation(), false);
        return;
    }
    ++m_parsedLineCount;
    const bool startsTable = !stream.tableIndex;
    if (startsTable) {
        builder.checkRunCount(m_tables.size() + 1);
        stream.tableIndex = m_tables.size();
        m_tables.push_back(Table::createEmpty(stream.columnNames, stream.name));
    }
    Table& table = m_tables[*stream.tableIndex];
    table.needsOrdering = table.needsOrdering || (!startsTable && hasCounterDecreased(table));
    for (CounterColumn* column = table.counters.columns.data(); const double cell : cells)
        column++->append(cell);
    table.positions.append(builder.getLocation());
    table.causes.append(stream.hasCause ? builder.internString(parseLastCause(trailingText))
                                        : StringId::None);
}

JstatParser::Table JstatParser::Table::createEmpty(const std::vector<std::string>& columnNames,
                                                   const std::string& streamName)
{
    Table table;
    table.counters.columnNames = columnNames;
    table.counters.columns.resize(columnNames.size());
    for (std::size_t index = 0; index < columnNames.size(); ++index) {
        if (isMonotonicCounter(columnNames[index]))
            table.monotonicColumnIndexes.push_back(index);
    }
    table.streamName = streamName;
    return table;
}

/// Replaces each table whose counters decrease with one table for each of its JVMs.
void JstatParser::orderTables(const LogBuilder& builder)
{
    for (Table& table : std::exchange(m_tables, {})) {
        if (!table.needsOrdering) {
            m_tables.push_back(std::move(table));
            continue;
        }
        for (const std::vector<std::size_t>& rows : orderRows(table.counters)) {
            builder.checkRunCount(m_tables.size() + 1);
            Table& part
                = m_tables.emplace_back(Table::createEmpty(table.counters.columnNames, table.streamName));
            for (const std::size_t row : rows) {
                for (auto [column, sourceColumn] :
                     std::views::zip(part.counters.columns, table.counters.columns))
                    column.append(sourceColumn[row]);
                part.positions.append(table.positions[row]);
                part.causes.append(table.causes[row]);
            }
        }
    }
}

/// Whether the input consists of one table in order, so that further rows only append events.
bool JstatParser::isAppendOnly(const LogBuilder& builder) const
{
    return m_tables.size() == 1 && !m_tables.front().needsOrdering && builder.getEventCount() == 0
        && builder.getLineCounts().parsedLineCount == m_parsedLineCount;
}

EventIndex JstatParser::prepareSnapshot(const LogBuilder& builder, Duration sampleInterval)
{
    if (!isAppendOnly(builder)) {
        m_convertedRows.reset();
        return 0;
    }
    ConvertedRows rows{builder, m_tables.front().positions.size(), sampleInterval};
    addEvents(rows.builder, m_tables.front(), sampleInterval);
    m_convertedRows = std::make_shared<const ConvertedRows>(std::move(rows));
    return m_convertedRows->builder.getEventCount();
}

void JstatParser::addEvents(LogBuilder& builder, const Table& table, Duration interval) const
{
    std::size_t firstRow = 0;
    if (m_convertedRows && m_convertedRows->interval.getCount() == interval.getCount()
        && isAppendOnly(builder) && builder.tryCopyEventsFrom(m_convertedRows->builder))
        firstRow = m_convertedRows->rowCount;
    else
        builder.startRun();
    SizeColumns sizes(table.counters, firstRow);
    const CounterColumn* timestamps = table.counters.findColumn("Timestamp");
    PendingEvent pendingEvent;
    for (std::size_t row = firstRow; row < table.positions.size(); ++row) {
        pendingEvent.reset(Format::jstat);
        pendingEvent.timestamp.isRelative = timestamps == nullptr;
        pendingEvent.timestamp.elapsed
            = timestamps ? Duration::fromSeconds((*timestamps)[row]) : interval * static_cast<double>(row);
        pendingEvent.event.kind = EventKind::Sample;
        pendingEvent.event.cause = table.causes[row];
        pendingEvent.collector = common::detectCollectorFromCause(builder.getString(table.causes[row]));
        pendingEvent.event.location = table.positions[row];
        pendingEvent.event.occupancy = sizes.computeSizes(row);
        builder.add(pendingEvent);
    }
}

void JstatParser::addRun(LogBuilder& builder, const Table& table, Duration interval,
                         bool hasSeveralStreams) const
{
    addEvents(builder, table, interval);
    Run& run = builder.getCurrentRun();
    const CounterTable& counters = table.counters;
    run.jvm.hasPermGen = counters.findColumn("PU") || counters.findColumn("P") || counters.findColumn("PGC");
    // With G1, whose S0C is 0, the maximum capacity of each generation equals the max heap size.
    const double maxYoungKibibytes = counters.getCell("NGCMX", 0);
    const double maxOldKibibytes = counters.getCell("OGCMX", 0);
    const bool hasSharedLimit = maxYoungKibibytes == maxOldKibibytes && !(counters.getCell("S0C", 0) > 0);
    run.jvm.maxHeap = kibibytes(1) * (hasSharedLimit ? maxOldKibibytes : maxYoungKibibytes + maxOldKibibytes);
    run.jvm.collector = detectCollector(counters, run.jvm.collector);
    run.counters = toCounterSeries(counters, run);
    run.isDuplicate = table.isDuplicate;
    if (hasSeveralStreams)
        run.streamName = table.streamName;
}

void JstatParser::finishInput(LogBuilder& builder, Duration sampleInterval)
{
    orderTables(builder);
    if (m_hasDroppedEarlyRows && !m_tables.empty())
        builder.addWarning("The jstat rows above the header exceed the limit of 8 MB, so some were skipped. "
                           "Export them oldest first.",
                           true);
    const bool hasGcLog = builder.hasPauses();
    if (hasGcLog && !m_tables.empty()) {
        builder.addWarning(
            "The input contains both a GC log and jstat output. Totals are computed from the GC log only, "
            "so that no collection is counted twice.",
            false);
    }
    // Tables of one JVM are adjacent in the input, so a small window suffices and bounds the comparisons.
    constexpr std::size_t comparisonWindowSize = 8;
    const bool hasSeveralStreams
        = std::ranges::adjacent_find(m_tables, std::not_equal_to(), &Table::streamName) != m_tables.end();
    for (std::size_t index = 0; index < m_tables.size(); ++index) {
        Table& table = m_tables[index];
        table.isDuplicate = hasGcLog;
        for (std::size_t laterIndex = index + 1;
             laterIndex < std::min(m_tables.size(), index + comparisonWindowSize); ++laterIndex) {
            const Table& later = m_tables[laterIndex];
            table.isDuplicate |= (later.streamName == table.streamName
                                  || later.positions[0].sourceIndex != table.positions[0].sourceIndex)
                && isSupersedingTable(later.counters, table.counters,
                                      later.positions[0].sourceIndex == table.positions[0].sourceIndex);
        }
        addRun(builder, table, sampleInterval, hasSeveralStreams);
    }
}

} // namespace gclens::jstat
