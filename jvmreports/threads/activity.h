#pragma once

#include "jvmreports/threads/thread_dump.h"

// What a thread does, which its state does not tell: RUNNABLE includes a wait in epoll or accept, and WAITING
// both an idle worker and a request that waits for a connection.
namespace gclens::threads {

/// In descending order of relevance.
enum class Activity : std::uint8_t {
    LockWait,
    Running,
    Io, ///< In a blocking read, write, connect or name lookup.
    ResultWait, ///< For a future, a latch, a permit or a pooled connection; or any wait within a request.
    Waiting, ///< In sleep(), Object.wait() or a condition, which is usually a wait for work.
    Idle, ///< Waits for a task, a connection or a selector.
    Internal, ///< Has no Java frames.
};

std::string_view toString(Activity activity);

Activity classifyActivity(const Thread& thread);

/// Returns true for a worker or a control thread of a collector, and for the VM thread, which runs Serial
/// GCs.
bool isGcThread(const Thread& thread);

/// Returns true if the stack is that of a thread pool's worker.
bool isPoolWorker(const Stack& stack);
/// Returns true if the stack is that of a worker or of a request, and not of a dedicated thread.
bool isRunningTask(const Stack& stack);

/// Returns the innermost frame that is not the JDK's, or else the innermost that is not part of the wait
/// itself. Returns null for an empty stack.
const Frame* findApplicationFrame(const Stack& stack);

} // namespace gclens::threads
