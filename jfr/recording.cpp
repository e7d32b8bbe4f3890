#include "jfr/recording.h"

#include "core/errors.h"
#include "core/formatting.h"
#include "core/io/limits.h"
#include "core/io/sources.h"
#include "core/parallel.h"
#include "jfr/reader/chunk_reader.h"

#include <fmt/core.h>

#include <ranges>
#include <set>

namespace gclens::jfr {
namespace {

/// A Recording while its chunks are added.
struct PendingRecording {
    Recording recording;
    Duration reportedStartTime; ///< JVMInformation's, which is the end of the JVM's initialisation.
    Duration tickOrigin; ///< The time at which the tick counter of the last chunk was 0.
    std::map<std::uint64_t, Sample> firstAllocationSamples;
    std::set<std::string_view> copyNames; ///< Of all files that have one of its chunks.
};

auto getChunkKey(const ChunkHeader& header)
{
    return std::pair(header.startNanoseconds, header.startTicks);
}

/// Two dumps of one recording repeat its chunks, and an unfinished chunk is a prefix of the finished one.
std::vector<ChunkHeader> removeDuplicateChunks(std::vector<ChunkHeader> headers)
{
    std::ranges::stable_sort(headers, {}, [](const ChunkHeader& header) {
        return std::tuple(header.startNanoseconds, header.startTicks, -header.size);
    });
    const auto duplicates = std::ranges::unique(headers, {}, getChunkKey);
    headers.erase(duplicates.begin(), duplicates.end());
    return headers;
}

PendingRecording& selectRecording(std::vector<PendingRecording>& recordings, const ChunkHeader& header,
                                  const Chunk& chunk)
{
    const auto information
        = std::ranges::find(chunk.events, EventType::JvmInformation, &RecordedEvent::getType);
    const bool hasInformation = information != chunk.events.end();
    const double startMs = hasInformation ? information->getNumber("jvmStartTime") : unknownValue;
    const Duration startTime = startMs > 0 && startMs < 4e12
        ? Duration(std::chrono::milliseconds(std::llround(startMs)))
        : Duration();
    const Count pid = hasInformation ? Count::fromDouble(information->getNumber("pid")) : Count();
    const Duration tickOrigin(header.toEpochNanoseconds(0));
    const auto isSameJvm = [&](const PendingRecording& other) {
        if (startTime.hasValue() && other.reportedStartTime.hasValue())
            return startTime == other.reportedStartTime && pid.getCount() == other.recording.pid.getCount();
        return std::abs((tickOrigin - other.tickOrigin).toSeconds()) < 0.05
            && chunk.time.from + 1s > other.recording.getTimeRange().to;
    };
    auto pending = std::ranges::find_if(recordings, isSameJvm);
    if (pending == recordings.end()) {
        if (recordings.size() >= maxRunCount)
            throw InputError(fmt::format("the JVM count exceeds the limit of {}", maxRunCount));
        pending = recordings.emplace(pending);
    }
    pending->tickOrigin = tickOrigin;
    if (startTime.hasValue() && !pending->reportedStartTime.hasValue()) {
        pending->reportedStartTime = startTime;
        pending->recording.pid = pid;
        // HotSpot counts ticks from uptime 0, as in a GC log. async-profiler counts them from the host's
        // boot.
        const Duration initialisationTime = startTime - tickOrigin;
        pending->recording.jvmStartTime
            = initialisationTime > -10ms && initialisationTime < 1min ? tickOrigin : startTime;
    }
    return *pending;
}

void addChunk(PendingRecording& pending, const ChunkHeader& header, Chunk chunk)
{
    Recording& recording = pending.recording;
    if (!std::ranges::contains(recording.sourceNames, header.file->name))
        recording.sourceNames.push_back(header.file->name);
    if (std::vector<TimeRange>& ranges = recording.coveredRanges;
        ranges.empty() || chunk.time.from > ranges.back().to + 1s)
        ranges.push_back(chunk.time);
    else
        ranges.back().to = ranges.back().to.clampMin(chunk.time.to);
    recording.utcOffsetMinutes = chunk.utcOffsetMinutes;
    for (std::size_t index = 0; index < sampleSourceCount; ++index) {
        if (!chunk.sampleBlocks[index].batches.empty())
            recording.sampleBlocks[index].push_back(std::move(chunk.sampleBlocks[index]));
    }
    pending.firstAllocationSamples.merge(chunk.firstAllocationSamples);
    recording.events.append_range(chunk.events);
}

/// The weight of a sample is what its thread allocated since its previous sample, or else since it started.
std::vector<Sample> findInflatedSamples(const PendingRecording& pending)
{
    constexpr double minWeightRatio = 10;
    Totals others;
    for (const SampleBlock& block : pending.recording.getBlocks(SampleSource::Allocation)) {
        for (const Totals& totals : block.siteTotals)
            others.add(totals);
    }
    for (const auto& [threadKey, sample] : pending.firstAllocationSamples)
        others.add({-1, -sample.weight});
    std::vector<Sample> samples;
    for (const auto& [threadKey, sample] : pending.firstAllocationSamples) {
        if (sample.weight * static_cast<double>(others.sampleCount) > minWeightRatio * others.weight)
            samples.push_back(sample);
    }
    return samples;
}

RecordingPtr finishRecording(PendingRecording& pending, std::span<const FileProblem> problems)
{
    constexpr std::size_t maxWarningCount = 20;
    Recording& recording = pending.recording;
    std::ranges::stable_sort(recording.events, {}, [](const RecordedEvent& event) {
        return std::pair(event.getType(), event.time.getCount());
    });
    recording.inflatedSamples = findInflatedSamples(pending);
    for (const RecordedEvent& event : recording.events) {
        if (event.isBlockingWait())
            recording.maxBlockedTime = recording.maxBlockedTime.clampMin(event.duration);
    }
    for (const auto& [file, warning] : problems) {
        if (recording.warnings.size() < maxWarningCount
            && std::ranges::contains(recording.sourceNames, file->name))
            recording.warnings.push_back(warning);
    }
    for (const std::string_view name : pending.copyNames) {
        if (!std::ranges::contains(recording.sourceNames, name))
            recording.sourceNames.emplace_back(name);
    }
    Bytes lostSize;
    for (const RecordedEvent& event : recording.findEvents(EventType::DataLoss))
        addIfPresent(lostSize, event.getSize("amount"));
    if (lostSize > Bytes(0))
        recording.warnings.push_back(
            {fmt::format("The JVM dropped {} of events from {}, so counts and totals are lower bounds.",
                         formatBytes(lostSize), recording.sourceNames.front()),
             true});
    return std::make_shared<const Recording>(std::move(recording));
}

} // namespace

Duration Recording::computeCoveredDuration() const
{
    Duration duration = 0s;
    for (const TimeRange& range : coveredRanges)
        duration += range.getLength();
    return duration;
}

std::span<const RecordedEvent> Recording::findEvents(EventType type, TimeRange time) const
{
    const auto ofType = std::ranges::equal_range(events, type, {}, &RecordedEvent::getType);
    const auto first = std::ranges::partition_point(
        ofType, [&](const RecordedEvent& event) { return event.time < time.from; });
    return {first, std::partition_point(first, ofType.end(), [&](const RecordedEvent& event) {
                return !(event.time >= time.to);
            })};
}

RecordingSet readRecordings(std::span<const RecordingFile> files, const std::stop_token& stop)
try {
    std::vector<ChunkHeader> allHeaders;
    std::vector<FileProblem> problems;
    for (const RecordingFile& file : files)
        findChunks(file, allHeaders, problems, stop);
    const std::vector<ChunkHeader> headers = removeDuplicateChunks(allHeaders);
    std::ranges::stable_sort(allHeaders, {}, getChunkKey);

    const auto symbols = std::make_shared<Symbols>();
    std::atomic<std::size_t> eventCount = 0;
    std::vector<std::optional<Chunk>> chunks(headers.size());
    std::vector<std::string> chunkErrors(headers.size());
    parallelFor(headers.size(), headers.size() > 1, [&](std::size_t index) {
        try {
            chunks[index] = readChunk(headers[index], *symbols, eventCount, stop);
        } catch (const CorruptInputError& error) {
            chunkErrors[index] = error.what();
        }
    });

    std::vector<PendingRecording> recordings;
    std::vector<bool> isFileUsed(files.size());
    for (std::size_t index = 0; index < headers.size(); ++index) {
        const ChunkHeader& header = headers[index];
        if (chunks[index]) {
            isFileUsed[static_cast<std::size_t>(header.file - files.data())] = true;
            PendingRecording& pending = selectRecording(recordings, header, *chunks[index]);
            addChunk(pending, header, *std::exchange(chunks[index], std::nullopt));
            for (const ChunkHeader& copy :
                 std::ranges::equal_range(allHeaders, getChunkKey(header), {}, getChunkKey))
                pending.copyNames.insert(copy.file->name);
        } else {
            const std::string cause
                = fmt::format("the chunk at offset {} is unreadable: {}", header.offset, chunkErrors[index]);
            problems.push_back({header.file, {formatReadError(header.file->name, cause), true}});
        }
    }
    RecordingSet result;
    for (PendingRecording& pending : recordings) {
        pending.recording.symbols = symbols;
        result.recordings.push_back(finishRecording(pending, problems));
    }
    // The last problem of a file is the most specific one. A file without any has only duplicate chunks.
    for (const FileProblem& problem : std::views::reverse(problems)) {
        if (auto isUsed = isFileUsed[static_cast<std::size_t>(problem.file - files.data())];
            !isUsed && problem.warning.hasDataLoss) {
            result.errors.push_back(problem.warning.message);
            isUsed = true;
        }
    }
    return result;
} catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}.", files.front().name, error.what()));
} catch (const CorruptInputError& error) {
    throw InputError(formatReadError(files.front().name, error.what()));
}

} // namespace gclens::jfr
