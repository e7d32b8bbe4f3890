#include "jvmreports/threads/trends.h"

#include <fmt/format.h>

#include <array>
#include <map>
#include <unordered_map>

namespace gclens::threads {
namespace {

bool canUseCpu(const Thread& thread)
{
    const Activity activity = classifyActivity(thread);
    // An event loop that spins is in its selector, like one that is idle.
    return activity != Activity::Internal
        && (activity == Activity::Running || thread.state == ThreadState::Runnable);
}

ThreadHistory::Sample selectRunningSample(const ThreadHistory& history)
{
    constexpr std::size_t maxSampleCount = 10; // Older dumps say little about the current load.
    std::map<std::string_view, int> countsByMethod;
    ThreadHistory::Sample bestSample = history.samples.back();
    int bestCount = 0;
    for (const auto& sample :
         std::span(history.samples).last(std::min(maxSampleCount, history.samples.size()))) {
        if (!canUseCpu(*sample.thread))
            continue;
        if (const int count = ++countsByMethod[findApplicationFrame(*sample.thread->stack)->method];
            count >= bestCount) {
            bestCount = count;
            bestSample = sample;
        }
    }
    return bestSample;
}

CpuUsage computeTopUsage(const TopSample& topSample, std::span<const ThreadHistory> histories)
{
    // The newest thread with a native id has it now.
    std::unordered_map<std::int64_t, std::size_t> indexesById;
    for (std::size_t index = 0; index < histories.size(); ++index) {
        for (const ThreadHistory::Sample& sample : histories[index].samples)
            indexesById[sample.thread->nativeId.getCount()] = index;
    }
    CpuUsage usage{.threads = {}, .isFromTop = true};
    for (const TopSample::Row& row : topSample.rows) {
        if (const auto entry = indexesById.find(row.nativeId); entry != indexesById.end())
            usage.threads.push_back({entry->second, row.cpuPercent});
    }
    return usage;
}

std::optional<CpuUsage> computeDumpUsage(std::span<const ThreadDumpPtr> dumps,
                                         std::span<const ThreadHistory> histories)
{
    constexpr Duration minInterval = 200ms; // `elapsed` has a resolution of 10 ms.
    std::vector<std::size_t> indexes; // The later dump, then the earlier.
    for (std::size_t index = dumps.size(); index-- > 0 && indexes.size() < 2;) {
        const auto hasCpuTime = [](const Thread& thread) { return thread.cpuTime.hasValue(); };
        if (std::ranges::any_of(dumps[index]->threads, hasCpuTime)
            && (indexes.empty() || !(computeInterval(*dumps[index], *dumps[indexes[0]]) < minInterval)))
            indexes.push_back(index);
    }
    if (indexes.size() < 2)
        return std::nullopt;
    CpuUsage usage{.threads = {}, .interval = computeInterval(*dumps[indexes[1]], *dumps[indexes[0]])};
    bool hasRate = false;
    for (std::size_t index = 0; index < histories.size(); ++index) {
        const Thread* later = histories[index].findThread(indexes[0]);
        const Thread* earlier = histories[index].findThread(indexes[1]);
        double ratio = unknownValue;
        if (later && earlier)
            ratio = (later->cpuTime - earlier->cpuTime)
                / (later->elapsedTime - earlier->elapsedTime).valueOr(usage.interval);
        // DestroyJavaVM is a new Java thread on the native thread of main, and inherits its CPU time.
        else if (later && later->elapsedTime <= usage.interval && later->name != "DestroyJavaVM")
            ratio = later->cpuTime / usage.interval;
        if (std::isfinite(ratio)) {
            hasRate = true;
            usage.threads.push_back({index, std::round(std::min(ratio, 1.0) * 1000) / 10});
        }
    }
    return hasRate ? std::optional(std::move(usage)) : std::nullopt;
}

/// Returns the group if `counts`, one for each comparable dump, keep rising.
std::optional<GrowingGroup> detectGrowth(std::span<const std::int64_t> counts)
{
    constexpr std::size_t maxStepCount = 4;
    const std::size_t lastIndex = counts.size() - 1;
    const std::size_t stepCount = std::min(maxStepCount, lastIndex);
    for (std::size_t step = 0; step < stepCount; ++step) {
        if (counts[lastIndex * step / stepCount] >= counts[lastIndex * (step + 1) / stepCount])
            return std::nullopt;
    }
    if (!std::ranges::is_sorted(counts))
        return std::nullopt;
    return GrowingGroup{
        {}, {}, counts.back() - counts.front(), std::ranges::adjacent_find(counts) == counts.end()};
}

/// Dedicated threads read from a socket or wait for a shutdown latch for their whole life. A pool's worker
/// does so only for a task.
bool canBeStuck(const Thread& thread, Activity activity)
{
    if (activity == Activity::Running) // A native method may be an event loop.
        return thread.stack->frames.front()->location != "Native Method";
    return activity == Activity::LockWait
        || ((activity == Activity::Io || activity == Activity::ResultWait) && isRunningTask(*thread.stack));
}

} // namespace

const Frame* HotThread::findRunningFrame() const
{
    return canUseCpu(*sample.thread) ? findApplicationFrame(*sample.thread->stack) : nullptr;
}

std::optional<CpuUsage> computeCpuUsage(const DumpSeries& series, std::span<const ThreadHistory> histories)
{
    constexpr double minListedPercent = 0.5;
    std::optional<CpuUsage> usage = series.topSample ? computeTopUsage(*series.topSample, histories)
                                                     : computeDumpUsage(series.dumps, histories);
    if (!usage)
        return usage;
    std::erase_if(usage->threads,
                  [](const HotThread& thread) { return thread.cpuPercent < minListedPercent; });
    std::ranges::stable_sort(usage->threads, std::greater(), &HotThread::cpuPercent);
    for (HotThread& thread : usage->threads)
        thread.sample = selectRunningSample(histories[thread.historyIndex]);
    return usage;
}

std::vector<std::size_t> listComparableDumps(std::span<const ThreadDumpPtr> dumps)
{
    std::array<std::vector<std::size_t>, std::to_underlying(DumpFormat::Javacore) + 1> indexesByFormat;
    for (std::size_t index = 0; index < dumps.size(); ++index) {
        if (!dumps[index]->isTruncated)
            indexesByFormat[std::to_underlying(dumps[index]->format)].push_back(index);
    }
    return *std::ranges::max_element(indexesByFormat, {}, &std::vector<std::size_t>::size);
}

std::vector<GrowingGroup> findGrowingGroups(std::span<const ThreadDumpPtr> dumps)
{
    const std::vector<std::size_t> indexes = listComparableDumps(dumps);
    std::vector<GrowingGroup> groups;
    if (indexes.size() < minTrendDumpCount)
        return groups;
    // From the last dump backwards, so that only the groups that can still qualify take memory.
    std::unordered_map<std::string, std::vector<std::int64_t>> countsByPattern;
    for (std::size_t position = indexes.size(); position-- > 0;) {
        std::unordered_map<std::string, std::int64_t> dumpCounts;
        for (const Thread& thread : dumps[indexes[position]]->threads) {
            // The JVM adds GC and compiler threads on demand, and unnamed virtual threads are no group.
            if (!thread.stack->frames.empty() && !thread.name.empty())
                ++dumpCounts[buildNamePattern(thread.name)];
        }
        for (const auto& [pattern, count] : dumpCounts) {
            if (position + 1 == indexes.size() && count > 1)
                countsByPattern[pattern];
        }
        for (auto& [pattern, counts] : countsByPattern)
            counts.push_back(dumpCounts[pattern]);
        std::erase_if(countsByPattern, [&](const auto& entry) {
            const std::vector<std::int64_t>& counts = entry.second;
            return counts.size() > indexes.size() / 4 + 2 && counts.back() >= counts.front();
        });
    }
    for (auto& [pattern, counts] : countsByPattern) {
        std::ranges::reverse(counts);
        if (std::optional<GrowingGroup> group = detectGrowth(counts)) {
            group->pattern = pattern;
            group->counts.resize(dumps.size());
            for (std::size_t position = 0; position < indexes.size(); ++position)
                group->counts[indexes[position]] = counts[position];
            groups.push_back(*std::move(group));
        }
    }
    std::ranges::sort(groups, {}, [](const GrowingGroup& group) {
        return std::pair(-group.growth, std::string_view(group.pattern));
    });
    return groups;
}

std::string formatCounts(const GrowingGroup& group)
{
    constexpr std::ptrdiff_t shownCount = 3;
    std::vector<std::string> counts;
    for (const Count count : group.counts) {
        if (count.hasValue())
            counts.push_back(std::to_string(count.getCount()));
    }
    if (std::ssize(counts) > 2 * shownCount + 1)
        *counts.erase(counts.begin() + shownCount, counts.end() - shownCount - 1) = "...";
    return fmt::format("{}", fmt::join(counts, ", "));
}

std::vector<StuckGroup> findStuckGroups(std::span<const ThreadDumpPtr> dumps,
                                        std::span<const ThreadHistory> histories)
{
    // A thread that has used more CPU time than a few wake-ups take has returned and called again.
    constexpr Duration maxWaitingCpuTime = 2ms;
    const std::vector<std::size_t> indexes = listComparableDumps(dumps);
    std::vector<StuckGroup> groups;
    if (indexes.size() < minTrendDumpCount)
        return groups;
    const ThreadDump& lastDump = *dumps[indexes.back()];
    std::unordered_map<const Stack*, std::optional<StuckGroup>> groupsByStack;
    for (const ThreadHistory& history : histories) {
        const Thread* last = history.findThread(indexes.back());
        if (!last)
            continue;
        const auto [entry, isNew] = groupsByStack.try_emplace(last->stack);
        std::optional<StuckGroup>& group = entry->second;
        if (const Activity activity = isNew ? classifyActivity(*last) : Activity::Idle;
            canBeStuck(*last, activity))
            group = {{}, activity, indexes.size(), {}, last->cpuTime.hasValue()};
        std::size_t count = 1;
        for (; group && count < indexes.size(); ++count) {
            const Thread* earlier = history.findThread(indexes[indexes.size() - 1 - count]);
            if (!earlier || earlier->stack->hash != last->stack->hash
                || (group->activity != Activity::Running
                    && last->cpuTime - earlier->cpuTime > maxWaitingCpuTime))
                break;
        }
        const Duration duration = computeInterval(*dumps[indexes[indexes.size() - count]], lastDump);
        if (count >= minTrendDumpCount && duration >= minStuckDuration) {
            group->threads.push_back(static_cast<ThreadIndex>(last - lastDump.threads.data()));
            group->dumpCount = std::min(group->dumpCount, count);
            group->duration = std::min(duration, group->duration.valueOr(duration));
        }
    }
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): the groups are sorted below.
    for (auto& [stack, group] : groupsByStack) {
        if (group && !group->threads.empty())
            groups.push_back(*std::move(group));
    }
    std::ranges::sort(groups, {}, [](const StuckGroup& group) {
        return std::pair(-std::ssize(group.threads), group.threads.front());
    });
    return groups;
}

} // namespace gclens::threads
