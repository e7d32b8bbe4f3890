#include "core/io/block_reader.h"

#include "core/char_search.h"
#include "core/errors.h"

#include <algorithm>
#include <utility>

namespace gclens {
namespace {

std::string_view toStringView(const TextBlock& block)
{
    return {block.buffer.data(), block.size};
}

void reserveBuffer(TextBlock& block, std::size_t size)
{
    block.buffer.resize(std::max(block.buffer.size(), size + TextBlock::paddingBytes));
}

/// Removes NUL bytes in place and returns the new size. logrotate's copytruncate leaves a sparse-file hole of
/// NULs with the length of the previous log.
std::size_t removeNuls(std::span<char> text)
{
    const std::string_view view(text.data(), text.size());
    if (!view.contains('\0'))
        return text.size();
    if (view.starts_with(view.substr(1)))
        return 0; // All bytes are NUL. This check is many times faster than std::ranges::remove.
    return text.size() - std::ranges::remove(text, '\0').size();
}

} // namespace

std::size_t findCompleteLinesLength(std::string_view text)
{
    if (text.ends_with('\r'))
        text.remove_suffix(1);
    const auto isLineTerminator = [](char c) { return c == '\n' || c == '\r'; };
    return static_cast<std::size_t>(text.rend()
                                    - std::ranges::find_if(text.rbegin(), text.rend(), isLineTerminator));
}

// A memchr() call for each line costs a mispredicted branch, because the lines differ in length.
std::span<const std::uint16_t> TerminatorOffsets::findInText(std::string_view text)
{
    constexpr std::size_t maskBits = 64;
    const auto isTerminator = [](auto c) { return (c == '\n') | (c == '\r'); };
    text = text.substr(0, maxTextBytes);
    std::size_t count = 0;
    std::size_t start = 0;
    for (; start + maskBits <= text.size(); start += maskBits) {
        std::uint64_t mask = 0;
        for (std::size_t index = 0; index < maskBits; index += sizeof(CharVector))
            mask |= std::uint64_t{toBitMask(isTerminator(loadCharVector(&text[start + index])))} << index;
        do {
            for (int step = 0; step < 2; ++step) {
                constexpr std::uint64_t lastBit = std::uint64_t{1} << (maskBits - 1);
                m_offsets[count] = static_cast<std::uint16_t>(start + std::countr_zero(mask | lastBit));
                count += mask != 0 ? 1 : 0;
                mask &= mask - 1;
            }
        } while (mask != 0);
    }
    for (; start < text.size(); ++start) {
        if (isTerminator(text[start]) != 0)
            m_offsets[count++] = static_cast<std::uint16_t>(start);
    }
    return std::span(m_offsets).first(count);
}

void readText(ByteStream& stream, std::size_t count, TextBlock& block)
{
    constexpr std::size_t minReadBytes = 4096; // Avoids very small reads within a long run of NULs.
    reserveBuffer(block, count + minReadBytes);
    const std::span<char> text = std::span(block.buffer).first(count + minReadBytes);
    std::size_t filledBytes = 0;
    try {
        while (const std::size_t size = filledBytes < count ? stream.read(text.subspan(filledBytes)) : 0)
            filledBytes += removeNuls(text.subspan(filledBytes, size));
    } catch (const CorruptInputError&) {
        count = std::min(filledBytes, count);
    }
    block.size = std::min(filledBytes, count);
}

std::string readText(ByteStream& stream, std::size_t count)
{
    TextBlock block;
    readText(stream, count, block);
    return std::string(toStringView(block));
}

BlockReader::BlockReader(StreamPtr stream, std::int64_t offset, std::size_t blockSize, std::stop_token stop)
    : m_stream(std::move(stream))
    , m_blockSize(blockSize)
    , m_stop(std::move(stop))
    , m_offset(offset)
{
}

bool BlockReader::read(TextBlock& block)
{
    reserveBuffer(block, m_partialLine.size());
    block.size = m_partialLine.copy(block.buffer.data(), m_partialLine.size());
    block.startOffset = m_partialLineOffset;
    block.followsLongLine = false;
    std::size_t completeLength = 0;
    while (!m_isAtEnd && completeLength == 0) {
        // Searching all of a long line after each small chunk would take quadratic time. The last byte may be
        // a CR.
        const std::size_t searchOffset = std::max<std::size_t>(block.size, 1) - 1;
        readChunk(block);
        completeLength = findCompleteLinesLength(toStringView(block).substr(searchOffset));
        completeLength += completeLength > 0 ? searchOffset : 0;
        if (completeLength == 0 && block.size > maxLineBytes + 1) {
            if (block.followsLongLine)
                break; // The next block handles this second overlong line.
            dropLongLine(block);
            completeLength = findCompleteLinesLength(toStringView(block));
        }
    }
    if (m_isAtEnd)
        completeLength = block.size;
    m_partialLine = toStringView(block).substr(completeLength);
    m_partialLineOffset = completeLength > 0 ? computeSuffixOffset(m_partialLine.size()) : block.startOffset;
    block.size = completeLength;
    return block.size > 0 || block.followsLongLine;
}

void BlockReader::readChunk(TextBlock& block)
{
    if (m_stop.stop_requested())
        throw Cancelled();
    reserveBuffer(block, block.size + m_blockSize);
    const std::span<char> freeSpace = std::span(block.buffer).subspan(block.size, m_blockSize);
    std::size_t size = 0;
    try {
        size = m_stream->read(freeSpace);
    } catch (const CorruptInputError& error) {
        m_readError = error.what();
    }
    m_isAtEnd = size == 0;
    m_chunkOffset = std::exchange(m_offset, m_offset + static_cast<std::int64_t>(size));
    m_chunkSize = removeNuls(freeSpace.first(size));
    if (block.size == 0)
        block.startOffset = computeSuffixOffset(m_chunkSize);
    block.size += m_chunkSize;
}

void BlockReader::dropLongLine(TextBlock& block)
{
    block.followsLongLine = true;
    while (!m_isAtEnd) {
        const std::string_view text = toStringView(block);
        const std::size_t end = std::min(text.find('\n'), text.find('\r'));
        if (end != std::string_view::npos && text.substr(end) != "\r") {
            const std::string_view rest = text.substr(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
            std::ranges::copy(rest, block.buffer.begin());
            block.size = rest.size();
            block.startOffset = computeSuffixOffset(rest.size());
            return;
        }
        block.size = text.ends_with('\r') ? 1 : 0;
        block.buffer.front() = '\r';
        readChunk(block);
    }
    block.size = 0;
}

} // namespace gclens
