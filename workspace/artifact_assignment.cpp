#include "workspace/artifact_assignment.h"

#include "logparse/model/source_path.h"

#include <fmt/core.h>

#include <ranges>

namespace gclens {
namespace {

struct RunCandidate {
    JvmCandidate* jvm = nullptr;
    RunIdentity identity;
    std::string_view sourceName;
};

struct RunMatch {
    RunCandidate* run = nullptr; ///< Null if no run matches, or if those of two JVMs match equally well.
    int score = 0;
    std::string separation = {}; ///< Set if the log beside the artifact contradicts it.
};

std::vector<RunCandidate> listRunCandidates(std::span<JvmCandidate> jvms)
{
    std::vector<RunCandidate> runs;
    for (JvmCandidate& jvm : jvms) {
        const GcLog& log = *jvm.log;
        for (const std::size_t index : jvm.runIndexes) {
            const Run& run = log.runs[index];
            // The errors of an application log can be a run of their own, which says nothing about the
            // process.
            if (run.format == Format::unknown && jvm.runIndexes.size() > 1 && index != jvm.runIndexes.front())
                continue;
            const std::uint32_t sourceIndex
                = run.isEmpty() ? 0 : log.events.getLocation(run.getFirstRow()).sourceIndex;
            runs.push_back({&jvm, {log, run}, log.sources[sourceIndex].name});
        }
    }
    return runs;
}

/// Returns true for "pod-1-heap.hprof" and "pod-1-gc.log", but not for "pod-12-gc.log".
bool haveCommonNamePrefix(std::string_view path, std::string_view logPath)
{
    const std::size_t prefixEnd = logPath.rfind("gc");
    return prefixEnd != std::string_view::npos
        && prefixEnd > logPath.size() - getSourceFileName(logPath).size()
        && path.starts_with(logPath.substr(0, prefixEnd));
}

RunMatch findBestRun(const GroupedArtifact& item, const ProcessIdentity& identity,
                     std::span<RunCandidate> runs, bool isOnlyJvm)
{
    const Artifact& artifact = *item.artifact;
    RunMatch best;
    bool isTie = false;
    for (RunCandidate& run : runs) {
        const bool isBeside = item.groupIndex == run.jvm->groupIndex;
        const std::string_view streamName = run.identity.getRun().streamName;
        const bool hasSameStream = !streamName.empty() && artifact.getStreamName() == streamName;
        const std::expected<int, std::string> evidence = run.identity.scoreArtifact(identity);
        if (!evidence) {
            if (isBeside || isOnlyJvm)
                best.separation = formatSeparation(artifact, run.sourceName, evidence.error());
            continue;
        }
        // Replicas run at the same time, so an equal time alone must not move a file to another directory.
        const int pathScore = (isBeside || isOnlyJvm ? 3 : 0)
            + (hasSameStream ? RunIdentity::conclusiveScore : 0)
            + (haveCommonNamePrefix(artifact.getSourceNames().front(), run.sourceName) ? 2 : 0);
        const int score = *evidence + pathScore;
        const int minScore = pathScore > 0 || !item.groupIndex ? 1 : RunIdentity::conclusiveScore;
        if (score < std::max(minScore, best.score))
            continue;
        isTie = score == best.score && (isTie || best.run->jvm != run.jvm);
        best = {&run, score, std::move(best.separation)};
    }
    best.run = isTie ? nullptr : best.run;
    return best;
}

} // namespace

ArtifactList assignArtifacts(std::span<const GroupedArtifact> artifacts, std::span<JvmCandidate> jvms,
                             std::vector<ParseWarning>& warnings)
{
    if (artifacts.empty())
        return {};
    std::vector<RunCandidate> runs = listRunCandidates(jvms);
    std::vector<ProcessIdentity> identities;
    // One artifact can supply the pid by which another matches.
    for (const GroupedArtifact& item : artifacts) {
        const ProcessIdentity& identity = identities.emplace_back(item.artifact->getIdentity());
        RunCandidate* run = findBestRun(item, identity, runs, jvms.size() == 1).run;
        if (run && run->identity.scoreArtifact(identity).value_or(0) >= RunIdentity::conclusiveScore)
            run->identity.addArtifact(identity);
    }
    ArtifactList unassigned;
    for (const auto [item, identity] : std::views::zip(artifacts, identities)) {
        RunMatch match = findBestRun(item, identity, runs, jvms.size() == 1);
        (match.run ? match.run->jvm->artifacts : unassigned).push_back(item.artifact);
        if (!match.run && !match.separation.empty())
            warnings.push_back({std::move(match.separation)});
    }
    return unassigned;
}

void completeRuns(JvmCandidate& jvm)
{
    for (const auto& artifact : jvm.artifacts) {
        const ProcessIdentity identity = artifact->getIdentity();
        for (const std::size_t index : jvm.runIndexes) {
            Run& run = jvm.log->runs[index];
            artifact->completeJvmInfo(run.jvm); // These sizes hold for other runs of an application too.
            const RunIdentity runIdentity(*jvm.log, run);
            if (!runIdentity.scoreArtifact(identity))
                continue;
            // An uptime alone fits any run that is long enough.
            if (!identity.captureKind || run.isEmpty()
                || (jvm.runIndexes.size() > 1 && !run.timeBaseOrigin.hasValue()))
                continue;
            for (const ProcessTime time : identity.times) {
                const Duration runTime = runIdentity.convertTime(time);
                // The JVM logs nothing while it writes a dump, or after it has crashed.
                if (runTime >= run.getStartTime() && runTime <= run.getEndTime() + 1s)
                    run.captures.push_back({*identity.captureKind, std::min(runTime, run.getEndTime())});
            }
        }
    }
}

std::vector<ArtifactList> splitByProcess(const ArtifactList& artifacts)
{
    std::vector<ArtifactList> lists;
    std::vector<std::vector<ProcessIdentity>> identityLists;
    // Those with a start date tell the processes apart, so that the others can follow their directories.
    ArtifactList orderedArtifacts = artifacts;
    std::ranges::stable_partition(
        orderedArtifacts, [](const auto& artifact) { return artifact->getIdentity().startDate.hasValue(); });
    for (const auto& artifact : orderedArtifacts) {
        ProcessIdentity identity = artifact->getIdentity();
        const std::string_view directory = getSourceDirectory(artifact->getSourceNames().front());
        std::size_t bestIndex = lists.size();
        int bestScore = -1;
        for (std::size_t index = 0; index < lists.size(); ++index) {
            const auto contradicts
                = [&](const ProcessIdentity& other) { return !findContradiction(identity, other).empty(); };
            const int score
                = (std::ranges::contains(identityLists[index], identity.pid, &ProcessIdentity::pid) ? 1 : 0)
                + (getSourceDirectory(lists[index].front()->getSourceNames().front()) == directory ? 2 : 0);
            if (score > bestScore && std::ranges::none_of(identityLists[index], contradicts))
                std::tie(bestIndex, bestScore) = std::pair(index, score);
        }
        lists.resize(std::max(lists.size(), bestIndex + 1));
        identityLists.resize(lists.size());
        lists[bestIndex].push_back(artifact);
        identityLists[bestIndex].push_back(std::move(identity));
    }
    for (ArtifactList& list : lists)
        std::ranges::sort(list, {},
                          [&](const auto& artifact) { return std::ranges::find(artifacts, artifact); });
    return lists;
}

std::string formatSeparation(const Artifact& artifact, std::string_view otherSourceName,
                             std::string_view reason)
{
    return fmt::format("{}: not joined with {}, as {}.", artifact.formatFileNames(),
                       getSourceFileName(otherSourceName), reason);
}

} // namespace gclens
