#include "core/formatting.h"
#include "core/java_names.h"
#include "jvmreports/threads/rules.h"
#include "jvmreports/threads/stack_groups.h"

#include <fmt/core.h>

namespace gclens::threads {
namespace {

/// Returns why `dump` may hide a deadlock, or an empty string.
std::string_view findDeadlockBlindSpot(const ThreadDump& dump, const LockGraph& graph)
{
    if (!dump.hasLockData)
        return "Thread.dump_to_file names no locks before JDK 25; use jstack -l";
    if (dump.isTruncated)
        return "the dump is truncated";
    // HotSpot's own format ends in a section that names the owners in any cycle.
    const auto unownedCount = std::ranges::count_if(graph.locks, [](const ContendedLock& lock) {
        return !lock.owner && lock.use.relation == LockRelation::Parks;
    });
    return dump.format == DumpFormat::DumpToFile && unownedCount > 0
        ? "the dump does not name the owners of java.util.concurrent locks; use jstack -l"
        : "";
}

bool hasTimeout(const ThreadDump& dump, const Deadlock& cycle)
{
    return std::ranges::any_of(
        cycle, [&](ThreadIndex index) { return dump.threads[index].state == ThreadState::TimedWaiting; });
}

void describeDeadlock(const ThreadAnalysis& analysis, std::size_t dumpIndex, const Deadlock& cycle,
                      Finding& finding)
{
    const ThreadDump& dump = *analysis.series.dumps[dumpIndex];
    const LockGraph& graph = analysis.lockGraphs[dumpIndex];
    constexpr std::size_t maxThreadCount = 6;
    for (const ThreadIndex index : std::span(cycle).first(std::min(cycle.size(), maxThreadCount))) {
        const Thread& thread = dump.threads[index];
        const ContendedLock& lock = *graph.findAwaitedLock(index);
        addParagraph(finding,
                     fmt::format("{} waits{} for {}, which {} holds.", quoteName(thread),
                                 formatPosition(thread), describeLockBriefly(lock.use),
                                 quoteName(dump.threads[*lock.owner])));
        addEvidence(finding, analysis, dump, thread);
    }
    if (cycle.size() > maxThreadCount)
        addParagraph(finding, fmt::format("That cycle has {}.", formatCount(cycle.size(), "thread")));
    if (hasTimeout(dump, cycle))
        addParagraph(finding, "A wait in that cycle has a timeout, which will end it.");
}

/// The workers of an idle pool take turns in accept() or select(), behind a lock.
bool isIdleHandoff(const ThreadDump& dump, const ContendedLock& lock)
{
    const Thread& waiter = dump.threads[lock.waiters.front()];
    if (classifyActivity(waiter) == Activity::Idle)
        return true;
    if (!lock.owner)
        return false;
    const Thread& owner = dump.threads[*lock.owner];
    const Frame* waiterFrame = findApplicationFrame(*waiter.stack);
    return classifyActivity(owner) == Activity::Idle && waiterFrame
        && waiterFrame->method == findApplicationFrame(*owner.stack)->method
        && buildNamePattern(waiter.name) == buildNamePattern(owner.name);
}

} // namespace

std::vector<const ContendedLock*> listBottlenecks(const ThreadDump& dump, const LockGraph& graph)
{
    std::vector<const ContendedLock*> locks;
    for (const ContendedLock& lock : graph.locks) {
        if (lock.waiters.size() >= minContendingThreadCount && !isIdleHandoff(dump, lock))
            locks.push_back(&lock);
    }
    std::ranges::stable_partition(locks, std::logical_not(), &ContendedLock::isDeadlocked);
    return locks;
}

std::string describeLockOwner(const ThreadDump& dump, const LockGraph& graph, const ContendedLock& lock)
{
    if (!lock.owner) {
        return lock.use.relation == LockRelation::Parks
            ? "The dump does not name its owner: jstack -l does, unless readers hold the lock."
            : "No thread in the dump holds it: it is being handed over, or its owner is not listed.";
    }
    const Thread& owner = dump.threads[*lock.owner];
    std::string text = fmt::format("Its owner {} is{}", quoteName(owner), formatPosition(owner));
    if (const ContendedLock* next = graph.findAwaitedLock(*lock.owner))
        return fmt::format("{}, and waits for {}{}.", text, describeLockBriefly(next->use),
                           next->owner ? ", which " + quoteName(dump.threads[*next->owner]) + " holds" : "");
    if (owner.stack->frames.empty())
        return fmt::format("Its owner is {}.", quoteName(owner));
    const Frame* topFrame = owner.stack->frames.front();
    return topFrame == findApplicationFrame(*owner.stack)
        ? text + '.'
        : fmt::format("{}, calling {}.", text, topFrame->method);
}

ThreadRule::Result detectDeadlock(const ThreadAnalysis& analysis)
{
    // A deadlock lasts, so an earlier dump counts if the later ones cannot show it.
    const std::vector<ThreadDumpPtr>& dumps = analysis.series.dumps;
    const std::string_view blindSpot = findDeadlockBlindSpot(*dumps.back(), analysis.lockGraphs.back());
    std::size_t dumpIndex = dumps.size() - 1;
    while (analysis.lockGraphs[dumpIndex].deadlocks.empty()) {
        const ThreadDump& dump = *dumps[dumpIndex];
        const bool isConclusive = findDeadlockBlindSpot(dump, analysis.lockGraphs[dumpIndex]).empty();
        if (dumpIndex == 0 || (isConclusive && dumps[dumpIndex - 1]->format == dump.format)) {
            if (blindSpot.empty())
                return NoFinding{};
            return InsufficientData{fmt::format("deadlocks ({})", blindSpot)};
        }
        --dumpIndex;
    }
    const ThreadDump& dump = *dumps[dumpIndex];
    const LockGraph& graph = analysis.lockGraphs[dumpIndex];
    Finding finding;
    std::size_t cycleThreadCount = 0;
    for (std::size_t index = 0; const Deadlock& cycle : graph.deadlocks) {
        cycleThreadCount += cycle.size();
        finding.severity
            = std::max(finding.severity, hasTimeout(dump, cycle) ? Severity::Warning : Severity::Critical);
        if (index++ < maxDescribedCount)
            describeDeadlock(analysis, dumpIndex, cycle, finding);
    }
    std::size_t blockedCount = 0;
    for (const ContendedLock& lock : graph.locks)
        blockedCount += lock.isDeadlocked ? lock.waiters.size() : 0;
    finding.title = fmt::format("{} {}",
                                graph.deadlocks.size() == 1
                                    ? "Deadlock of"
                                    : formatCount(graph.deadlocks.size(), "deadlock") + " among",
                                formatCount(cycleThreadCount, "thread"));
    if (blockedCount > cycleThreadCount)
        finding.title += fmt::format(", blocking {} more", formatCount(blockedCount - cycleThreadCount));
    if (dumpIndex + 1 < dumps.size())
        addParagraph(finding, fmt::format("This is in dump {} of {}.", dumpIndex + 1, dumps.size()));
    if (dump.format == DumpFormat::DumpToFile)
        addParagraph(finding,
                     "Thread.dump_to_file samples the threads one at a time, so confirm the cycle with "
                     "a second dump.");
    finding.recommendation = finding.severity == Severity::Critical ? "Only a restart ends it. " : "";
    finding.recommendation += graph.findAwaitedLock(graph.deadlocks.front().front())->use.relation
            == LockRelation::AwaitsClassInitialization
        ? "Remove the cycle between the static initializers, or initialize these classes from one thread at "
          "start-up."
        : "Acquire these locks in the same order everywhere, or release the first before "
          "calling code that takes the second.";
    return finding;
}

ThreadRule::Result detectLockContention(const ThreadAnalysis& analysis)
{
    constexpr std::size_t minWarningWaiterCount = 10;
    const std::vector<ThreadDumpPtr>& dumps = analysis.series.dumps;
    std::vector<const ContendedLock*> locks;
    std::size_t dumpIndex = 0;
    std::size_t contendedDumpCount = 0;
    for (std::size_t index = 0; index < dumps.size(); ++index) {
        if (auto bottlenecks = listBottlenecks(*dumps[index], analysis.lockGraphs[index]);
            !bottlenecks.empty()) {
            locks = std::move(bottlenecks);
            dumpIndex = index;
            ++contendedDumpCount;
        }
    }
    if (locks.empty()) {
        if (std::ranges::any_of(
                dumps, [](const ThreadDumpPtr& dump) { return dump->hasLockData && !dump->isTruncated; }))
            return NoFinding{};
        return InsufficientData{fmt::format("lock contention (the dump {})",
                                            dumps.back()->hasLockData ? "is truncated" : "names no locks")};
    }
    const ThreadDump& dump = *dumps[dumpIndex];
    const LockGraph& graph = analysis.lockGraphs[dumpIndex];
    const ContendedLock& worstLock = *locks.front();
    const bool isCurrent = dumpIndex >= analysis.trendDumpIndex || 2 * contendedDumpCount > dumps.size();
    const Frame* frame = findApplicationFrame(*dump.threads[worstLock.waiters.front()].stack);
    Finding finding;
    finding.severity
        = isCurrent && worstLock.waiters.size() >= minWarningWaiterCount ? Severity::Warning : Severity::Note;
    finding.title = fmt::format("Lock contention: {} wait for one lock{}{}",
                                formatCount(worstLock.waiters.size(), "thread"), frame ? " in " : "",
                                frame ? removePackage(frame->method) : "");
    for (const ContendedLock* lock : std::span(locks).first(std::min(locks.size(), maxDescribedCount))) {
        const Thread& waiter = dump.threads[lock->waiters.front()];
        addParagraph(finding,
                     fmt::format("{} ({}) wait{} for {}. {}", formatCount(lock->waiters.size(), "thread"),
                                 summarizeNames(dump, lock->waiters), formatPosition(waiter),
                                 describeLockBriefly(lock->use), describeLockOwner(dump, graph, *lock)));
        if (lock->owner)
            addEvidence(finding, analysis, dump, dump.threads[*lock->owner]);
        addEvidence(finding, analysis, dump, waiter);
    }
    if (dumps.size() > 1)
        addParagraph(finding,
                     fmt::format("A lock is contended in {} of the {} dumps; this is dump {}.",
                                 contendedDumpCount, dumps.size(), dumpIndex + 1));
    finding.recommendation = "Shorten what the owner does while it holds the lock: move I/O and waits out of "
                             "the critical section, or split the lock.";
    if (worstLock.isDeadlocked && dumpIndex + 1 == dumps.size())
        finding.causedBy = "deadlock";
    return finding;
}

} // namespace gclens::threads
