#pragma once

#include "core/range.h"
#include "jfr/reader/byte_reader.h"
#include "jfr/symbols.h"

namespace gclens::jfr {

/// The events that a profile is built from. Two sources of one profile must never be added.
enum class SampleSource : std::uint8_t {
    Execution, ///< Each sample weighs 1.
    CpuTime, ///< JDK 25's CPUTimeSample. Each sample weighs 1.
    Tlab, ///< Allocations in a new TLAB and outside of one, in bytes.
    Allocation, ///< ObjectAllocationSample, in bytes.
    LockWait, ///< In nanoseconds.
};

constexpr std::size_t sampleSourceCount = static_cast<std::size_t>(SampleSource::LockWait) + 1;

/// A double is exact up to 9 PB, and cannot overflow.
struct Totals {
    std::int64_t sampleCount = 0;
    double weight = 0;

    void add(const Totals& other)
    {
        sampleCount += other.sampleCount;
        weight += other.weight;
    }
};

/// What the samples of one stack, class and thread have in common.
struct Site {
    StackId stack = StackId::None;
    StringId className = StringId::None; ///< Of the allocated object, or of the lock.
    StringId thread = StringId::None;
};

/// The samples of one source in one chunk, in about five bytes each. Times are since the epoch, and truncated
/// to milliseconds.
struct SampleBlock {
    /// Samples of one millisecond that are adjacent in `encodedSamples`. A thread writes its events in
    /// batches, so sorting these orders the samples without moving them.
    struct Batch {
        std::int64_t timeMs = 0;
        std::uint32_t offset = 0;
        std::uint32_t sampleCount = 0;

        Duration getTime() const { return std::chrono::milliseconds(timeMs); }
    };

    std::vector<Site> sites;
    std::vector<Totals> siteTotals; ///< Of the whole block, by site index.
    std::vector<Batch> batches; ///< By ascending time.
    std::string encodedSamples; ///< Two varints each: the site index and the weight.

    /// Returns the batches in `time`, of which an unknown bound does not restrict.
    std::span<const Batch> findBatches(TimeRange time) const
    {
        const auto first = std::ranges::partition_point(
            batches, [&](const Batch& batch) { return batch.getTime() < time.from; });
        return {first, std::partition_point(first, batches.end(), [&](const Batch& batch) {
                    return !(batch.getTime() >= time.to);
                })};
    }

    /// Calls `visitor` with the site index and the weight of each sample in `batch`.
    template <typename Visitor>
    void forEachSample(const Batch& batch, Visitor visitor) const
    {
        ByteReader reader(std::string_view(encodedSamples).substr(batch.offset));
        for (std::uint32_t index = 0; index < batch.sampleCount; ++index) {
            const std::size_t siteIndex = reader.readVarint();
            visitor(siteIndex, static_cast<double>(static_cast<std::int64_t>(reader.readVarint())));
        }
    }
};

/// One sample with its time since the epoch.
struct Sample {
    Duration time;
    Site site;
    double weight = 0;
};

} // namespace gclens::jfr
