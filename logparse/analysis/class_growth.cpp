#include "logparse/analysis/class_growth.h"

#include "core/formatting.h"
#include "core/java_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace gclens {
namespace {

using SamplesByClassName = std::map<std::string_view, ClassChange::Sample>;

// Sums entries with equal names: two class loaders can each define a class with the same name.
SamplesByClassName groupByClassName(const ClassHistogram& histogram)
{
    SamplesByClassName samples;
    for (const ClassHistogram::Entry& entry : histogram.entries) {
        ClassChange::Sample& sum = samples[entry.name];
        addIfPresent(sum.instanceCount, Count(entry.instanceCount));
        addIfPresent(sum.size, entry.size);
    }
    return samples;
}

ClassChange makeClassChange(std::string name, std::vector<ClassChange::Sample> samples)
{
    ClassChange change{.name = std::move(name),
                       .instanceCount = samples.back().instanceCount.getCount(),
                       .size = samples.back().size};
    if (samples.size() > 1) {
        change.growth = samples.back().size - samples.front().size;
        change.instanceGrowth = samples.back().instanceCount - samples.front().instanceCount;
        change.isStrictlyIncreasing = true;
    }
    for (std::size_t index = 1; index < samples.size(); ++index)
        change.isStrictlyIncreasing &= samples[index].size > samples[index - 1].size;
    change.samples = std::move(samples);
    return change;
}

/// Arrays and JDK classes hold the data of a leak, but do not identify its owner.
bool isApplicationClass(std::string_view name)
{
    return !name.ends_with("[]") && !name.starts_with('<') && !isJdkName(name);
}

/// `candidate` must have grown in every histogram, and by enough to own the growth of `largest`.
bool hasGrownInStep(const ClassChange& candidate, const ClassChange& largest)
{
    constexpr int minInstanceGrowth = 10;
    constexpr double minGrowthRatio
        = 0.01; // One leaked object rarely owns more than 100 others of one class.
    return candidate.isStrictlyIncreasing && candidate.instanceGrowth >= minInstanceGrowth
        && (candidate.growth / largest.growth >= minGrowthRatio
            || (largest.instanceGrowth > 0
                && candidate.instanceGrowth / largest.instanceGrowth >= minGrowthRatio));
}

} // namespace

std::vector<ClassChange> computeClassChanges(const std::vector<ClassHistogram>& histograms)
{
    std::vector<SamplesByClassName> tables;
    std::ranges::transform(histograms, std::back_inserter(tables), groupByClassName);
    if (tables.empty())
        return {};
    std::vector<ClassChange> changes;
    for (const auto& entry : tables.back()) {
        std::vector<ClassChange::Sample> samples(tables.size());
        for (std::size_t index = 0; index < tables.size(); ++index) {
            if (const auto found = tables[index].find(entry.first); found != tables[index].end())
                samples[index] = found->second;
            else if (histograms[index].isComplete)
                samples[index] = {0, Bytes(0)};
        }
        changes.push_back(makeClassChange(std::string(entry.first), std::move(samples)));
    }
    std::ranges::stable_sort(changes, std::greater(), [](const ClassChange& change) {
        return std::pair(change.growth.valueOr(Bytes(0)).getCount(), change.size.getCount());
    });
    return changes;
}

ClassChange sumClassChanges(std::string name, std::span<const ClassChange* const> changes)
{
    std::vector<ClassChange::Sample> sums(changes.front()->samples.size(), {0, Bytes(0)});
    for (const ClassChange* change : changes) {
        for (std::size_t index = 0; index < sums.size(); ++index) {
            sums[index].instanceCount += change->samples[index].instanceCount;
            sums[index].size += change->samples[index].size;
        }
    }
    return makeClassChange(std::move(name), std::move(sums));
}

std::string formatClassGrowthHeadline(const std::vector<ClassChange>& changes)
{
    if (changes.empty() || !(changes.front().growth > Bytes(0)))
        return {};
    const ClassChange& largest = changes.front();
    const std::string growthText = fmt::format(
        "has the largest growth between the histograms: {}{}.", formatBytes(largest.growth),
        largest.isStrictlyIncreasing && largest.samples.size() > 2 ? ", with an increase in every histogram"
                                                                   : "");
    const auto owner = std::ranges::find_if(changes, [&](const ClassChange& change) {
        return isApplicationClass(change.name) && hasGrownInStep(change, largest);
    });
    if (isApplicationClass(largest.name) || owner == changes.end())
        return fmt::format("{} {}", largest.name, growthText);
    return fmt::format("{} grew by {}, in step with {}, which {}", owner->name,
                       formatCount(owner->instanceGrowth, "instance"), largest.name, growthText);
}

} // namespace gclens
