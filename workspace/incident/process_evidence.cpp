#include "workspace/incident/process_evidence.h"

#include "core/formatting.h"
#include "logparse/analysis/wall_clock.h"
#include "workspace/artifact_assignment.h"
#include "workspace/importers/heap_dump_importer.h"
#include "workspace/incident/dump_pauses.h"

#include <map>
#include <ranges>

namespace gclens {
namespace {

struct ScoredArtifact {
    DiagnosedArtifact* item = nullptr;
    ProcessIdentity identity;
    int score = 0;
};

/// The log's findings are those of its worst run, which need not be the one that wrote the artifacts.
void selectRun(ProcessEvidence& process)
{
    if (process.view->getRuns().size() == 1)
        return;
    const auto analysis = std::make_shared<std::pair<LogView, GcDiagnosis>>(
        process.view->selectRun(process.run->getRun()), GcDiagnosis());
    analysis->second = diagnose(analysis->first, statisticsOf(analysis->first), process.logDiagnosis->goals);
    process = {process.run, &analysis->first, &analysis->second, process.artifacts, analysis};
}

/// Two artifacts can each fit a run, and still be of different processes. The one with less evidence is then
/// separated.
std::string findRivalArtifact(const ScoredArtifact& artifact, std::span<const ScoredArtifact> others)
{
    for (const ScoredArtifact& other : others) {
        if (const std::string reason = findContradiction(artifact.identity, other.identity);
            &other != &artifact && other.score >= artifact.score && !reason.empty())
            return formatSeparation(*artifact.item->artifact, other.item->artifact->getSourceNames().front(),
                                    reason);
    }
    return {};
}

} // namespace

std::vector<SourcedFinding> ProcessEvidence::listFindings(std::string_view id) const
{
    std::vector<SourcedFinding> findings;
    if (const Finding* finding = logDiagnosis ? logDiagnosis->find(id) : nullptr)
        findings.push_back({finding});
    for (const DiagnosedArtifact* artifact : artifacts | std::views::reverse) {
        if (const Finding* finding = artifact->diagnosis.find(id))
            findings.push_back({finding, artifact});
    }
    return findings;
}

bool ProcessEvidence::hasEnded() const
{
    return (run && run->getIdentity().hasEnded)
        || std::ranges::any_of(artifacts, [](const DiagnosedArtifact* item) {
               return item->artifact->getIdentity().hasEnded;
           });
}

TimeRange ProcessEvidence::getLoggedTime() const
{
    const auto segments = view->getRunSegments(run->getRun());
    return segments.empty() ? TimeRange() : TimeRange{segments.front().time.from, segments.back().time.to};
}

const Run* findWorstRun(const GcLog& log, const Diagnosis& logDiagnosis)
{
    for (const Finding& finding : logDiagnosis.findings) {
        for (const Evidence& evidence : finding.evidence) {
            if (evidence.itemIndex)
                return &log.findRun(*evidence.itemIndex);
        }
    }
    return nullptr;
}

Duration ProcessEvidence::findRunTime(const DiagnosedArtifact& artifact) const
{
    if (!run)
        return {};
    const Duration time = run->convertTime(artifact.artifact->getIdentity().getLastTime());
    if (time.hasValue() || &artifact != findArtifact<HeapDumpArtifact>())
        return time;
    // A log without dates still shows when its last dump was taken.
    const std::vector<EventIndex> rows = findHeapDumpEvents(*view);
    return rows.empty() ? Duration() : view->getEvents().getEndTime(rows.back());
}

std::string ProcessEvidence::formatTime(Duration runTime) const
{
    if (!run || !runTime.hasValue())
        return {};
    const Run& logRun = run->getRun();
    const WallTime date = computeRunDate(view->getLog(), logRun, runTime);
    if (!date.hasValue())
        return logRun.timeBase == TimeBase::Uptime ? "uptime " + formatDuration(runTime) : "";
    std::string text = formatDate(date);
    const std::size_t dayLength = text.find(' ') + 1;
    if (logRun.getEndTime() - logRun.getStartTime() >= 20min)
        text.erase(text.rfind(':'));
    const bool isLastDay = formatDate(computeRunDate(view->getLog(), logRun, logRun.getEndTime()))
                               .starts_with(text.substr(0, dayLength));
    return isLastDay ? text.substr(dayLength) : text;
}

std::vector<ProcessEvidence> groupEvidenceByProcess(const LogView& view, const GcDiagnosis& logDiagnosis,
                                                    std::span<DiagnosedArtifact> artifacts,
                                                    std::vector<std::string>& conflicts)
{
    const GcLog& log = view.getLog();
    std::vector<RunIdentity> runs;
    for (const Run* run : view.getRuns()) {
        // The errors of an application log can be a run of their own.
        if (!run->isEmpty() && !artifacts.empty() && (run->format != Format::unknown || runs.empty()))
            runs.emplace_back(log, *run);
    }
    // Without dates, an artifact fits a run and its restart equally. It was most likely taken for the
    // problem.
    std::ranges::stable_partition(runs, [worstRun = findWorstRun(log, logDiagnosis)](const RunIdentity& run) {
        return &run.getRun() != worstRun;
    });
    std::map<const RunIdentity*, std::vector<ScoredArtifact>> artifactsByRun;
    ArtifactList separateArtifacts;
    for (DiagnosedArtifact& item : artifacts) {
        ScoredArtifact scored{&item, item.artifact->getIdentity()};
        const RunIdentity* bestRun = nullptr;
        std::string reason;
        for (const RunIdentity& run : runs) {
            const std::expected<int, std::string> score = run.scoreArtifact(scored.identity);
            reason = score.error_or(reason);
            if (score.value_or(-1) >= scored.score)
                std::tie(bestRun, scored.score) = std::pair(&run, *score);
        }
        if (bestRun) {
            artifactsByRun[bestRun].push_back(std::move(scored));
            continue;
        }
        separateArtifacts.push_back(item.artifact);
        if (!runs.empty())
            conflicts.push_back(formatSeparation(*item.artifact, log.sources.front().name, reason));
    }
    std::vector<ProcessEvidence> processes;
    for (const auto& [run, candidates] : artifactsByRun | std::views::reverse) {
        ProcessEvidence process{*run, &view, &logDiagnosis};
        for (const ScoredArtifact& candidate : candidates) {
            if (std::string separation = findRivalArtifact(candidate, candidates); separation.empty()) {
                process.artifacts.push_back(candidate.item);
            } else {
                conflicts.push_back(std::move(separation));
                separateArtifacts.push_back(candidate.item->artifact);
            }
        }
        selectRun(process);
        processes.push_back(std::move(process));
    }
    for (const ArtifactList& list : splitByProcess(separateArtifacts)) {
        ProcessEvidence& process = processes.emplace_back();
        for (const auto& artifact : list)
            process.artifacts.push_back(
                &*std::ranges::find(artifacts, artifact, &DiagnosedArtifact::artifact));
    }
    for (ProcessEvidence& process : processes)
        std::ranges::stable_sort(process.artifacts, {}, [](const DiagnosedArtifact* item) {
            return item->artifact->getIdentity().getLastTime().date.getTimeSinceEpoch().getCount();
        });
    return processes;
}

} // namespace gclens
