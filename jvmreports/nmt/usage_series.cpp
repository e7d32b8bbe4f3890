#include "jvmreports/nmt/usage_series.h"

#include "core/errors.h"
#include "core/process_id.h"
#include "logparse/model/source_path.h"

#include <fmt/core.h>

#include <cstring>
#include <set>

namespace gclens::nmt {
namespace {

constexpr std::size_t maxJvmCount = 1000;

/// A directory or a shell pattern lists "nmt-10.txt" before "nmt-2.txt".
void sortNumberedFiles(std::vector<Snapshot>& snapshots)
{
    if (std::ranges::is_sorted(snapshots, {}, &Snapshot::sourceName))
        std::ranges::stable_sort(snapshots, [](const Snapshot& a, const Snapshot& b) {
            return strverscmp(a.sourceName.c_str(), b.sourceName.c_str()) < 0;
        });
}

bool isSameJvm(const Snapshot& a, const Snapshot& b)
{
    if (a.pid.hasValue() && b.pid.hasValue() && a.pid != b.pid)
        return false;
    // Replicas have the same pid and flags, and the output has no time.
    if (isContainerPid(a.pid) && getSourceDirectory(a.sourceName) != getSourceDirectory(b.sourceName))
        return false;
    // The size of the reserved heap never changes.
    const Category* heapA = a.findCategory(heapCategoryName);
    const Category* heapB = b.findCategory(heapCategoryName);
    return !heapA || !heapB
        || std::abs((heapA->usage.reserved - heapB->usage.reserved).toDouble())
        <= (a.unit + b.unit).toDouble();
}

Snapshot computeBaseline(Snapshot diff)
{
    diff.total.committed = diff.total.committed - diff.total.committedChange;
    for (Category& category : diff.categories)
        category.usage.committed = category.usage.committed - category.usage.committedChange;
    return diff;
}

/// Nothing tells when a baseline was taken, so diffs and summaries cannot be put in one order.
void selectSnapshots(std::vector<Snapshot>& snapshots, UsageSeries& series)
{
    const auto summaryCount = std::ranges::count(snapshots, false, &Snapshot::isDiff);
    series.startsAtBaseline = snapshots.back().isDiff || (summaryCount == 1 && snapshots.size() > 1);
    if (std::erase_if(snapshots,
                      [&](const Snapshot& snapshot) { return snapshot.isDiff != series.startsAtBaseline; })
        > 0)
        series.warnings.emplace_back(
            series.startsAtBaseline ? "The input has both diffs and summaries. Only the diffs are used."
                                    : "The input has both summaries and diffs. Only the summaries are used.");
    if (series.startsAtBaseline)
        snapshots.insert(snapshots.begin(), computeBaseline(snapshots.back()));
}

CategorySeries collectCategory(const std::string& name, std::span<const Snapshot> snapshots)
{
    CategorySeries series{name, {}, {}};
    for (const Snapshot& snapshot : snapshots) {
        const Category* category = snapshot.findCategory(name);
        const Bytes omittedSize = !category && snapshot.isComplete() ? Bytes(0) : Bytes();
        series.reserved = category ? category->usage.reserved : omittedSize;
        series.committed.push_back(category ? category->usage.committed : omittedSize);
        if (category)
            series.evidence = {snapshot.sourceName, {0, category->lineNumber}};
    }
    return series;
}

UsageSeries buildSeries(std::vector<Snapshot> snapshots)
{
    UsageSeries series;
    for (const Snapshot& snapshot : snapshots) {
        if (series.sourceNames.empty() || series.sourceNames.back() != snapshot.sourceName)
            series.sourceNames.push_back(snapshot.sourceName);
    }
    const bool hasFilePerSnapshot = series.sourceNames.size() == snapshots.size();
    selectSnapshots(snapshots, series);
    const Snapshot& last = snapshots.back();
    series.pid = last.pid;
    series.threadCount = last.threadCount;
    series.classCount = last.classCount;
    series.total = {"Total", last.total.reserved, {}, {last.sourceName, {0, last.lineNumber}}};
    std::set<std::string> names;
    for (const Snapshot& snapshot : snapshots) {
        const bool isBaseline = series.startsAtBaseline && series.labels.empty();
        series.labels.push_back(
            isBaseline ? "baseline"
                : hasFilePerSnapshot
                ? stripLogExtensions(getSourceFileName(snapshot.sourceName))
                : std::to_string(series.labels.size() + (series.startsAtBaseline ? 0 : 1)));
        series.total.committed.push_back(snapshot.total.committed);
        for (const Category& category : snapshot.categories)
            names.insert(category.name);
        if (!isBaseline && !snapshot.isComplete() && std::exchange(series.isComplete, false))
            series.warnings.push_back(fmt::format(
                "The categories after {}:{} do not add up to the total, so that output is incomplete.",
                getSourceFileName(snapshot.sourceName), snapshot.lineNumber));
    }
    if (names.size() > maxCategoryCount)
        throw InputError(fmt::format("{}: the count of NMT categories exceeds the limit of {}.",
                                     last.sourceName, maxCategoryCount));
    for (const std::string& name : names)
        series.categories.push_back(collectCategory(name, snapshots));
    std::ranges::stable_sort(series.categories, std::greater(), [](const CategorySeries& category) {
        return std::pair(category.getGrowth().valueOr(Bytes(0)).getCount(),
                         category.getCommitted().getCount());
    });

    const CategorySeries heap = collectCategory(std::string(heapCategoryName), snapshots);
    series.nonHeap = {"Outside the heap", series.total.reserved - heap.reserved, {}, series.total.evidence};
    for (std::size_t index = 0; index < snapshots.size(); ++index)
        series.nonHeap.committed.push_back(
            (series.total.committed[index] - heap.committed[index]).clampMin(Bytes(0)));
    return series;
}

} // namespace

const CategorySeries* UsageSeries::findCategory(std::string_view name) const
{
    const auto category = std::ranges::find(categories, name, &CategorySeries::name);
    return category == categories.end() ? nullptr : &*category;
}

Bytes UsageSeries::getOverstatedStackSize() const
{
    // A thread rarely touches more than this part of its stack.
    constexpr double usedStackRatio = 0.15;
    const CategorySeries* threads = findCategory("Thread");
    return threads && threads->getCommitted() >= threads->reserved * 0.98
        ? threads->getCommitted() * (1 - usedStackRatio)
        : Bytes(0);
}

Bytes UsageSeries::computePeakFixedSize() const
{
    const CategorySeries* gc = findCategory("GC");
    Bytes peak;
    for (std::size_t index = 0; index < nonHeap.committed.size(); ++index) {
        const Bytes size
            = nonHeap.committed[index] - (gc ? gc->committed[index].valueOr(Bytes(0)) : Bytes(0));
        peak = peak.valueOr(size).clampMin(size);
    }
    return (peak - getOverstatedStackSize()).clampMin(Bytes(0));
}

std::vector<UsageSeries> buildUsageSeries(std::vector<Snapshot> snapshots)
{
    sortNumberedFiles(snapshots);
    std::vector<std::vector<Snapshot>> jvms;
    for (Snapshot& snapshot : snapshots) {
        const auto jvm = std::ranges::find_if(jvms, [&](const std::vector<Snapshot>& candidate) {
            return isSameJvm(candidate.back(), snapshot);
        });
        if (jvm == jvms.end() && jvms.size() == maxJvmCount)
            throw InputError(fmt::format("{}: the count of JVMs in the NMT output exceeds the limit of {}.",
                                         snapshot.sourceName, maxJvmCount));
        (jvm == jvms.end() ? jvms.emplace_back() : *jvm).push_back(std::move(snapshot));
    }
    std::vector<UsageSeries> result;
    for (std::vector<Snapshot>& jvm : jvms) {
        result.push_back(buildSeries(std::move(jvm)));
        if (jvms.size() > 1 && result.size() == 1)
            result.back().warnings.push_back(
                fmt::format("The NMT output is from {} JVMs, by their process "
                            "ids, heap sizes or directories. Each is analysed separately.",
                            jvms.size()));
    }
    return result;
}

} // namespace gclens::nmt
