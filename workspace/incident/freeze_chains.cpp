#include "core/formatting.h"
#include "jfr/diagnosis/code_sites.h"
#include "jfr/diagnosis/recording_diagnosis.h"
#include "jvmreports/threads/rules.h"
#include "live/capture.h"
#include "logparse/analysis/statistics.h"
#include "workspace/importers/thread_dump_importer.h"
#include "workspace/incident/chain_builder.h"

#include <fmt/core.h>

#include <ranges>

// From a freeze outside GC to its lock or its safepoint, and to the thread that caused it.
namespace gclens {
namespace {

/// Returns a copy of `source` that cites only `thread`, so that its page selects that one.
Finding citeThread(SourcedFinding source, const threads::ThreadAnalysis& analysis,
                   const threads::ThreadDump& dump, threads::ThreadIndex thread)
{
    Finding finding = *source.finding;
    finding.evidence.clear();
    threads::addEvidence(finding, analysis, dump, dump.threads[thread]);
    return finding;
}

/// Returns the class of the lock.
std::string_view addLockLinks(ChainBuilder& builder, SourcedFinding source)
{
    constexpr std::size_t maxCycleLength = 3;
    const threads::ThreadAnalysis& analysis = getThreadAnalysis(source);
    const std::size_t dumpIndex = analysis.findCitedThread(source->evidence.front()).dumpIndex;
    const threads::ThreadDump& dump = *analysis.series.dumps[dumpIndex];
    const threads::LockGraph& graph = analysis.lockGraphs[dumpIndex];
    const auto addThreadLink = [&](threads::ThreadIndex thread, std::string text) {
        builder.coverFinding(source);
        builder.chain.links.push_back(
            {std::move(text), citeThread(source, analysis, dump, thread), source.origin->artifact});
    };
    if (source->id == "deadlock") {
        builder.addLink(source, source->title + '.');
        for (const threads::ThreadIndex index : graph.deadlocks.front() | std::views::take(maxCycleLength)) {
            const threads::ContendedLock& lock = *graph.findAwaitedLock(index);
            addThreadLink(index,
                          fmt::format("{} waits{} for a lock on {}, which {} holds.",
                                      threads::quoteName(dump.threads[index]),
                                      threads::formatPosition(dump.threads[index]),
                                      threads::getLockName(lock.use),
                                      threads::quoteName(dump.threads[lock.owner.value_or(index)])));
        }
        return graph.findAwaitedLock(graph.deadlocks.front().front())->use.className;
    }
    const threads::ContendedLock& lock = *threads::listBottlenecks(dump, graph).front();
    addThreadLink(lock.waiters.front(),
                  fmt::format("{} wait{} for a lock on {}.", formatCount(lock.waiters.size(), "thread"),
                              threads::formatPosition(dump.threads[lock.waiters.front()]),
                              threads::getLockName(lock.use)));
    addThreadLink(lock.owner.value_or(lock.waiters.front()), threads::describeLockOwner(dump, graph, lock));
    return lock.use.className;
}

/// A user who sees a freeze suspects the GC first.
void addGcExclusion(ChainBuilder& builder, const DiagnosedArtifact& origin)
{
    const ProcessEvidence& process = builder.process;
    if (!process.run || process.view->getPauses().empty() || !process.view->getLog().isComplete()
        || std::ranges::any_of(process.logDiagnosis->findings,
                               [](const Finding& finding) { return finding.severity > Severity::Note; }))
        return;
    // A frozen application allocates nothing, so its log ends slightly earlier.
    const Duration time = process.findRunTime(origin);
    if (!(time >= process.getLoggedTime().from && time <= process.getLoggedTime().to + 5min))
        return;
    const EventTable& events = process.view->getEvents();
    const EventIndex row = findLongestEventIndices(events, process.view->getPauses(), 1).front();
    builder.addLogFact({row},
                       fmt::format("GC is not the cause: its longest pause was {}.",
                                   formatDuration(events.getDuration(row))));
}

/// Only a thread that runs Java code can delay a safepoint. A recording has no samples of that time, and a
/// thread dump shows the thread only once it has reached a safepoint.
void addRunningThreadLink(ChainBuilder& builder, Duration freezeTime)
{
    const DiagnosedArtifact* origin = builder.process.findArtifact<ThreadDumpArtifact>();
    if (!origin || !(std::abs((builder.process.findRunTime(*origin) - freezeTime).toSeconds()) < 60)) {
        builder.requestCapture(live::CaptureKind::Threads, "To name that thread", "while the freezes occur");
        return;
    }
    const threads::ThreadAnalysis& analysis = getThreadAnalysis({nullptr, origin});
    std::vector<const threads::Thread*> candidates;
    for (const threads::ThreadHistory& history : analysis.histories) {
        const auto runningCount
            = std::ranges::count_if(history.samples, [](const threads::ThreadHistory::Sample& sample) {
                  return threads::classifyActivity(*sample.thread) == threads::Activity::Running;
              });
        if (runningCount == std::ssize(analysis.series.dumps))
            candidates.push_back(&history.getLatestThread());
    }
    if (candidates.size() != 1)
        return;
    const threads::Thread& thread = *candidates.front();
    Finding finding;
    finding.id = "hot-thread";
    threads::addEvidence(finding, analysis, analysis.getLastDump(), thread);
    builder.chain.links.push_back({fmt::format("The only thread that runs in every dump is {}{}.",
                                               threads::quoteName(thread), threads::formatPosition(thread)),
                                   std::move(finding), origin->artifact});
    if (const SourcedFinding hotThread = builder.findProblem("hot-thread");
        hotThread && hotThread->title.contains(threads::quoteName(thread)))
        builder.coverFinding(hotThread);
    addThreadProfileLink(builder, thread.name);
}

} // namespace

void buildLockChain(ChainBuilder& builder)
{
    const SourcedFinding deadlock = builder.findProblem("deadlock");
    const SourcedFinding freeze = builder.findProblem(jfr::freezeFindingId);
    const jfr::Recording* recording = freeze ? getRecording(*freeze.origin).get() : nullptr;
    const jfr::RecordedEvent* wait = recording ? jfr::findLongestWait(*recording) : nullptr;
    const bool isLockWait
        = wait && wait->getType() == jfr::EventType::LockWait && freeze->title.ends_with("lock");
    const SourcedFinding contention = deadlock
        ? deadlock
        : builder.findProblem("lock-contention", isLockWait ? Severity::Note : Severity::Warning);
    if (contention) {
        const std::string_view className = addLockLinks(builder, contention);
        const std::string_view waitedClassName
            = isLockWait ? recording->getText(*wait, wait->definition->textFields.front()) : "";
        // A thread dump has "java.lang.Class for com.example.Cache".
        if (isLockWait && className.substr(0, className.find(' ')) == waitedClassName)
            builder.addLink(freeze,
                            fmt::format("Waits for it lasted up to {}.", formatDuration(wait->duration)));
    } else if (isLockWait) {
        builder.addLink(freeze,
                        fmt::format("The thread \"{}\" waited {} for {}.",
                                    recording->symbols->getString(wait->thread),
                                    formatDuration(wait->duration), jfr::describeWait(*recording, *wait)));
        if (std::string owner = jfr::describeLockOwner(*recording, *wait); !owner.empty())
            builder.addLink(freeze, std::move(owner));
        builder.requestCapture(live::CaptureKind::Threads, "To get the stack of the lock's owner",
                               "while it is frozen");
    } else {
        return;
    }
    addGcExclusion(builder, contention ? *contention.origin : *freeze.origin);
}

void buildSafepointChain(ChainBuilder& builder)
{
    const SourcedFinding safepoint = builder.findLogProblem("slow-safepoint");
    if (!safepoint)
        return;
    const ProcessEvidence& process = builder.process;
    const GcLog& log = process.view->getLog();
    const EventIndex row = findFirstEvent(safepoint);
    const Duration startTime = log.events.getStartTime(row);
    const Duration timeToSafepoint = log.events.getTimeToSafepoint(row);
    if (!(timeToSafepoint > log.events.getDuration(row) * 0.5)
        || timeToSafepoint < process.logDiagnosis->goals.maxPause)
        return; // The finding names the VM operation, which is the cause.
    const std::string time = process.formatTime(startTime);
    builder.addLink(
        safepoint,
        fmt::format("The application froze for {}{}, because a thread was slow to reach a safepoint.",
                    formatDuration(log.events.getDuration(row)), time.empty() ? "" : " at " + time));
    addRunningThreadLink(builder, startTime);
}

} // namespace gclens
