#pragma once

#include "jvmreports/threads/thread_dump.h"

namespace gclens::threads {

/// A monitor, a java.util.concurrent lock or a class initialization that threads wait to acquire.
struct ContendedLock {
    LockUse use; ///< As its first waiter has it.
    std::optional<ThreadIndex> owner = std::nullopt;
    std::vector<ThreadIndex> waiters = {};
    bool isDeadlocked = false; ///< Its owner is in a deadlock or waits for one, so it is never released.
};

/// Each thread waits for a lock that the next one holds, and the last for one of the first.
using Deadlock = std::vector<ThreadIndex>;

/// The wait-for graph of one dump.
struct LockGraph {
    std::vector<ContendedLock> locks; ///< Most waiters first.
    std::vector<Deadlock> deadlocks;

    /// Returns the lock that the thread waits to acquire, or null.
    const ContendedLock* findAwaitedLock(ThreadIndex thread) const;

    std::vector<std::pair<ThreadIndex, std::size_t>> lockIndexesByWaiter; ///< Sorted.
};

LockGraph buildLockGraph(const ThreadDump& dump);

/// Returns the lock that `thread` waits to acquire, or null. Object.wait(), conditions and latches are none.
const LockUse* findAwaitedLockUse(const Thread& thread);

/// Returns "java.lang.Object <0xfc0012a8>" or "the initialization of com.example.Config".
std::string describeLock(const LockUse& use);
/// The same without the package.
std::string describeLockBriefly(const LockUse& use);
/// The same without the package and the address.
std::string getLockName(const LockUse& use);
/// Returns "locked" or "waiting to lock", for example.
std::string_view toString(LockRelation relation);

} // namespace gclens::threads
