#include "jvmreports/threads/locks.h"

#include <fmt/core.h>

#include <map>

namespace gclens::threads {
namespace {

/// An identity hash code is not unique, so the class is part of the key.
using LockKey = std::pair<std::uint64_t, std::string_view>;

/// Semaphore, CountDownLatch and FutureTask have a Sync class too, but no owner.
bool isLockClass(std::string_view className)
{
    return (className.contains("Lock$") && className.ends_with("Sync"))
        || className.ends_with(".StampedLock");
}

void assignOwners(const ThreadDump& dump, std::map<LockKey, ContendedLock>& locks)
{
    const bool awaitsClass = locks.begin()->first.first == 0;
    for (ThreadIndex index = 0; index < dump.threads.size(); ++index) {
        const Thread& thread = dump.threads[index];
        const auto setOwner = [&](const LockKey& key) {
            // HotSpot can print "locked" for a thread that is still entering the monitor.
            if (const auto lock = locks.find(key);
                lock != locks.end() && (!lock->second.owner || thread.state != ThreadState::Blocked))
                lock->second.owner = index;
        };
        for (const LockUse& use : thread.locks) {
            if (use.relation == LockRelation::HoldsMonitor || use.relation == LockRelation::HoldsSynchronizer)
                setOwner({use.address, use.className});
        }
        if (!awaitsClass)
            continue;
        constexpr std::string_view initializerSuffix = ".<clinit>";
        for (const Frame* frame : thread.stack->frames) {
            if (frame->method.ends_with(initializerSuffix))
                setOwner({0, frame->method.substr(0, frame->method.size() - initializerSuffix.size())});
        }
    }
}

/// A thread waits for at most one lock, so following the owners from any lock ends, or enters one cycle.
void findDeadlocks(LockGraph& graph)
{
    std::vector<ContendedLock>& locks = graph.locks;
    std::vector<std::size_t> walkNumbers(locks.size());
    const auto getIndex
        = [&](const ContendedLock* lock) { return static_cast<std::size_t>(lock - locks.data()); };
    const auto findNextLock = [&](const ContendedLock* lock) {
        return lock->owner ? graph.findAwaitedLock(*lock->owner) : nullptr;
    };
    for (std::size_t start = 0; start < locks.size(); ++start) {
        std::vector<std::size_t> path;
        const ContendedLock* lock = &locks[start];
        for (; lock && walkNumbers[getIndex(lock)] == 0; lock = findNextLock(lock)) {
            walkNumbers[getIndex(lock)] = start + 1;
            path.push_back(getIndex(lock));
        }
        const bool closesCycle = lock && walkNumbers[getIndex(lock)] == start + 1;
        if (closesCycle) {
            Deadlock& cycle = graph.deadlocks.emplace_back();
            for (auto index = std::ranges::find(path, getIndex(lock)); index != path.end(); ++index)
                cycle.push_back(*locks[*index].owner);
            std::ranges::rotate(cycle, std::ranges::min_element(cycle));
        }
        for (const std::size_t index : path)
            locks[index].isDeadlocked = closesCycle || (lock && lock->isDeadlocked);
    }
}

} // namespace

const LockUse* findAwaitedLockUse(const Thread& thread)
{
    const auto use = std::ranges::find_if(thread.locks, [&](const LockUse& candidate) {
        return candidate.relation == LockRelation::EntersMonitor
            || candidate.relation == LockRelation::AwaitsClassInitialization
            || (candidate.relation == LockRelation::Parks && candidate.address != 0
                && (thread.reportedOwner || isLockClass(candidate.className)));
    });
    return use == thread.locks.end() ? nullptr : &*use;
}

const ContendedLock* LockGraph::findAwaitedLock(ThreadIndex thread) const
{
    const auto entry = std::ranges::lower_bound(lockIndexesByWaiter, std::pair(thread, std::size_t{0}));
    return entry != lockIndexesByWaiter.end() && entry->first == thread ? &locks[entry->second] : nullptr;
}

LockGraph buildLockGraph(const ThreadDump& dump)
{
    std::map<LockKey, ContendedLock> locks;
    for (ThreadIndex index = 0; index < dump.threads.size(); ++index) {
        if (const LockUse* use = findAwaitedLockUse(dump.threads[index]))
            locks.try_emplace({use->address, use->className}, *use).first->second.waiters.push_back(index);
    }
    LockGraph graph;
    if (locks.empty())
        return graph;
    assignOwners(dump, locks);
    for (auto& [key, lock] : locks) {
        for (const ThreadIndex waiter : lock.waiters)
            lock.owner = lock.owner ? lock.owner : dump.threads[waiter].reportedOwner;
        // Only a lock that is not reentrant can block its owner.
        if (lock.use.relation != LockRelation::Parks && std::ranges::contains(lock.waiters, lock.owner))
            lock.owner.reset();
        graph.locks.push_back(std::move(lock));
    }
    std::ranges::sort(graph.locks, {}, [](const ContendedLock& lock) {
        return std::pair(-std::ssize(lock.waiters), lock.waiters.front());
    });
    for (std::size_t index = 0; index < graph.locks.size(); ++index) {
        for (const ThreadIndex waiter : graph.locks[index].waiters)
            graph.lockIndexesByWaiter.emplace_back(waiter, index);
    }
    std::ranges::sort(graph.lockIndexesByWaiter);
    findDeadlocks(graph);
    return graph;
}

std::string describeLock(const LockUse& use)
{
    return use.relation == LockRelation::AwaitsClassInitialization
        ? fmt::format("the initialization of {}", use.className)
        : fmt::format("{} <{:#x}>", use.className, use.address);
}

std::string getLockName(const LockUse& use)
{
    const char* prefix = use.relation == LockRelation::AwaitsClassInitialization ? "the initialization of "
        : use.className.starts_with("java.lang.Class for ")                      ? "class "
                                                                                 : "";
    return fmt::format("{}{}", prefix, use.className.substr(use.className.find_last_of(". ") + 1));
}

std::string describeLockBriefly(const LockUse& use)
{
    return getLockName(use) + (use.address != 0 ? fmt::format(" <{:#x}>", use.address) : "");
}

std::string_view toString(LockRelation relation)
{
    switch (relation) {
    case LockRelation::HoldsMonitor: return "locked";
    case LockRelation::HoldsSynchronizer: return "owns";
    case LockRelation::EntersMonitor: return "waiting to lock";
    case LockRelation::WaitsOnMonitor: return "waiting on";
    case LockRelation::Parks: return "parking to wait for";
    case LockRelation::AwaitsClassInitialization: return "waiting for";
    }
    return {};
}

} // namespace gclens::threads
