#pragma once

#include "jfr/reader/symbol_resolver.h"
#include "jfr/sample_block.h"

#include <map>

namespace gclens::jfr {

/// Collects samples by their keys, which cannot be resolved until the whole chunk is read.
class SampleBlockBuilder {
public:
    /// The keys of the stack, the class and the thread, or the types of their pools.
    using SiteKey = DenseIndex<3>::Key;
    using SiteTypes = std::array<const Type*, 3>;

    void setSiteTypes(const SiteTypes& types) { m_siteTypes = types; }

    /// A `weight` that is negative, or exceeds 2^56, counts as 0.
    void addSample(std::int64_t timeMs, const SiteKey& key, std::uint64_t weight)
    {
        m_pendingSamples[m_pendingCount++] = {key, timeMs, weight >> 56U == 0 ? weight : 0};
        if (m_pendingCount == m_pendingSamples.size())
            flushPendingSamples();
    }

    /// Stores the earliest sample of each thread in `firstSamples`, by thread key. Throws CorruptInputError.
    SampleBlock finishBlock(const ConstantPools& pools, SymbolResolver& resolver,
                            std::map<std::uint64_t, Sample>& firstSamples);

private:
    struct FirstSample {
        std::int64_t timeMs = 0;
        std::size_t siteIndex = 0;
        double weight = 0;
    };

    struct PendingSample {
        SiteKey key{};
        std::int64_t timeMs = 0;
        std::uint64_t weight = 0;
    };

    static constexpr std::size_t maxPendingCount = 128;

    void flushPendingSamples();
    void addSite(const PendingSample& sample);

    /// Sites are looked up for many samples in one loop, so that the cache misses overlap.
    std::array<PendingSample, maxPendingCount> m_pendingSamples;
    std::size_t m_pendingCount = 0;
    SiteTypes m_siteTypes{};
    DenseIndex<3> m_siteKeys;
    SampleBlock m_block;

    std::map<std::uint64_t, FirstSample> m_firstSamples;
};

} // namespace gclens::jfr
