#include "jvmreports/threads/activity.h"

#include "core/java_names.h"
#include "jvmreports/threads/locks.h"

#include <span>

namespace gclens::threads {
namespace {

// Each table has parts of method names.

constexpr std::string_view idleMarkers[] = {
    "ThreadPoolExecutor.getTask",
    "BlockingQueue.take",
    "BlockingQueue.poll",
    "BlockingDeque.take",
    "BlockingDeque.poll",
    "TransferQueue.take",
    "TransferQueue.poll",
    "SynchronousQueue.take",
    "SynchronousQueue.poll",
    "DelayQueue.take",
    "DelayedWorkQueue.",
    "ForkJoinPool.awaitWork",
    "TimerThread.mainLoop",
    "ReferenceQueue.remove",
    "Reference.waitForReferencePendingList",
    "Reference.tryHandlePending",
    "SelectorImpl.select",
    "SelectorImpl.lockAndDoSelect",
    "EPoll.wait",
    "KQueue.poll",
    "Native.epollWait",
    "Native.keventWait",
    "ServerSocket.accept",
    "ServerSocket.implAccept",
    "ServerSocketChannelImpl.accept",
    "WatchService.",
    "waitForProcessExit",
    "sun.nio.ch.Iocp.get",
    "TCPTransport.handleMessages",
    "Http11InputBuffer.parseRequestLine",
    "InternalInputBuffer.parseRequestLine",
    "QueuedThreadPool$Runner.idleJobPoll",
    "ReservedThread.reservedWait",
    "ReservedThread.waitForTask",
    "VirtualThread.takeVirtualThreadListToUnblock",
    "DelayScheduler.loop",
};
constexpr std::string_view ioMarkers[] = {
    "SocketInputStream.read",
    "SocketInputStream.socketRead",
    "SocketOutputStream.write",
    "SocketOutputStream.socketWrite",
    "SocketChannelImpl.read",
    "SocketChannelImpl.write",
    "SocketChannelImpl.connect",
    "SocketImpl.read",
    "SocketImpl.connect",
    "SocketImpl.write",
    "Socket.connect",
    ".lookupAllHostAddr",
    "FileInputStream.read",
    "FileOutputStream.write",
    "FileChannelImpl.",
    "DatagramSocket.receive",
    "DatagramChannelImpl.receive",
};
constexpr std::string_view resultMarkers[] = {
    "FutureTask.get",    "CompletableFuture.get", "CompletableFuture.join",
    "ForkJoinTask.get",  "ForkJoinTask.join",     "CountDownLatch.await",
    "Semaphore.acquire", "Semaphore.tryAcquire",  "BlockingQueue.put",
};
/// Connection pools wait on a queue or a condition, as an idle worker does.
constexpr std::string_view borrowMarkers[] = {
    "ConcurrentBag.borrow",          "ObjectPool.borrowObject",     "ConnectionPool.borrowConnection",
    "ConnPool.getPoolEntryBlocking", "ResourcePool.awaitAvailable", "DruidDataSource.takeLast",
    "DruidDataSource.pollLast",
};
constexpr std::string_view waitMarkers[] = {
    "Unsafe.park",        "java.lang.Object.wait", "java.lang.Thread.sleep",
    "VirtualThread.park", "Continuation.yield",    "Continuation.run",
};
constexpr std::string_view poolMarkers[] = {
    "ThreadPoolExecutor.runWorker", "ForkJoinPool.runWorker", "QueuedThreadPool",
    "EnhancedQueueExecutor",        "ThreadPerTaskExecutor",  "ThreadPool$Worker.run",
    "weblogic.work.ExecuteThread",
};

/// The entry points of HTTP and RPC requests.
constexpr std::string_view requestMarkers[] = {"Servlet.service", ".doFilter", "CoyoteAdapter.service",
                                               "HttpChannel.handle", "io.grpc.stub.ServerCalls"};

bool containsMarker(std::span<const Frame* const> frames, std::span<const std::string_view> markers)
{
    return std::ranges::any_of(frames, [&](const Frame* frame) {
        return std::ranges::any_of(markers,
                                   [&](std::string_view marker) { return frame->method.contains(marker); });
    });
}

std::size_t countJdkFrames(const Stack& stack)
{
    return static_cast<std::size_t>(std::ranges::find_if_not(stack.frames, isJdkName, &Frame::method)
                                    - stack.frames.begin());
}

} // namespace

std::string_view toString(Activity activity)
{
    constexpr std::string_view names[]
        = {"Waiting for a lock", "Running", "Blocking I/O", "Waiting for a result", "Waiting", "Idle",
           "No Java frames"};
    return names[std::to_underlying(activity)];
}

Activity classifyActivity(const Thread& thread)
{
    const std::span<const Frame* const> frames = thread.stack->frames;
    if (frames.empty())
        return Activity::Internal;
    const auto getTopFrames = [&](std::size_t count) { return frames.first(std::min(count, frames.size())); };
    const std::size_t jdkFrameCount = countJdkFrames(*thread.stack);
    const bool awaitsLock = findAwaitedLockUse(thread) || thread.state == ThreadState::Blocked;
    const bool isWaiting = thread.state == ThreadState::Waiting || thread.state == ThreadState::TimedWaiting
        || containsMarker(getTopFrames(1), waitMarkers);
    if (!awaitsLock && !isWaiting && frames.front()->location != "Native Method")
        return Activity::Running;
    // The JDK's frames and their direct callers tell what is awaited. A caller further out, such as an event
    // loop, does not: it may have called the application, which blocks.
    const auto waitFrames = getTopFrames(jdkFrameCount + (jdkFrameCount == 0 ? 1 : awaitsLock ? 0 : 3));
    if (!awaitsLock && containsMarker(waitFrames, borrowMarkers))
        return Activity::ResultWait;
    const auto idleFrames = containsMarker(waitFrames, ioMarkers)
        ? waitFrames
        : getTopFrames(std::min(waitFrames.size(), jdkFrameCount + 1));
    if (containsMarker(idleFrames, idleMarkers))
        return Activity::Idle;
    if (awaitsLock)
        return Activity::LockWait;
    if (containsMarker(waitFrames, ioMarkers))
        return Activity::Io;
    if (containsMarker(waitFrames, resultMarkers))
        return Activity::ResultWait;
    if (!isWaiting)
        return Activity::Running;
    return containsMarker(frames, requestMarkers) ? Activity::ResultWait : Activity::Waiting;
}

bool isRunningTask(const Stack& stack)
{
    return isPoolWorker(stack) || containsMarker(stack.frames, requestMarkers);
}

bool isGcThread(const Thread& thread)
{
    constexpr std::string_view prefixes[]
        = {"G1 ",        "ZDriver",     "ZWorker", "XDriver",         "XWorker",
           "Shenandoah", "Gang worker", "CMS ",    "Concurrent Mark", "VM Thread"};
    return thread.stack->frames.empty()
        && (thread.name.contains("GC") || std::ranges::any_of(prefixes, [&](std::string_view prefix) {
                return thread.name.starts_with(prefix);
            }));
}

bool isPoolWorker(const Stack& stack)
{
    constexpr std::size_t maxWorkerFrameCount = 5;
    return containsMarker(std::span(stack.frames).last(std::min(maxWorkerFrameCount, stack.frames.size())),
                          poolMarkers);
}

const Frame* findApplicationFrame(const Stack& stack)
{
    // A method reference has only a generated frame, which names no source line.
    for (const Frame* frame : stack.frames) {
        if (!isJdkName(frame->method) && !frame->method.contains("$$Lambda"))
            return frame;
        if (frame->method.ends_with(".runWorker")) // Further out is only the pool's thread factory.
            break;
    }
    const auto frame = std::ranges::find_if(stack.frames, [](const Frame* candidate) {
        return !containsMarker({&candidate, 1}, waitMarkers) && !candidate->method.contains(".locks.")
            && !candidate->method.ends_with("anagedBlock");
    });
    return frame != stack.frames.end() ? *frame : stack.frames.empty() ? nullptr : stack.frames.front();
}

} // namespace gclens::threads
