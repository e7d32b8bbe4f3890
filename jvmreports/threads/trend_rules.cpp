#include "core/formatting.h"
#include "core/java_names.h"
#include "jvmreports/threads/rules.h"
#include "jvmreports/threads/stack_groups.h"

#include <fmt/core.h>

#include <set>

namespace gclens::threads {
namespace {

constexpr double minHotPercent = 50;

bool isCompilerThread(const Thread& thread)
{
    return thread.stack->frames.empty() && thread.name.contains("Compil");
}

std::string describeHotThread(const HotThread& hotThread)
{
    const Thread& thread = *hotThread.sample.thread;
    std::string text = fmt::format("{} uses {:.0f} % of a core", quoteName(thread), hotThread.cpuPercent);
    if (thread.stack->frames.empty())
        return text + ". It is a thread of the JVM itself.";
    if (!hotThread.findRunningFrame())
        return fmt::format("{}. No dump shows it running; it was last{}.", text, formatPosition(thread));
    const Frame* topFrame = thread.stack->frames.front();
    text += formatPosition(thread);
    return topFrame == findApplicationFrame(*thread.stack)
        ? text + '.'
        : fmt::format("{}, calling {}.", text, topFrame->method);
}

/// Returns why the dumps show no trend, or an empty string.
std::string findTrendBlindSpot(const ThreadAnalysis& analysis)
{
    return listComparableDumps(analysis.series.dumps).size() < minTrendDumpCount
        ? fmt::format("they need {} complete dumps", minTrendDumpCount)
        : "";
}

/// Returns the stuck groups that no other finding explains.
std::vector<const StuckGroup*> listUnexplainedGroups(const ThreadAnalysis& analysis)
{
    const ThreadDump& dump = *analysis.series.dumps[analysis.trendDumpIndex];
    std::set<const Thread*> hotThreads;
    for (const HotThread& thread : analysis.getHotThreads()) {
        if (thread.cpuPercent >= minHotPercent)
            hotThreads.insert(analysis.histories[thread.historyIndex].findThread(analysis.trendDumpIndex));
    }
    std::vector<const StuckGroup*> groups;
    for (const StuckGroup& group : analysis.stuckGroups) {
        const ContendedLock* lock
            = analysis.lockGraphs[analysis.trendDumpIndex].findAwaitedLock(group.threads.front());
        if (!(lock && (lock->isDeadlocked || lock->waiters.size() >= minContendingThreadCount))
            && !hotThreads.contains(&dump.threads[group.threads.front()]))
            groups.push_back(&group);
    }
    return groups;
}

/// Returns true for the workers of one pool, whose names differ only in the last number.
bool isSinglePool(const ThreadDump& dump, std::span<const ThreadIndex> threads)
{
    const auto getPoolName = [&](ThreadIndex index) {
        const std::string_view name = dump.threads[index].name;
        return name.substr(0, name.find_last_not_of("0123456789") + 1);
    };
    return isPoolWorker(*dump.threads[threads.back()].stack)
        && std::ranges::all_of(threads, [&](ThreadIndex index) {
               return getPoolName(index) == getPoolName(threads.front());
           });
}

} // namespace

ThreadRule::Result detectHotThread(const ThreadAnalysis& analysis)
{
    if (!analysis.cpuUsage)
        return InsufficientData{"hot threads (they need two dumps with cpu=, or the output of top -H)"};
    std::vector<HotThread> threads = analysis.cpuUsage->threads;
    std::erase_if(threads, [](const HotThread& thread) { return thread.cpuPercent < minHotPercent; });
    if (threads.empty())
        return NoFinding{};
    // The JIT compilers are busy after every start.
    std::ranges::stable_partition(
        threads, [](const HotThread& thread) { return !isCompilerThread(*thread.sample.thread); });
    const Thread& hottest = *threads.front().sample.thread;
    Finding finding;
    finding.severity = isCompilerThread(hottest) ? Severity::Note : Severity::Warning;
    finding.title = fmt::format("Hot thread: {} uses {:.0f} % of a core", quoteName(hottest),
                                threads.front().cpuPercent);
    if (const Frame* frame = threads.front().findRunningFrame())
        finding.title += fmt::format(" in {}", removePackage(frame->method));
    for (const HotThread& thread : std::span(threads).first(std::min(threads.size(), maxDescribedCount))) {
        addParagraph(finding, describeHotThread(thread));
        addEvidence(finding, analysis, *analysis.series.dumps[thread.sample.dumpIndex],
                    *thread.sample.thread);
    }
    addParagraph(finding,
                 fmt::format("{}{}.",
                             threads.size() > maxDescribedCount
                                 ? fmt::format("{} threads use {} % or more. ", threads.size(), minHotPercent)
                                 : "",
                             analysis.cpuUsage->isFromTop ? "Measured by the last iteration of top"
                                                          : "Measured over the "
                                     + formatDuration(analysis.cpuUsage->interval) + " between two dumps"));
    if (isCompilerThread(hottest))
        finding.recommendation = "None, unless it lasts for minutes after start-up.";
    else if (hottest.stack->frames.empty())
        finding.recommendation
            = "Busy GC and VM threads usually mean that the heap is almost full. Open the GC log.";
    else
        finding.recommendation
            = "If this load is unexpected, look for a loop that does not end or that polls "
              "without waiting. A dump is one sample; a JFR recording gives the profile.";
    return finding;
}

ThreadRule::Result detectStuckThreads(const ThreadAnalysis& analysis)
{
    constexpr std::size_t minWarningThreadCount = 5;
    const std::vector<ThreadDumpPtr>& dumps = analysis.series.dumps;
    if (const std::string blindSpot = findTrendBlindSpot(analysis); !blindSpot.empty())
        return InsufficientData{fmt::format("stuck threads ({})", blindSpot)};
    const ThreadDump& dump = *dumps[analysis.trendDumpIndex];
    if (!(computeInterval(*dumps.front(), dump) >= minStuckDuration))
        return InsufficientData{
            fmt::format("stuck threads (the dumps must span {})", formatDuration(minStuckDuration))};
    const std::vector<const StuckGroup*> groups = listUnexplainedGroups(analysis);
    if (groups.empty())
        return NoFinding{};
    Finding finding;
    for (const StuckGroup* group : std::span(groups).first(std::min(groups.size(), maxDescribedCount))) {
        const Thread& thread = dump.threads[group->threads.front()];
        addParagraph(
            finding,
            fmt::format("{} ({}) had the same stack in the last {} dumps, over {}{}. {}: {}.{}",
                        formatCount(group->threads.size(), "thread"), summarizeNames(dump, group->threads),
                        group->dumpCount, formatDuration(group->duration), ',' + formatPosition(thread),
                        toString(group->activity), thread.stack->frames.front()->method,
                        group->hasCpuTimes ? "" : " Without CPU times, repeated calls look the same."));
        addEvidence(finding, analysis, dump, thread);
        // A few workers may run long-lived tasks, such as the reader of a connection.
        if (group->threads.size() >= minWarningThreadCount
            || (group->activity == Activity::LockWait && group->hasCpuTimes))
            finding.severity = Severity::Warning;
    }
    const StuckGroup& largest = *groups.front();
    finding.title = fmt::format(
        "{} stuck for {} in {}", formatCount(largest.threads.size(), "thread"),
        formatDuration(largest.duration),
        removePackage(findApplicationFrame(*dump.threads[largest.threads.front()].stack)->method));
    finding.recommendation
        = "Unless the wait is intended, check what these threads wait for, such as a database, "
          "a remote service or a lock's owner, and give the call a timeout.";
    return finding;
}

ThreadRule::Result detectThreadLeak(const ThreadAnalysis& analysis)
{
    constexpr std::int64_t minGrowth = 10;
    constexpr std::size_t maxPlausiblePoolSize = 500;
    if (const std::string blindSpot = findTrendBlindSpot(analysis); !blindSpot.empty())
        return InsufficientData{fmt::format("thread leaks ({})", blindSpot)};
    const ThreadDump& dump = *analysis.series.dumps[analysis.trendDumpIndex];
    Finding finding;
    for (const GrowingGroup& group : std::span(analysis.growingGroups)
                                         .first(std::min(analysis.growingGroups.size(), maxDescribedCount))) {
        if (group.growth < minGrowth)
            break;
        std::vector<ThreadIndex> threads;
        for (ThreadIndex index = 0; index < dump.threads.size(); ++index) {
            if (!dump.threads[index].stack->frames.empty()
                && buildNamePattern(dump.threads[index].name) == group.pattern)
                threads.push_back(index);
        }
        const Thread& thread = dump.threads[threads[threads.size() / 2]];
        // One pool grows under load, up to its maximum size. So does the number of virtual threads.
        const bool isBounded
            = thread.isVirtual || (threads.size() <= maxPlausiblePoolSize && isSinglePool(dump, threads));
        addParagraph(finding,
                     fmt::format("The count of threads named \"{}\" rose: {}. One of them is{}.",
                                 group.pattern, formatCounts(group), formatPosition(thread)));
        addEvidence(finding, analysis, dump, thread);
        if (!finding.title.empty() && (isBounded || finding.severity == Severity::Warning))
            continue;
        finding.severity = isBounded ? Severity::Note : Severity::Warning;
        finding.title
            = fmt::format("{}: \"{}\" grew by {} to {}", isBounded ? "Growing thread pool" : "Thread leak",
                          group.pattern, formatCount(group.growth), formatCount(threads.size(), "thread"));
        finding.recommendation = isBounded
            ? "This is normal while the load rises. Otherwise, find out why its tasks do not finish."
            : "Find where these threads are created, and share one executor or call shutdown() on each. At "
              "the "
              "OS limit, the JVM throws \"OutOfMemoryError: unable to create native thread\".";
    }
    if (finding.title.empty())
        return NoFinding{};
    return finding;
}

} // namespace gclens::threads
