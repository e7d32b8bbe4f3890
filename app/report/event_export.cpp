#include "app/report/event_export.h"

#include "core/formatting.h"
#include "core/parallel.h"
#include "logparse/analysis/allocation.h"

#include <QByteArray>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace gclens {
namespace {

std::string escapeJsonString(std::string_view text)
{
    return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

/// The file names and pooled strings of a log, escaped in advance instead of for each row.
struct EscapedStrings {
    EscapedStrings(const GcLog& log, EventFormat format)
    {
        const auto escapeString = format == EventFormat::Csv ? escapeCsvField : escapeJsonString;
        for (const SourceInfo& source : log.sources)
            fileNames.push_back(escapeString(source.name));
        for (std::size_t stringId = 0; stringId < log.stringPool.size(); ++stringId)
            pooledStrings.push_back(escapeString(log.stringPool.getString(static_cast<StringId>(stringId))));
    }

    std::vector<std::string> fileNames;
    std::vector<std::string> pooledStrings;
};

/// Formats rows as CSV or JSON into a buffer. Numbers are formatted from integers, so they are exact.
class RowWriter {
public:
    RowWriter(const EscapedStrings& escapedStrings, EventFormat format)
        : m_escapedStrings(&escapedStrings)
        , m_isJson(format != EventFormat::Csv)
    {
    }

    bool isJson() const { return m_isJson; }

    void flushTo(Output& output)
    {
        output.write({m_buffer.data(), m_buffer.size()});
        m_buffer.clear();
    }

    RowWriter& writeKey(std::string_view name)
    {
        if (m_isJson) {
            writeRaw(m_isRowStarted ? ",\"" : "{\"");
            writeRaw(name);
            writeRaw("\":");
        } else if (m_isRowStarted) {
            m_buffer.push_back(',');
        }
        m_isRowStarted = true;
        return *this;
    }

    void endRow(bool needsComma = false)
    {
        if (m_isJson)
            writeRaw(needsComma ? "}," : "}");
        m_buffer.push_back('\n');
        m_isRowStarted = false;
    }

    void writeRaw(std::string_view text) { m_buffer.append(text); }
    void writeNull() { writeRaw(m_isJson ? "null" : ""); }

    void writeValue(std::int64_t number)
    {
        const fmt::format_int digits(number);
        writeRaw({digits.data(), digits.size()});
    }

    void writeValue(Count count) { count.hasValue() ? writeValue(count.getCount()) : writeNull(); }
    void writeValue(Bytes size) { size.hasValue() ? writeValue(size.getCount()) : writeNull(); }

    void writeValue(Duration duration)
    {
        constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;
        if (!duration.hasValue())
            return writeNull();
        writeRaw(duration < 0s ? "-" : "");
        const std::int64_t nanoseconds = std::abs(duration.getCount());
        writeValue(nanoseconds / nanosecondsPerSecond);
        if (nanoseconds % nanosecondsPerSecond == 0)
            return;
        const fmt::format_int paddedFraction(nanosecondsPerSecond + nanoseconds % nanosecondsPerSecond);
        const std::string_view fractionDigits(paddedFraction.data() + 1, paddedFraction.size() - 1);
        m_buffer.push_back('.');
        writeRaw(fractionDigits.substr(0, fractionDigits.find_last_not_of('0') + 1));
    }

    void writeValue(WallTime time) { time.hasValue() ? writeLiteral(formatIsoDateTime(time)) : writeNull(); }
    void writeValue(StringId stringId)
    {
        stringId == StringId::None
            ? writeNull()
            : writeRaw(m_escapedStrings->pooledStrings[static_cast<std::size_t>(stringId)]);
    }
    void writeFileName(SourceLocation location)
    {
        writeRaw(m_escapedStrings->fileNames[location.sourceIndex]);
    }

    /// Writes `text` without escaping, so it must not come from the log.
    void writeLiteral(std::string_view text)
    {
        writeRaw(m_isJson ? "\"" : "");
        writeRaw(text);
        writeRaw(m_isJson ? "\"" : "");
    }

    template <typename Items, typename ItemWriter>
    void writeList(const Items& items, ItemWriter writeItem)
    {
        writeRaw(m_isJson ? "[" : "");
        for (const auto& item : items) {
            if (&item != items.data())
                m_buffer.push_back(m_isJson ? ',' : ' ');
            writeItem(item);
        }
        writeRaw(m_isJson ? "]" : "");
    }

private:
    const EscapedStrings* m_escapedStrings;
    bool m_isJson;
    bool m_isRowStarted = false;
    fmt::memory_buffer m_buffer;
};

/// Defines the columns of both formats. Calls `visitor(name, writeCell)` for each column, in order.
template <typename Visitor>
void forEachColumn(const GcLog& log, EventIndex row, RowWriter& writer, Visitor visitor)
{
    static constexpr std::string_view sizeColumns[][3] = {
        {"heap_before_bytes", "heap_after_bytes", "heap_committed_bytes"},
        {"young_before_bytes", "young_after_bytes", "young_committed_bytes"},
        {"old_before_bytes", "old_after_bytes", "old_committed_bytes"},
        {"metaspace_before_bytes", "metaspace_after_bytes", "metaspace_committed_bytes"},
    };
    const EventTable& events = log.events;
    const auto visitValueColumn
        = [&](std::string_view name, auto value) { visitor(name, [&] { writer.writeValue(value); }); };
    const Markers markers = events.getMarkers(row);
    const CpuTimes cpu = events.getCpuTimes(row);

    visitValueColumn("run", &log.findRun(row) - log.runs.data() + 1);
    visitor("file", [&] { writer.writeFileName(events.getLocation(row)); });
    const std::uint32_t lineNumber = events.getLocation(row).lineNumber;
    visitValueColumn("line", lineNumber > 0 ? Count(lineNumber) : Count());
    visitValueColumn("start_s", log.getUptime(row));
    visitValueColumn("time", log.getDate(row));
    visitor("kind", [&] { writer.writeLiteral(toString(events.getKind(row))); });
    visitor("is_pause", [&] { writer.writeRaw(isPause(events.getKind(row)) ? "true" : "false"); });
    visitValueColumn("cause", events.getCauseId(row));
    visitValueColumn("duration_s", events.getDuration(row));
    visitor("markers", [&] {
        writer.writeList(markers.getNames(), [&](std::string_view name) { writer.writeLiteral(name); });
    });
    visitValueColumn("old_free_bytes",
                     markers.contains(Marker::OldGenFull) ? log.computeOldGenFreeBefore(row) : Bytes());
    visitValueColumn("user_s", cpu.user);
    visitValueColumn("sys_s", cpu.sys);
    visitValueColumn("real_s", cpu.real);
    for (const MemoryPool pool : eventMemoryPools) {
        const OccupancyChange occupancy = events.getOccupancy(row, pool);
        const auto& columnNames = sizeColumns[static_cast<std::size_t>(pool)];
        visitValueColumn(columnNames[0], occupancy.usedBefore);
        visitValueColumn(columnNames[1], occupancy.usedAfter);
        visitValueColumn(columnNames[2], occupancy.committed);
    }
    visitValueColumn("name", events.getNameId(row));
    visitValueColumn("promoted_bytes", computePromotedBytes(log, row));
    visitValueColumn("humongous_before_bytes", events.getHumongousOccupancy(row).usedBefore);
    visitValueColumn("humongous_after_bytes", events.getHumongousOccupancy(row).usedAfter);
    visitValueColumn("time_to_safepoint_s", events.getTimeToSafepoint(row));
    const std::optional<Tenuring> tenuring = events.getTenuring(row);
    visitor("tenuring_threshold",
            [&] { tenuring ? writer.writeValue(std::int64_t{tenuring->threshold}) : writer.writeNull(); });
    visitValueColumn("gc_id", events.getGcId(row));
}

void writePhasesAndAges(const EventTable& events, EventIndex row, RowWriter& writer)
{
    writer.writeKey("phases").writeList(events.getPhases(row), [&](const Phase& phase) {
        writer.writeRaw("{\"name\":");
        writer.writeValue(phase.name);
        writer.writeKey("duration_s").writeValue(phase.duration);
        writer.writeRaw("}");
    });
    writer.writeKey("ages").writeList(events.getAgeTable(row), [&](const AgeTableEntry& entry) {
        writer.writeRaw("{\"age\":");
        writer.writeValue(std::int64_t{entry.age});
        writer.writeKey("bytes").writeValue(entry.size);
        writer.writeRaw("}");
    });
}

void writeCsvHeader(RowWriter& writer)
{
    GcLog placeholderLog;
    placeholderLog.events.append({});
    placeholderLog.runs.emplace_back().segments.front().rows.to = 1;
    forEachColumn(placeholderLog, 0, writer,
                  [&](std::string_view name, auto) { writer.writeKey(name).writeRaw(name); });
    writer.endRow();
}

void writeRow(const GcLog& log, EventIndex row, bool needsComma, RowWriter& writer)
{
    forEachColumn(log, row, writer, [&](std::string_view name, auto writeCell) {
        writer.writeKey(name);
        writeCell();
    });
    if (writer.isJson())
        writePhasesAndAges(log.events, row, writer);
    writer.endRow(needsComma);
}

} // namespace

std::string escapeCsvField(std::string_view text)
{
    std::string field = escapeCsvFormula(sanitizeText(text));
    if (field.find_first_of(",;\"\n") == std::string::npos)
        return field;
    std::string quoted = "\"";
    for (const char c : field)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

std::optional<EventFormat> detectEventFormat(const std::string& path)
{
    constexpr auto unsupportedExtensions = std::to_array<std::string_view>(
        {".bz2", ".gz", ".htm", ".html", ".ods", ".parquet", ".pdf", ".png", ".svg", ".tsv", ".xls", ".xlsx",
         ".xml", ".xz", ".yaml", ".yml", ".zip", ".zst"});
    const std::string extension
        = QByteArray::fromStdString(std::filesystem::path(path).extension().string()).toLower().toStdString();
    if (extension == ".json")
        return EventFormat::JsonArray;
    if (extension == ".jsonl" || extension == ".ndjson")
        return EventFormat::JsonLines;
    return std::ranges::contains(unsupportedExtensions, extension) ? std::nullopt
                                                                   : std::optional(EventFormat::Csv);
}

void writeEvents(const GcLog& log, const EventList& rows, EventFormat format, Output& output)
{
    // Double buffering: task 0 writes the previous round's batches while the other tasks format the next.
    constexpr std::size_t batchRowCount = 2048;
    constexpr std::size_t batchCount = 8;
    const EscapedStrings escapedStrings(log, format);
    std::vector<RowWriter> formattedBatches;
    std::vector<RowWriter> pendingBatches;
    for (std::size_t batch = 0; batch < batchCount; ++batch) {
        formattedBatches.emplace_back(escapedStrings, format);
        pendingBatches.emplace_back(escapedStrings, format);
    }
    const auto flushFormattedBatches = [&] {
        for (RowWriter& batch : formattedBatches)
            batch.flushTo(output);
    };
    if (format == EventFormat::Csv)
        writeCsvHeader(formattedBatches.front());
    const bool isArray = format == EventFormat::JsonArray;
    if (isArray)
        output.write("[\n");
    for (std::size_t roundStartIndex = 0; roundStartIndex < rows.size();
         roundStartIndex += batchCount * batchRowCount) {
        parallelFor(1 + batchCount, rows.size() >= minParallelEventCount, [&](std::size_t taskIndex) {
            if (taskIndex == 0)
                return flushFormattedBatches();
            const std::size_t batchStartIndex = roundStartIndex + (taskIndex - 1) * batchRowCount;
            for (std::size_t index = batchStartIndex;
                 index < std::min(batchStartIndex + batchRowCount, rows.size()); ++index)
                writeRow(log, rows[index], isArray && index + 1 < rows.size(), pendingBatches[taskIndex - 1]);
        });
        formattedBatches.swap(pendingBatches);
    }
    flushFormattedBatches();
    if (isArray)
        output.write("]\n");
}

} // namespace gclens
