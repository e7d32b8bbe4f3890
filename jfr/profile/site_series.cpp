#include "jfr/profile/site_series.h"

#include "jfr/diagnosis/code_sites.h"

#include <map>

namespace gclens::jfr {
namespace {

/// Fills `methods`, and returns the index in it of each stack, or its size.
std::vector<std::uint8_t> selectTopMethods(const Profile& profile, std::size_t maxCount,
                                           std::vector<std::string_view>& methods)
{
    const Symbols& symbols = *profile.symbols;
    const auto findMethod = [&](StackId stack) {
        const Frame* frame = findSiteFrame(symbols, stack);
        return frame ? frame->method : StringId::None;
    };
    std::map<StringId, double> weights;
    for (const auto& [stack, totals] : profile.stacks)
        weights[findMethod(stack)] += totals.weight;
    weights.erase(StringId::None);
    std::vector<std::pair<StringId, double>> ranking(weights.begin(), weights.end());
    std::ranges::sort(ranking, {}, [&](const auto& entry) {
        return std::pair(-entry.second, symbols.getString(entry.first));
    });
    ranking.resize(std::min(ranking.size(), maxCount));
    for (const auto& [method, weight] : ranking)
        methods.push_back(symbols.getString(method));
    std::vector<std::uint8_t> indexes(symbols.getStackCount(), static_cast<std::uint8_t>(ranking.size()));
    for (const StackTotals& stack : profile.stacks)
        indexes[std::to_underlying(stack.stack)] = static_cast<std::uint8_t>(
            std::ranges::find(ranking, findMethod(stack.stack), &std::pair<StringId, double>::first)
            - ranking.begin());
    return indexes;
}

} // namespace

SiteSeries computeSiteSeries(std::span<const RecordingPtr> recordings, ProfileKind kind,
                             std::size_t maxMethodCount)
{
    // With fewer samples in a window, the series would show the sampling and not the program.
    constexpr double minSamplesPerWindow = 25;
    RecordingSlices slices;
    double totalSeconds = 0;
    for (const RecordingPtr& recording : recordings) {
        slices.push_back({recording});
        totalSeconds += recording->computeCoveredDuration().toSeconds();
    }
    const Profile profile = computeProfile(slices, {.kind = kind, .excludesInflatedSamples = true});
    SiteSeries series;
    const std::vector<std::uint8_t> methodIndexes = selectTopMethods(profile, maxMethodCount, series.methods);
    const double windowsPerSecond
        = std::clamp(static_cast<double>(profile.totals.sampleCount) / minSamplesPerWindow, 30.0, 1000.0)
        / std::max(totalSeconds, 0.1);
    for (const RecordingPtr& recording : recordings) {
        const SampleSource source = selectSampleSource(*recording, kind);
        for (const TimeRange& range : recording->coveredRanges) {
            const auto windowCount
                = static_cast<std::size_t>(range.getLength().toSeconds() * windowsPerSecond) + 1;
            SiteSeries::Segment& segment = series.segments.emplace_back(
                recording.get(), range.from,
                (range.getLength() * (1 / static_cast<double>(windowCount))).clampMin(1ms),
                std::vector(series.methods.size() + 1, std::vector<double>(windowCount)));
            const double scale = 1 / segment.windowLength.toSeconds();
            const auto findWindow = [&](Duration time) {
                return std::min(
                    windowCount - 1,
                    static_cast<std::size_t>((time - range.from).clampMin(0s) / segment.windowLength));
            };
            const auto addWeight = [&](const Site& site, std::size_t window, double weight) {
                segment.rates[methodIndexes[std::to_underlying(site.stack)]][window] += weight * scale;
            };
            // The times of samples are truncated to milliseconds.
            const TimeRange time{range.from - 1ms, range.to};
            for (const SampleBlock& block : recording->getBlocks(source)) {
                for (const SampleBlock::Batch& batch : block.findBatches(time)) {
                    const std::size_t window = findWindow(batch.getTime());
                    block.forEachSample(batch, [&](std::size_t siteIndex, double weight) {
                        addWeight(block.sites[siteIndex], window, weight);
                    });
                }
            }
            for (const Sample& sample : recording->inflatedSamples) {
                if (source == SampleSource::Allocation && sample.time >= time.from && sample.time < time.to)
                    addWeight(sample.site, findWindow(sample.time), -sample.weight);
            }
        }
    }
    return series;
}

} // namespace gclens::jfr
