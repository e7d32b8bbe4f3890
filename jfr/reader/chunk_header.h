#pragma once

#include "jfr/recording.h"

namespace gclens::jfr {

constexpr std::int64_t chunkHeaderBytes = 68;

struct ChunkHeader {
    const RecordingFile* file = nullptr;
    std::int64_t offset = 0;
    std::int64_t size = 0; ///< Of the bytes that the file has.
    std::int64_t metadataOffset = 0; ///< Relative to the chunk.
    std::int64_t startNanoseconds = 0; ///< Since the epoch.
    std::int64_t durationNanoseconds = 0;
    std::uint64_t startTicks = 0;
    double nanosecondsPerTick = 1;
    bool isTruncated = false;

    /// The result is clamped to three years, so that no sum of times overflows.
    std::int64_t toNanoseconds(std::int64_t ticks) const
    {
        return static_cast<std::int64_t>(
            std::clamp(static_cast<double>(ticks) * nanosecondsPerTick, -1e17, 1e17));
    }
    std::int64_t toEpochNanoseconds(std::uint64_t ticks) const
    {
        return startNanoseconds + toNanoseconds(static_cast<std::int64_t>(ticks - startTicks));
    }
};

/// A part of a file that could not be read, or that may be incomplete.
struct FileProblem {
    const RecordingFile* file = nullptr;
    ParseWarning warning;
};

/// Appends the chunks of `file` to `chunks`. Throws InputError and Cancelled.
void findChunks(const RecordingFile& file, std::vector<ChunkHeader>& chunks,
                std::vector<FileProblem>& problems, const std::stop_token& stop);

/// Reads until `buffer` is full or the stream ends, and returns the size that was read.
std::size_t readFully(ByteStream& stream, std::span<char> buffer);

} // namespace gclens::jfr
