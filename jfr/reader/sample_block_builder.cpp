#include "jfr/reader/sample_block_builder.h"

#include "core/errors.h"
#include "jfr/limits.h"

#include <fmt/core.h>

namespace gclens::jfr {
namespace {

/// It has at least two bytes, which avoids a branch that would be mispredicted for site indexes.
char* writePaddedVarint(char* position, std::uint64_t value)
{
    do {
        *position++ = static_cast<char>(value | 0x80U);
        value >>= 7U;
    } while (value >= 0x80);
    *position++ = static_cast<char>(value);
    return position;
}

} // namespace

void SampleBlockBuilder::addSite(const PendingSample& sample)
{
    // A thread's first sample is the first of its site, so the other samples need no comparison.
    const FirstSample candidate{sample.timeMs, m_block.siteTotals.size(), static_cast<double>(sample.weight)};
    FirstSample& firstSample = m_firstSamples.try_emplace(sample.key[2], candidate).first->second;
    if (sample.timeMs < firstSample.timeMs)
        firstSample = candidate;
    m_block.siteTotals.emplace_back();
}

void SampleBlockBuilder::flushPendingSamples()
{
    const std::span<const PendingSample> samples(m_pendingSamples.data(), std::exchange(m_pendingCount, 0));
    std::array<std::uint32_t, maxPendingCount> siteIndexes;
    const bool hasPredictions = m_siteKeys.size() > 0;
    for (std::size_t index = 0; hasPredictions && index < samples.size(); ++index) {
        siteIndexes[index] = m_siteKeys.predictIndex(samples[index].key);
        __builtin_prefetch(&m_block.siteTotals[siteIndexes[index]]);
    }
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (hasPredictions && m_siteKeys.hasKeyAt(siteIndexes[index], samples[index].key)) [[likely]]
            continue;
        const auto [siteIndex, isNew] = m_siteKeys.insertKey(samples[index].key);
        siteIndexes[index] = siteIndex;
        if (isNew) [[unlikely]]
            addSite(samples[index]);
    }
    std::array<char, maxPendingCount * 2 * ByteReader::maxVarintBytes> bytes;
    char* position = bytes.data();
    const std::size_t startOffset = m_block.encodedSamples.size();
    if (startOffset > maxRetainedBytes)
        throw CorruptInputError(
            fmt::format("its samples exceed the limit of {} MB", maxRetainedBytes >> 20U));
    Totals* const siteTotals = m_block.siteTotals.data();
    for (std::size_t index = 0; index < samples.size();) {
        const std::int64_t timeMs = samples[index].timeMs;
        if (m_block.batches.empty() || m_block.batches.back().timeMs != timeMs)
            m_block.batches.push_back(
                {timeMs,
                 static_cast<std::uint32_t>(startOffset + static_cast<std::size_t>(position - bytes.data())),
                 0});
        const std::size_t firstIndex = index;
        for (; index < samples.size() && samples[index].timeMs == timeMs; ++index) {
            const std::uint64_t weight = samples[index].weight;
            siteTotals[siteIndexes[index]].add({1, static_cast<double>(static_cast<std::int64_t>(weight))});
            position = writePaddedVarint(writePaddedVarint(position, siteIndexes[index]), weight);
        }
        m_block.batches.back().sampleCount += static_cast<std::uint32_t>(index - firstIndex);
    }
    m_block.encodedSamples.append(bytes.data(), position);
}

SampleBlock SampleBlockBuilder::finishBlock(const ConstantPools& pools, SymbolResolver& resolver,
                                            std::map<std::uint64_t, Sample>& firstSamples)
{
    flushPendingSamples();
    m_block.sites.reserve(m_siteKeys.size());
    for (std::size_t index = 0; index < m_siteKeys.size(); ++index) {
        const auto findConstant = [&](std::size_t part) {
            return pools.findConstant(m_siteTypes[part], m_siteKeys.getKey(index)[part]);
        };
        m_block.sites.push_back({resolver.resolveStack(findConstant(0)),
                                 resolver.resolveText(findConstant(1)),
                                 resolver.resolveText(findConstant(2))});
    }
    for (const auto& [threadKey, sample] : m_firstSamples)
        firstSamples[threadKey]
            = {std::chrono::milliseconds(sample.timeMs), m_block.sites[sample.siteIndex], sample.weight};
    std::ranges::sort(m_block.batches, {}, &SampleBlock::Batch::timeMs);

    m_block.encodedSamples.shrink_to_fit();
    m_block.batches.shrink_to_fit();
    m_block.siteTotals.shrink_to_fit();
    return std::move(m_block);
}

} // namespace gclens::jfr
