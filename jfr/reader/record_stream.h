#pragma once

#include "jfr/reader/chunk_header.h"

namespace gclens::jfr {

/// Reads the records of a chunk through a small buffer, so that memory does not grow with the chunk.
class RecordStream {
public:
    struct Record {
        std::uint64_t typeId = 0;
        std::size_t size = 0; ///< Of its fields.
        /// Starts with the fields and extends past them, which keeps ByteReader on its fast path. Valid until
        /// the next read.
        std::string_view bytes;
    };

    /// `offset` is relative to the chunk.
    RecordStream(const ChunkHeader& header, std::int64_t offset, std::stop_token stop);

    /// The offset of the next record, relative to the chunk.
    std::int64_t getOffset() const { return m_header.size - m_unreadSize - std::ssize(m_bytes); }

    /// Returns false at the end of the chunk, or at the incomplete record that ends a truncated chunk. Throws
    /// CorruptInputError and Cancelled.
    [[gnu::always_inline]] bool readRecord(Record& record)
    {
        if (m_bytes.size() < 2 * ByteReader::maxVarintBytes && !prepareLastRecords()) [[unlikely]]
            return false;
        ByteReader reader(m_bytes);
        const std::uint64_t size = reader.readVarint();
        record.typeId = reader.readVarint();
        const std::size_t headerSize = m_bytes.size() - reader.getRemainingSize();
        if ((size < headerSize || size > m_bytes.size()) && !loadRecord(size, headerSize)) [[unlikely]]
            return false;
        record.size = size - headerSize;
        record.bytes = {m_bytes.data() + headerSize, m_bytes.size() - headerSize};
        m_bytes.remove_prefix(size);
        return true;
    }

private:
    bool prepareLastRecords();
    bool loadRecord(std::uint64_t size, std::size_t headerSize);
    void fillBuffer(std::size_t minSize);

    const ChunkHeader& m_header;
    std::stop_token m_stop;
    StreamPtr m_stream;
    std::int64_t m_unreadSize;
    std::string m_buffer;
    std::string_view m_bytes; ///< The unconsumed part of `m_buffer`.
};

} // namespace gclens::jfr
