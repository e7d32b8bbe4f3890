#include "core/formatting.h"

#include "jfr/diagnosis/dominant_methods.h"
#include "jfr/diagnosis/recording_diagnosis.h"
#include "jfr/recorded_run.h"
#include "live/capture.h"
#include "workspace/importers/heap_dump_importer.h"
#include "workspace/importers/jfr_importer.h"
#include "workspace/incident/chain_builder.h"

#include <fmt/core.h>

// From a high CPU load to the GC threads and their cause, or to one method.
namespace gclens {
namespace {

void addGcThreadLink(ChainBuilder& builder, SourcedFinding hotThreads)
{
    double cpuPercent = 0;
    for (const threads::HotThread& thread : getThreadAnalysis(hotThreads).getHotThreads())
        cpuPercent += threads::isGcThread(*thread.sample.thread) ? thread.cpuPercent : 0;
    builder.addLink(hotThreads, fmt::format("GC threads use {:.0f} % of a core.", cpuPercent));
}

/// A live set that leaves little free space makes every GC frequent and expensive.
void addLiveSetLink(ChainBuilder& builder)
{
    const DiagnosedArtifact* dump = builder.process.findArtifact<HeapDumpArtifact>();
    if (!dump || !dump->dumpFacts || dump->dumpFacts->suspects.empty())
        return;
    const DumpFacts::Suspect& suspect = dump->dumpFacts->suspects.front();
    if (suspect.retainedSize >= builder.process.run->getRun().jvm.maxHeap * (1.0 / 3))
        builder.addFact(*dump, "heap-leak", suspect.description + '.', {});
}

void addResponsibleCodeLink(ChainBuilder& builder, std::string_view findingId)
{
    const DiagnosedArtifact* recording = builder.process.findArtifact<RecordingArtifact>();
    const jfr::RecordedRun* recordedRun = jfr::findRecordedRun(builder.process.run->getRun());
    const std::string text
        = recording && recordedRun ? recordedRun->describeResponsibleCode(findingId, {}) : "";
    if (!text.empty())
        builder.addFact(*recording, findingId,
                        text.substr(0, text.find(". ")) + (text.contains(". ") ? "." : ""), {});
    else if (!recording)
        builder.requestCapture(live::CaptureKind::Jfr,
                               findingId == "explicit-gc" ? "To name the caller"
                                                          : "To name the code that allocates");
}

} // namespace

void buildGcOverheadChain(ChainBuilder& builder)
{
    // A recording names the code behind each of these.
    constexpr std::string_view findingIds[]
        = {"explicit-gc",      "humongous-allocation", "premature-promotion",
           "allocation-stall", "degenerated-gc",       "low-throughput"};
    const SourcedFinding hotThreads = builder.findHotGcThreads();
    const auto findings = builder.process.run ? std::span(builder.process.logDiagnosis->findings)
                                              : std::span<const Finding>();
    const auto worst = std::ranges::find_if(findings, [&](const Finding& finding) {
        const SourcedFinding source = std::ranges::contains(findingIds, finding.id)
            ? builder.findLogProblem(finding.id)
            : SourcedFinding();
        // A call of System.gc() by a tool has no caller, and the host's stalls have no cause in the
        // application.
        return source && !source->title.contains("jcmd") && source->causedBy != "machine-stall"
            && source->causedBy != "kernel-time" && source->causedBy != "metaspace-gc";
    });
    if (worst == findings.end()) {
        if (hotThreads)
            addGcThreadLink(builder, hotThreads);
        if (hotThreads && !builder.process.run)
            builder.requestGcLog("To see what keeps them busy");
        return;
    }
    const SourcedFinding problem{&*worst};
    const Finding* cause = builder.process.logDiagnosis->find(problem->causedBy);
    builder.coverFinding(problem);
    if (hotThreads)
        addGcThreadLink(builder, hotThreads);
    builder.addLink(problem, problem->title + '.');
    if (cause)
        builder.addLink({cause}, fmt::format("The cause: {}.", cause->title));
    if (problem->id != "explicit-gc")
        addLiveSetLink(builder);
    addResponsibleCodeLink(builder, problem->id);
}

std::optional<jfr::DominantMethod> addThreadProfileLink(ChainBuilder& builder, std::string_view threadName)
{
    const DiagnosedArtifact* origin = builder.process.findArtifact<RecordingArtifact>();
    const auto method = origin && !threadName.empty()
        ? jfr::findHotMethod({getRecording(*origin)}, std::string(threadName))
        : std::nullopt;
    if (!method)
        return std::nullopt;
    builder.addFact(*origin, jfr::hotMethodFindingId,
                    fmt::format("{} of its CPU samples are in {}.",
                                formatPercent(Count(method->sampleCount) / Count(method->totalCount)),
                                method->name),
                    method->formatBasis("CPU sample"));
    if (const SourcedFinding hotMethod = builder.findProblem(jfr::hotMethodFindingId, Severity::Note);
        hotMethod && hotMethod->title.contains(method->name))
        builder.coverFinding(hotMethod);
    return method;
}

void buildHotThreadChain(ChainBuilder& builder)
{
    const SourcedFinding hotThread = builder.findProblem("hot-thread");
    if (!hotThread) {
        if (const SourcedFinding hotMethod = builder.findProblem(jfr::hotMethodFindingId, Severity::Note))
            builder.addLink(hotMethod, hotMethod->title + '.');
        return;
    }
    const threads::Thread& thread
        = *getThreadAnalysis(hotThread).findCitedThread(hotThread->evidence.front()).thread;
    builder.addLink(hotThread, hotThread->title + '.');
    if (const auto method = addThreadProfileLink(builder, thread.name))
        builder.chain.recommendation = fmt::format("If this load is unexpected, look in {} for a loop that "
                                                   "does not end or that polls without waiting.",
                                                   method->name);
    else if (!thread.stack->frames.empty() && !builder.process.findArtifact<RecordingArtifact>())
        builder.requestCapture(live::CaptureKind::Jfr, "To get its profile");
}

} // namespace gclens
