#pragma once

#include "core/io/byte_stream.h"
#include "jfr/recorded_event.h"
#include "jfr/sample_block.h"
#include "logparse/model/gc_log.h"

#include <stop_token>

namespace gclens::jfr {

/// The uncompressed bytes of a JFR file.
struct RecordingFile {
    std::string name;
    std::int64_t size = 0;
    StreamFactory open; ///< It is called at any offset, from any thread.
};

/// What one JVM process recorded, in any number of chunks and files. Immutable. All times are since the
/// epoch.
struct Recording {
    std::shared_ptr<const Symbols> symbols;
    std::vector<std::string> sourceNames;
    std::vector<ParseWarning> warnings;
    std::vector<TimeRange> coveredRanges; ///< Ascending, and never empty. Adjacent chunks are one range.
    Duration jvmStartTime; ///< The time of uptime 0. Unknown without jdk.JVMInformation.
    Count pid;
    int utcOffsetMinutes = 0;
    std::array<std::vector<SampleBlock>, sampleSourceCount> sampleBlocks; ///< No block is empty.
    /// Each is a thread's first ObjectAllocationSample, and evidently includes what the thread allocated
    /// before the recording.
    std::vector<Sample> inflatedSamples;
    Duration maxBlockedTime = 0s; ///< The longest event for which isBlockingWait() is true.
    std::vector<RecordedEvent> events; ///< By type, then by time.

    TimeRange getTimeRange() const { return {coveredRanges.front().from, coveredRanges.back().to}; }
    Duration computeCoveredDuration() const;
    const std::vector<SampleBlock>& getBlocks(SampleSource source) const
    {
        return sampleBlocks[std::to_underlying(source)];
    }
    /// Returns the events that start in `time`, of which an unknown bound does not restrict.
    std::span<const RecordedEvent> findEvents(EventType type, TimeRange time = {}) const;
    std::string_view getText(const RecordedEvent& event, std::string_view field) const
    {
        return symbols->getString(event.getText(field));
    }
};

using RecordingPtr = std::shared_ptr<const Recording>;

struct RecordingSet {
    std::vector<RecordingPtr> recordings; ///< By ascending start time. They share their symbols.
    std::vector<std::string> errors; ///< One message for each file that has no readable chunk.
};

bool isRecordingHeader(std::string_view header);

/// Reads the chunks of all `files` in parallel, and groups them by JVM. A chunk that occurs in several files
/// counts once. Throws InputError if a limit is exceeded, and Cancelled.
RecordingSet readRecordings(std::span<const RecordingFile> files, const std::stop_token& stop = {});

} // namespace gclens::jfr
