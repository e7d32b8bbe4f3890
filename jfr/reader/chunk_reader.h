#pragma once

#include "jfr/reader/chunk_header.h"

#include <atomic>
#include <map>

namespace gclens::jfr {

/// The content of one chunk, with its keys resolved.
struct Chunk {
    TimeRange time;
    int utcOffsetMinutes = 0;
    std::array<SampleBlock, sampleSourceCount> sampleBlocks;
    /// By thread key, which stays the same in all chunks of a JVM.
    std::map<std::uint64_t, Sample> firstAllocationSamples;
    std::vector<RecordedEvent> events;
};

/// Adds the number of its events to `totalEventCount`. Throws CorruptInputError, InputError if a limit of the
/// whole recording is exceeded, and Cancelled.
Chunk readChunk(const ChunkHeader& header, Symbols& symbols, std::atomic<std::size_t>& totalEventCount,
                const std::stop_token& stop);

} // namespace gclens::jfr
