#pragma once

#include "core/io/byte_stream.h"
#include "core/io/limits.h"

#include <algorithm>
#include <array>
#include <stop_token>
#include <vector>

namespace gclens {

/// The start of a block's text: `skipCount` non-NUL bytes after `streamOffset`.
struct TextOffset {
    std::int64_t streamOffset = 0;
    std::size_t skipCount = 0;
};

/// Complete lines of one source, with NULs removed.
struct TextBlock {
    /// Readable bytes after the text, for scanners that load several bytes at once.
    static constexpr std::size_t paddingBytes = 64;

    std::vector<char> buffer;
    std::size_t size = 0;
    TextOffset startOffset;
    bool followsLongLine = false; ///< A line longer than maxLineBytes was dropped before this block.

    std::span<char> getText() { return {buffer.data(), size}; }
};

/// Splits a stream into blocks at line boundaries.
class BlockReader {
public:
    /// `offset` is the position in the source at which `stream` starts.
    BlockReader(StreamPtr stream, std::int64_t offset, std::size_t blockSize, std::stop_token stop);

    /// Returns false at the end of the stream. Throws Cancelled.
    bool read(TextBlock& block);

    /// Returns the error that ended the stream early, or an empty string.
    const std::string& getReadError() const { return m_readError; }

private:
    void readChunk(TextBlock& block);
    void dropLongLine(TextBlock& block);
    TextOffset computeSuffixOffset(std::size_t suffixLength) const
    {
        // Unless NULs were removed from the chunk, the position is known without reading the chunk again.
        return m_chunkOffset + static_cast<std::int64_t>(m_chunkSize) == m_offset
            ? TextOffset{m_offset - static_cast<std::int64_t>(suffixLength), 0}
            : TextOffset{m_chunkOffset, m_chunkSize - suffixLength};
    }

    StreamPtr m_stream;
    std::size_t m_blockSize;
    std::stop_token m_stop;
    std::string m_partialLine; // The incomplete line at the end of the previous block.
    TextOffset m_partialLineOffset;
    std::int64_t m_offset;
    std::int64_t m_chunkOffset = 0; // The stream offset of the most recent read.
    std::size_t m_chunkSize = 0; // The size of the most recent read, excluding NULs.
    std::string m_readError;
    bool m_isAtEnd = false;
};

/// Returns the length of the complete lines in `text`. A trailing CR does not complete a line, because an LF
/// may follow.
std::size_t findCompleteLinesLength(std::string_view text);

/// Reads the next `count` non-NUL bytes. Returns fewer at the end of the stream or after a read error.
std::string readText(ByteStream& stream, std::size_t count);
/// The same, but reuses the buffer of `block`.
void readText(ByteStream& stream, std::size_t count, TextBlock& block);

/// The offsets of the CR and LF bytes in a part of a text.
class TerminatorOffsets {
public:
    static constexpr std::size_t maxTextBytes = 4096;

    /// Searches the first `maxTextBytes` of `text`. The result is valid until the next call.
    std::span<const std::uint16_t> findInText(std::string_view text);

private:
    std::array<std::uint16_t, maxTextBytes + 2> m_offsets; // findInText() writes two entries past the last.
};

/// Calls `callback` with each line, without its LF, CRLF or CR.
template <typename Callback>
void forEachLine(std::span<char> text, Callback callback)
{
    const std::string_view view(text.data(), text.size());
    TerminatorOffsets terminators; // NOLINT(*-member-init)
    std::size_t start = 0;
    for (std::size_t partStart = 0; partStart < view.size(); partStart += TerminatorOffsets::maxTextBytes) {
        for (const std::size_t offset : terminators.findInText(view.substr(partStart))) {
            const std::size_t end = partStart + offset;
            if (end < start)
                continue; // The LF of a CRLF.
            const std::size_t nextStart
                = end + (view[end] == '\r' && view.substr(end + 1).starts_with('\n') ? 2 : 1);
            callback(text.subspan(start, end - start));
            start = nextStart;
        }
    }
    if (start < view.size())
        callback(text.subspan(start));
}

} // namespace gclens
