#include "jfr/reader/chunk_header.h"

#include "core/errors.h"
#include "core/io/sources.h"
#include "jfr/limits.h"

#include <fmt/core.h>

namespace gclens::jfr {
namespace {

constexpr std::string_view chunkMagic("FLR\0", 4);

std::string readRange(const RecordingFile& file, std::int64_t offset, std::int64_t maxSize)
{
    std::string bytes(static_cast<std::size_t>(std::min(maxSize, file.size - offset)), '\0');
    bytes.resize(readFully(*file.open(offset), bytes));
    return bytes;
}

/// Returns the offset of the first version 2 header in [from, to), or `to`.
std::int64_t findNextHeader(const RecordingFile& file, std::int64_t from, std::int64_t to,
                            const std::stop_token& stop)
{
    constexpr std::string_view signature("FLR\0\0\2\0", 7);
    for (std::int64_t blockSize = 256; from < to;
         from += blockSize, blockSize = std::min<std::int64_t>(2 * blockSize, 1 << 20)) {
        if (stop.stop_requested())
            throw Cancelled();
        const std::size_t offset = readRange(file, from, blockSize + std::ssize(signature)).find(signature);
        if (offset != std::string::npos)
            return std::min(to, from + static_cast<std::int64_t>(offset));
    }
    return to;
}

/// As findNextHeader(), but skips the copies of the header of `chunk` that JDK 14 and later write at each
/// flush.
std::int64_t findOtherChunk(const ChunkHeader& chunk, std::int64_t from, std::int64_t to,
                            const std::stop_token& stop)
{
    constexpr std::int64_t startTimeOffset = 32;
    const RecordingFile& file = *chunk.file;
    const std::string startTime = readRange(file, chunk.offset + startTimeOffset, 8);
    for (std::size_t count = 0; count < maxChunkCount; ++count, ++from) {
        from = findNextHeader(file, from, to, stop);
        if (from == to || from + chunkHeaderBytes > file.size)
            return to;
        if (readRange(file, from + startTimeOffset, 8) != startTime)
            return from;
    }
    return to;
}

/// Returns the header with its declared size. Throws CorruptInputError.
ChunkHeader readChunkHeader(const RecordingFile& file, std::int64_t offset, bool& isFinished)
{
    const std::string bytes = readRange(file, offset, chunkHeaderBytes);
    if (!bytes.starts_with(chunkMagic.substr(0, bytes.size())))
        throw CorruptInputError(fmt::format("no chunk starts at offset {}", offset));
    if (std::ssize(bytes) < chunkHeaderBytes)
        throw CorruptInputError(fmt::format("the chunk header at offset {} is truncated", offset));
    ByteReader reader(std::string_view(bytes).substr(chunkMagic.size()));
    const std::uint64_t majorVersion = reader.readBigEndian(2);
    const std::uint64_t minorVersion = reader.readBigEndian(2);
    if (majorVersion != 1 && majorVersion != 2)
        throw CorruptInputError(fmt::format("JFR format version {}.{}{} is not supported", majorVersion,
                                            minorVersion,
                                            majorVersion == 0 ? ", of Oracle JDK 7 and 8," : ""));
    const auto readInteger = [&] { return static_cast<std::int64_t>(reader.readBigEndian(8)); };
    ChunkHeader header{.file = &file, .offset = offset, .size = readInteger()};
    readInteger(); // The offset of the last checkpoint. The scan of the records finds all checkpoints.
    header.metadataOffset = readInteger();
    header.startNanoseconds = readInteger();
    header.durationNanoseconds = readInteger();
    header.startTicks = reader.readBigEndian(8);
    const std::int64_t ticksPerSecond = readInteger();
    isFinished = reader.readByte() == 0;
    // JDK 8 and 11 fill in the header only when they finish the chunk.
    if (header.size <= chunkHeaderBytes && header.metadataOffset == 0)
        throw CorruptInputError(fmt::format("the JVM had not yet flushed the chunk at offset {}", offset));
    const auto checkField
        = [offset](std::string_view name, std::int64_t value, std::int64_t min, std::int64_t max) {
              if (value < min || value > max)
                  throw CorruptInputError(
                      fmt::format("the chunk at offset {} has the invalid {} {}", offset, name, value));
          };
    checkField("size", header.size, chunkHeaderBytes, maxSizeBytes);
    checkField("start time", header.startNanoseconds, 0, std::int64_t{1} << 62);
    checkField("duration", header.durationNanoseconds, 0, std::int64_t{1} << 57);
    checkField("tick frequency", ticksPerSecond, 1000, 1'000'000'000'000);
    header.nanosecondsPerTick = 1e9 / static_cast<double>(ticksPerSecond);
    return header;
}

} // namespace

bool isRecordingHeader(std::string_view header)
{
    return header.starts_with(chunkMagic);
}

std::size_t readFully(ByteStream& stream, std::span<char> buffer)
{
    std::size_t filledSize = 0;
    while (const std::size_t size = filledSize < buffer.size() ? stream.read(buffer.subspan(filledSize)) : 0)
        filledSize += size;
    return filledSize;
}

void findChunks(const RecordingFile& file, std::vector<ChunkHeader>& chunks,
                std::vector<FileProblem>& problems, const std::stop_token& stop)
{
    for (std::int64_t offset = 0; offset < file.size;) {
        if (chunks.size() + problems.size() >= maxChunkCount)
            throw InputError(fmt::format("the chunk count exceeds the limit of {}", maxChunkCount));
        bool isFinished = true;
        ChunkHeader header;
        try {
            header = readChunkHeader(file, offset, isFinished);
        } catch (const CorruptInputError& error) {
            problems.push_back({&file, {formatReadError(file.name, error.what()), true}});
            offset = findNextHeader(file, offset + 1, file.size, stop);
            continue;
        }
        // Another file can follow a chunk that is truncated, or that has bytes after its last flush.
        const std::int64_t end = std::min(file.size, offset + header.size);
        const bool isFollowedByChunk = offset + header.size == file.size
            || (end < file.size && readRange(file, end, std::ssize(chunkMagic)) == chunkMagic);
        const std::int64_t nextOffset
            = isFollowedByChunk ? end : findOtherChunk(header, offset + 1, end, stop);
        if (nextOffset - offset < header.size) {
            problems.push_back({&file,
                                {formatReadError(file.name,
                                                 fmt::format("the chunk at offset {} has {} of its {} bytes",
                                                             offset, nextOffset - offset, header.size)),
                                 true}});
            header.size = nextOffset - offset;
            header.isTruncated = true;
        } else if (!isFinished) {
            problems.push_back(
                {&file,
                 {fmt::format("{} has a chunk that was still being written. It is read up to its "
                              "last flush, which the JVM does about once a second.",
                              file.name)}});
        }
        chunks.push_back(header);
        offset = isFinished || isFollowedByChunk ? nextOffset
                                                 : findOtherChunk(header, nextOffset, file.size, stop);
    }
}

} // namespace gclens::jfr
