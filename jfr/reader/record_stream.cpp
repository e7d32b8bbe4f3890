#include "jfr/reader/record_stream.h"

#include "core/errors.h"
#include "jfr/limits.h"

#include <fmt/core.h>

namespace gclens::jfr {

RecordStream::RecordStream(const ChunkHeader& header, std::int64_t offset, std::stop_token stop)
    : m_header(header)
    , m_stop(std::move(stop))
    , m_stream(header.file->open(header.offset + offset))
    , m_unreadSize(std::max<std::int64_t>(0, header.size - offset))
{
}

/// Returns false unless the size and the type id of another record are in the buffer.
bool RecordStream::prepareLastRecords()
{
    if (m_unreadSize > 0)
        fillBuffer(0);
    const auto isLastByteOfVarint = [](char byte) { return (byte & 0x80) == 0; };
    return m_header.isTruncated ? std::ranges::count_if(m_bytes, isLastByteOfVarint) >= 2 : !m_bytes.empty();
}

bool RecordStream::loadRecord(std::uint64_t size, std::size_t headerSize)
{
    const bool exceedsChunk = size > m_bytes.size() + static_cast<std::uint64_t>(m_unreadSize);
    // The JVM writes the size of a checkpoint last, so it can be 0 in a file that was cut off.
    if (m_header.isTruncated && (exceedsChunk || size < headerSize))
        return false;
    if (exceedsChunk || size < headerSize || size > maxRetainedBytes)
        throw CorruptInputError(fmt::format("the record at offset {} has the invalid size {}",
                                            m_header.offset + getOffset(), size));
    fillBuffer(size);
    return true;
}

void RecordStream::fillBuffer(std::size_t minSize)
{
    constexpr std::size_t blockBytes = std::size_t{128} << 10;
    if (m_stop.stop_requested())
        throw Cancelled();
    const std::size_t keptSize = m_bytes.size();
    const std::size_t size = std::min(std::max(minSize, keptSize + blockBytes),
                                      keptSize + static_cast<std::size_t>(m_unreadSize));
    if (keptSize > 0)
        std::memmove(m_buffer.data(), m_bytes.data(), keptSize);
    m_buffer.resize(std::max(size, m_buffer.size()));
    if (readFully(*m_stream, std::span(m_buffer).subspan(keptSize, size - keptSize)) < size - keptSize)
        throw CorruptInputError("the file was truncated after it was opened");
    m_unreadSize -= static_cast<std::int64_t>(size - keptSize);
    m_bytes = {m_buffer.data(), size};
}

} // namespace gclens::jfr
