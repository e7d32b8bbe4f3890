#pragma once

#include "core/diagnosis/rule.h"
#include "jvmreports/threads/analysis.h"

namespace gclens::threads {

using ThreadRule = Rule<ThreadAnalysis>;

ThreadRule::Result detectDeadlock(const ThreadAnalysis& analysis);
ThreadRule::Result detectLockContention(const ThreadAnalysis& analysis);
ThreadRule::Result detectHotThread(const ThreadAnalysis& analysis);
ThreadRule::Result detectStuckThreads(const ThreadAnalysis& analysis);
ThreadRule::Result detectThreadLeak(const ThreadAnalysis& analysis);

/// Fewer threads wait for a lock at any instant under load.
constexpr std::size_t minContendingThreadCount = 5;
/// A finding describes at most this many cycles, locks or groups.
constexpr std::size_t maxDescribedCount = 3;

/// Adds the header line of `thread` to the evidence, unless that is already long.
void addEvidence(Finding& finding, const ThreadAnalysis& analysis, const ThreadDump& dump,
                 const Thread& thread);
/// Returns the thread's name in quotes.
std::string quoteName(const Thread& thread);
/// Returns " in com.example.Cart.add(Cart.java:12)" for the application frame, or an empty string.
std::string formatPosition(const Thread& thread);
/// Returns the locks that many threads wait for, most waiters first, but those behind a deadlock last.
std::vector<const ContendedLock*> listBottlenecks(const ThreadDump& dump, const LockGraph& graph);
/// Returns a sentence on the thread that holds `lock`, and on what it does.
std::string describeLockOwner(const ThreadDump& dump, const LockGraph& graph, const ContendedLock& lock);
/// Appends `text` to the detail, in a paragraph of its own.
void addParagraph(Finding& finding, const std::string& text);

} // namespace gclens::threads
