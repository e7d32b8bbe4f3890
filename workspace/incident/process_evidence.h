#pragma once

#include "workspace/incident/jvm_diagnosis.h"

namespace gclens {

/// A finding, and the artifact that has it.
struct SourcedFinding {
    const Finding* finding = nullptr;
    const DiagnosedArtifact* origin = nullptr; ///< Null for the GC log.

    explicit operator bool() const { return finding != nullptr; }
    const Finding* operator->() const { return finding; }
};

/// The artifacts that are of one process, and the run of the GC log if it has one. A chain joins nothing
/// else.
struct ProcessEvidence {
    std::optional<RunIdentity> run = std::nullopt;
    const LogView* view = nullptr; ///< Set with `run`, as is `logDiagnosis`. Neither has another run, unless
                                   ///< `artifacts` is empty.
    const GcDiagnosis* logDiagnosis = nullptr;
    std::vector<DiagnosedArtifact*> artifacts = {}; ///< Of one kind, the latest is last.
    std::shared_ptr<const void> storage = nullptr;

    /// Returns the latest artifact of type `Derived`, or null.
    template <std::derived_from<Artifact> Derived>
    DiagnosedArtifact* findArtifact() const
    {
        const auto matches = std::ranges::find_last_if(artifacts, [](const DiagnosedArtifact* item) {
            return dynamic_cast<const Derived*>(item->artifact.get()) != nullptr;
        });
        return matches.empty() ? nullptr : matches.front();
    }

    /// Returns the findings with `id`: that of the GC log first, and then those of later artifacts first.
    std::vector<SourcedFinding> listFindings(std::string_view id) const;
    bool hasEnded() const;
    /// Returns the part of the run that `view` selects. Requires `run`.
    TimeRange getLoggedTime() const;
    /// Returns the time of the last capture in `artifact`, in the time base of the run.
    Duration findRunTime(const DiagnosedArtifact& artifact) const;
    /// Returns "02:40", "uptime 2 h 14 min", or an empty string if `runTime` is unknown.
    std::string formatTime(Duration runTime) const;
};

/// Returns the run of the most severe finding that cites an event, or null.
const Run* findWorstRun(const GcLog& log, const Diagnosis& logDiagnosis);

/// Returns the processes of the runs of `view` that have artifacts, then those without a run. Adds a sentence
/// to `conflicts` for each artifact that cannot be of a run. The result points into all arguments.
std::vector<ProcessEvidence> groupEvidenceByProcess(const LogView& view, const GcDiagnosis& logDiagnosis,
                                                    std::span<DiagnosedArtifact> artifacts,
                                                    std::vector<std::string>& conflicts);

/// Compares the heap dumps of `process` with its GC log. Reduces a leak finding that the log does not support
/// to a note. Removes a dump that contradicts the log, and adds a sentence to `conflicts`.
void reconcileDumps(ProcessEvidence& process, std::vector<std::string>& conflicts);

/// The live set was at most `size` at `row`.
struct LiveSetBound {
    EventIndex row = 0;
    Bytes size;
};

/// Returns the lowest heap usage after a GC in the second half of the time before `dump`, if the dump has
/// much more.
std::optional<LiveSetBound> findGrowthBeforeDump(const ProcessEvidence& process,
                                                 const DiagnosedArtifact& dump);

} // namespace gclens
