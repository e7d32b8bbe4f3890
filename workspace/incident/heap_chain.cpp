#include "core/formatting.h"
#include "jfr/diagnosis/code_sites.h"
#include "jfr/diagnosis/dominant_methods.h"
#include "live/capture.h"
#include "logparse/model/source_path.h"
#include "workspace/importers/heap_dump_importer.h"
#include "workspace/importers/jfr_importer.h"
#include "workspace/incident/chain_builder.h"

#include <fmt/core.h>

// From the growth of the heap to the field that retains the objects, and to the method that allocates them.
namespace gclens {
namespace {

/// Returns the latest dump that is not from before the leak, or null.
const DiagnosedArtifact* findDumpOfLeak(const ProcessEvidence& process, EventIndex firstRow,
                                        bool isLeakLogged)
{
    const DiagnosedArtifact* dump = process.findArtifact<HeapDumpArtifact>();
    const bool isTooEarly = dump && isLeakLogged
        && process.findRunTime(*dump) < process.view->getEvents().getStartTime(firstRow)
        && !dump->diagnosis.find("heap-leak");
    return dump && dump->dumpFacts && !isTooEarly ? dump : nullptr;
}

void addLeakLink(ChainBuilder& builder, SourcedFinding leak, SourcedFinding thrashing,
                 std::span<const SourcedFinding> errors)
{
    const ProcessEvidence& process = builder.process;
    const LeakTrend* trend = process.logDiagnosis->findLeak(MemoryPool::Heap);
    std::string outcome;
    if (!errors.empty()) {
        outcome = ", and ran out" + builder.formatErrorTime(errors);
    } else if (thrashing) {
        const std::string time
            = process.formatTime(process.view->getEvents().getStartTime(findFirstEvent(thrashing)));
        outcome = time.empty() ? ", and is full" : ", and was full at " + time;
    } else if (const std::string time
               = trend && !process.hasEnded() ? process.formatTime(trend->predictedExhaustionTime) : "";
               !time.empty()) {
        outcome = ", and at that rate is full at about " + time;
    }
    builder.addLink(
        leak, fmt::format("The heap {}{}.", builder.describeLeak(*leak.finding, MemoryPool::Heap), outcome));
}

/// Returns ", up from 1.1 GB in heap-1.hprof", or an empty string.
std::string describeGrowthBetweenDumps(const ProcessEvidence& process, const DiagnosedArtifact& dump)
{
    const DumpFacts::Suspect& suspect = dump.dumpFacts->suspects.front();
    const auto getDirectory = [](const DiagnosedArtifact& item) {
        return getSourceDirectory(item.artifact->getSourceNames().front());
    };
    for (const DiagnosedArtifact* earlier : process.artifacts) {
        // Without a log, the dumps of two directories may be those of two pods with the same pid.
        if (earlier == &dump || !earlier->dumpFacts
            || (!process.run && getDirectory(*earlier) != getDirectory(dump)))
            continue;
        const std::vector<DumpFacts::Suspect>& suspects = earlier->dumpFacts->suspects;
        if (const auto same = std::ranges::find(suspects, suspect.owner, &DumpFacts::Suspect::owner);
            same != suspects.end() && same->retainedSize < suspect.retainedSize * 0.9)
            return fmt::format(", up from {} in {}", formatBytes(same->retainedSize),
                               earlier->artifact->formatFileNames());
    }
    return {};
}

/// Returns the suspect that it has added, or null.
const DumpFacts::Suspect* addSuspectLink(ChainBuilder& builder, const DiagnosedArtifact& dump)
{
    const DumpFacts& facts = *dump.dumpFacts;
    const Finding* finding = dump.diagnosis.find("heap-leak");
    // The objects that were there before a leak can outweigh it.
    const LeakTrend* trend
        = builder.process.run ? builder.process.logDiagnosis->findLeak(MemoryPool::Heap) : nullptr;
    const Bytes minSize
        = trend ? (trend->lastUsedBytes - trend->firstUsedBytes) * 0.5 : facts.reachableSize * 0.25;
    if (facts.suspects.empty() || (!finding && facts.suspects.front().retainedSize < minSize)) {
        if (facts.reachableSize.hasValue()) // A truncated dump may lack that field.
            builder.addFact(dump, "heap-leak", "No single field retains much of the heap.",
                            formatBytes(facts.reachableSize) + " reachable");
        return nullptr;
    }
    const DumpFacts::Suspect& suspect = facts.suspects.front();
    const std::string text = suspect.description + describeGrowthBetweenDumps(builder.process, dump) + '.';
    if (finding)
        builder.addLink({finding, &dump}, text);
    else
        builder.addFact(dump, "heap-leak", text, {});
    return &suspect;
}

/// A recording has paths from GC roots if they were requested, or if the JVM wrote it at an OutOfMemoryError.
bool addRootPathLink(ChainBuilder& builder, const DiagnosedArtifact& origin)
{
    const jfr::Recording& recording = *getRecording(origin);
    const std::vector<jfr::OldObjectGroup> groups = jfr::groupOldObjects(recording);
    const std::size_t totalCount = jfr::listOldObjectSamples(recording).size();
    if (groups.empty() || groups.front().referenceChain.empty()
        || 2 * groups.front().sampleCount <= totalCount)
        return false;
    builder.addFact(
        origin, "heap-leak", fmt::format("Most old objects are held by {}.", groups.front().referenceChain),
        fmt::format("{} of {}", groups.front().sampleCount, formatCount(totalCount, "old-object sample")));
    return true;
}

/// Returns false if no method stands out in the recording.
bool addAllocationLink(ChainBuilder& builder, const DiagnosedArtifact& origin,
                       const DumpFacts::Suspect* suspect)
{
    const jfr::RecordingPtr& recording = getRecording(origin);
    const jfr::LeakedObjects objects = suspect
        ? jfr::LeakedObjects{suspect->contentClassName, suspect->ownerClassName}
        : jfr::LeakedObjects();
    const auto addSource = [&](const jfr::DominantMethod& method, std::string_view adverb,
                               std::string_view sampleName) {
        builder.addFact(origin, "heap-leak",
                        fmt::format("{} are {}allocated in {}.",
                                    suspect ? "These objects" : "The surviving objects", adverb, method.name),
                        method.formatBasis(sampleName));
    };
    if (const auto method = jfr::findOldObjectSource(*recording, objects))
        addSource(*method, "", "old-object sample");
    else if (const auto allocator = jfr::findAllocationSource(recording, objects))
        addSource(*allocator, "probably ", "related allocation sample");
    else
        return false;
    return true;
}

/// Without a logged leak, the log does not link the failures shortly before an OutOfMemoryError to it.
void coverFinalFailures(ChainBuilder& builder)
{
    for (const std::string_view id :
         {"allocation-stall", "degenerated-gc", "concurrent-mode-failure", "promotion-failure", "old-full"}) {
        const SourcedFinding failure = builder.findLogProblem(id);
        if (failure && failure->causedBy.empty()
            && builder.process.run->getRun().getEndTime()
                    - builder.process.view->getEvents().getStartTime(findFirstEvent(failure))
                < 5min)
            builder.coverFinding(failure);
    }
}

} // namespace

void buildHeapChain(ChainBuilder& builder)
{
    const ProcessEvidence& process = builder.process;
    const SourcedFinding leak = builder.findLogProblem("heap-leak");
    const SourcedFinding thrashing = builder.findLogProblem("heap-exhausted");
    const std::vector<SourcedFinding> errors = builder.listErrors(ExhaustedMemory::Heap);
    const SourcedFinding root = leak ? leak
        : thrashing                  ? thrashing
        : errors.empty()             ? SourcedFinding()
                                     : errors.front();
    if (!root && !builder.findProblem("heap-leak"))
        return;
    const EventIndex firstRow = root && !root.origin ? findFirstEvent(root) : 0;
    const DiagnosedArtifact* dump = findDumpOfLeak(process, firstRow, static_cast<bool>(leak));
    // An error is a symptom. The finding that names the field is the better root.
    if (!leak && !thrashing)
        builder.coverFinding(builder.findProblem("heap-leak"));
    if (leak) {
        addLeakLink(builder, leak, thrashing, errors);
    } else if (!errors.empty()) {
        builder.coverFinding(thrashing);
        builder.addLink(errors.front(), builder.describeErrors("The heap", errors));
    } else if (thrashing) {
        builder.addLink(thrashing, thrashing->title + '.');
    } else if (const auto bound = dump ? findGrowthBeforeDump(process, *dump) : std::nullopt) {
        builder.addLogFact({bound->row},
                           fmt::format("The live set grew from at most {} at {} to {} at {}.",
                                       formatBytes(bound->size),
                                       process.formatTime(process.view->getEvents().getStartTime(bound->row)),
                                       formatBytes(dump->dumpFacts->reachableSize),
                                       process.formatTime(process.findRunTime(*dump))));
    }
    const DumpFacts::Suspect* suspect = dump ? addSuspectLink(builder, *dump) : nullptr;
    if (suspect && !builder.chain.links.empty())
        builder.chain.recommendation = leak || !root
            ? suspect->recommendation
            : suspect->recommendation + " If it is meant to be that large, raise -Xmx.";
    const DiagnosedArtifact* recording = process.findArtifact<RecordingArtifact>();
    if (!dump && !(recording && root && addRootPathLink(builder, *recording)))
        builder.requestCapture(live::CaptureKind::HeapDump, "To name the field that retains the memory");
    if (suspect && builder.chain.links.size() == 1) {
        builder.chain.recommendation.clear();
        if (!process.run)
            builder.requestGcLog("To tell a leak from a large cache");
    }
    if (!(recording && (suspect || leak) && addAllocationLink(builder, *recording, suspect)) && suspect)
        builder.requestCapture(live::CaptureKind::Jfr, "To name the code that allocates these objects");
    builder.addConsequences(root, firstRow);
    std::ranges::for_each(errors, std::bind_front(&ChainBuilder::coverFinding, &builder));
    if (suspect && !errors.empty())
        coverFinalFailures(builder);
    if (root)
        builder.coverFinding(builder.findHotGcThreads());
    // An earlier dump shows the same leak.
    if (suspect)
        builder.coverDuplicates("heap-leak");
}

} // namespace gclens
