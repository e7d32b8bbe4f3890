#include "jfr/reader/chunk_reader.h"

#include "core/errors.h"
#include "jfr/limits.h"
#include "jfr/reader/record_stream.h"
#include "jfr/reader/sample_layout.h"

#include <fmt/core.h>

namespace gclens::jfr {
namespace {

constexpr std::uint64_t metadataTypeId = 0;
constexpr std::uint64_t checkpointTypeId = 1;

/// The JVM writes the metadata again when it changes, so a truncated chunk can have an earlier version.
std::int64_t findLastMetadataOffset(const ChunkHeader& header, const std::stop_token& stop)
{
    std::int64_t lastOffset = 0;
    RecordStream stream(header, chunkHeaderBytes, stop);
    RecordStream::Record record;
    for (std::int64_t offset = stream.getOffset(); stream.readRecord(record); offset = stream.getOffset())
        lastOffset = record.typeId == metadataTypeId ? offset : lastOffset;
    if (lastOffset == 0)
        throw CorruptInputError("it ends before its metadata");
    return lastOffset;
}

Metadata readMetadata(const ChunkHeader& header, const std::stop_token& stop)
{
    const std::int64_t offset
        = header.isTruncated ? findLastMetadataOffset(header, stop) : header.metadataOffset;
    if (offset >= chunkHeaderBytes && offset < header.size) {
        RecordStream stream(header, offset, stop);
        if (RecordStream::Record record; stream.readRecord(record) && record.typeId == metadataTypeId) {
            if (record.size > maxMetadataBytes)
                throw CorruptInputError(
                    fmt::format("its metadata exceeds the limit of {} MB", maxMetadataBytes >> 20U));
            return Metadata(ByteReader(record.bytes.substr(0, record.size)));
        }
    }
    throw CorruptInputError(fmt::format("it has no metadata at its offset {}", offset));
}

/// Threads also park on conditions, latches and queues, which is idle time and not contention.
bool isLockClass(std::string_view className)
{
    return className.starts_with("java.util.concurrent.locks.Reentrant")
        || className.starts_with("java.util.concurrent.locks.StampedLock");
}

class ChunkReader {
public:
    ChunkReader(const ChunkHeader& header, Symbols& symbols, const std::stop_token& stop)
        : m_header(header)
        , m_symbols(symbols)
        , m_stop(stop)
        , m_metadata(readMetadata(header, stop))
    {
        for (const Type& type : m_metadata.getTypes()) {
            const TypeHandler& handler
                = m_handlers.emplace_back(SampleLayout::findLayout(type), findEventDefinition(type.name));
            if (handler.layout)
                getBuilder(handler.layout->getSource()).setSiteTypes(handler.layout->getSiteTypes());
        }
    }

    Chunk readContent(std::atomic<std::size_t>& totalEventCount)
    {
        scanRecords();
        ConstantPools pools(m_metadata, m_retainedBytes.size());
        for (const RetainedRecord& record : m_retainedRecords) {
            if (!record.type)
                pools.addCheckpoint(ByteReader(getBytes(record)));
        }
        SymbolResolver resolver(pools, m_symbols);
        Chunk chunk{.utcOffsetMinutes = m_metadata.getUtcOffsetMinutes()};
        for (const RetainedRecord& record : m_retainedRecords) {
            if (record.type && addEvent(chunk, record, pools, resolver)
                && ++totalEventCount > maxRecordedEventCount)
                throw InputError(fmt::format("the count of events other than samples exceeds the limit of {}",
                                             maxRecordedEventCount));
        }
        for (std::size_t index = 0; index < sampleSourceCount; ++index) {
            std::map<std::uint64_t, Sample> firstSamples;
            chunk.sampleBlocks[index] = m_builders[index].finishBlock(pools, resolver, firstSamples);
            if (index == std::to_underlying(SampleSource::Allocation))
                chunk.firstAllocationSamples = std::move(firstSamples);
        }
        chunk.time = {Duration(m_header.startNanoseconds), findEndTime(chunk)};
        return chunk;
    }

private:
    struct TypeHandler {
        std::optional<SampleLayout> layout;
        const EventDefinition* definition = nullptr;
    };

    /// A checkpoint, which has no type, or an event that can be decoded only with the constant pools.
    struct RetainedRecord {
        const Type* type = nullptr;
        std::uint32_t offset = 0;
        std::uint32_t size = 0;
    };

    SampleBlockBuilder& getBuilder(SampleSource source) { return m_builders[std::to_underlying(source)]; }

    std::string_view getBytes(const RetainedRecord& record) const
    {
        return std::string_view(m_retainedBytes).substr(record.offset, record.size);
    }

    [[gnu::noinline]] void scanRecords()
    {
        // Growing would copy the constant pools. Pages that stay unused cost no memory.
        m_retainedBytes.reserve(
            static_cast<std::size_t>(std::min<std::int64_t>(m_header.size / 2, 16 << 20)));
        RecordStream stream(m_header, chunkHeaderBytes, m_stop);
        std::uint64_t typeId = metadataTypeId;
        const Type* type = nullptr;
        const TypeHandler* handler = nullptr;
        for (RecordStream::Record record; stream.readRecord(record);) {
            if (record.typeId != typeId) {
                typeId = record.typeId;
                type = typeId > checkpointTypeId ? m_metadata.findType(typeId) : nullptr;
                handler = type ? &m_handlers[type->index] : nullptr;
            }
            if (handler && handler->layout && !handler->definition)
                handler->layout->addSample(record.bytes, record.size, m_header,
                                           getBuilder(handler->layout->getSource()));
            else if (handler ? handler->definition != nullptr : typeId == checkpointTypeId)
                retainRecord(type, record.bytes.substr(0, record.size));
        }
    }

    [[gnu::noinline]] void retainRecord(const Type* type, std::string_view bytes)
    {
        if (m_retainedBytes.size() + bytes.size() + m_retainedRecords.size() * sizeof(RetainedRecord)
            > maxRetainedBytes)
            throw CorruptInputError(fmt::format("its constant pools and events exceed the limit of {} MB",
                                                maxRetainedBytes >> 20U));
        m_retainedRecords.push_back({type, static_cast<std::uint32_t>(m_retainedBytes.size()),
                                     static_cast<std::uint32_t>(bytes.size())});
        m_retainedBytes += bytes;
    }

    bool enablesLockEvents(const Value& setting) const
    {
        const Type* type
            = m_metadata.findType(static_cast<std::uint64_t>(setting.getField("id").toInteger().value_or(0)));
        return type && type->name == "jdk.JavaMonitorEnter" && setting.getField("name").toText() == "enabled"
            && setting.getField("value").toText() == "true";
    }

    /// Returns false if the event is not kept.
    bool addEvent(Chunk& chunk, const RetainedRecord& record, const ConstantPools& pools,
                  SymbolResolver& resolver)
    {
        const auto& [layout, definition] = m_handlers[record.type->index];
        const Value value(pools, *record.type, getBytes(record));
        const bool isFlag = definition->type == EventType::Flag || definition->type == EventType::BooleanFlag;
        if ((isFlag && value.getField("origin").toText() == "Default")
            || (definition->type == EventType::LockEventsEnabled && !enablesLockEvents(value))
            || (definition->name == "jdk.ThreadPark"
                && !isLockClass(formatClassName(value.getField("parkedClass.name").toText()))))
            return false;
        if (layout)
            layout->addSample(getBytes(record), record.size, m_header, getBuilder(layout->getSource()));

        const auto startTicks = static_cast<std::uint64_t>(
            value.getField("startTime").toInteger().value_or(static_cast<std::int64_t>(m_header.startTicks)));
        RecordedEvent event{
            definition, Duration(m_header.toEpochNanoseconds(startTicks)),
            Duration(m_header.toNanoseconds(value.getField("duration").toInteger().value_or(0)))
                .clampMin(0s)};
        if (event.duration < definition->minDuration)
            return false;
        event.thread = resolver.resolveText(value.getField("eventThread"));
        event.stack = resolver.resolveStack(value.getField("stackTrace"));
        for (std::size_t index = 0; index < event.numbers.size() && !definition->numberFields[index].empty();
             ++index)
            event.numbers[index] = value.getField(definition->numberFields[index]).toNumber();
        for (std::size_t index = 0; index < event.texts.size() && !definition->textFields[index].empty();
             ++index)
            event.texts[index] = resolver.resolveText(value.getField(definition->textFields[index]));
        chunk.events.push_back(event);
        return true;
    }

    /// The header of a truncated chunk includes the time of its lost events.
    Duration findEndTime(const Chunk& chunk) const
    {
        Duration endTime(m_header.startNanoseconds
                         + (m_header.isTruncated ? 0 : m_header.durationNanoseconds));
        for (const RecordedEvent& event : chunk.events)
            endTime = endTime.clampMin(event.getEndTime());
        for (const SampleBlock& block : chunk.sampleBlocks) {
            if (!block.batches.empty())
                endTime = endTime.clampMin(block.batches.back().getTime() + 1ms);
        }
        return endTime;
    }

    const ChunkHeader& m_header;
    Symbols& m_symbols;
    const std::stop_token& m_stop;
    Metadata m_metadata;
    std::vector<TypeHandler> m_handlers; ///< By Type::index.
    std::array<SampleBlockBuilder, sampleSourceCount> m_builders;
    std::vector<RetainedRecord> m_retainedRecords;
    std::string m_retainedBytes;
};

} // namespace

Chunk readChunk(const ChunkHeader& header, Symbols& symbols, std::atomic<std::size_t>& totalEventCount,
                const std::stop_token& stop)
{
    return ChunkReader(header, symbols, stop).readContent(totalEventCount);
}

} // namespace gclens::jfr
