#pragma once

#include "workspace/artifact.h"

#include <span>

// Assigns artifacts to JVMs by what they tell about their process. Paths only break ties.
namespace gclens {

/// A JVM whose log can still be completed.
struct JvmCandidate {
    GcLog* log = nullptr;
    std::vector<std::size_t> runIndexes;
    std::size_t groupIndex = 0; ///< Of its SourceGroup.
    ArtifactList artifacts = {};
};

struct GroupedArtifact {
    std::shared_ptr<const Artifact> artifact;
    std::optional<std::size_t> groupIndex; ///< Of the GC log to which its path assigns it.
};

/// Adds each of `artifacts` to the one JVM that it matches best, and returns the others. Adds a warning for
/// each of those that contradicts the log beside it.
ArtifactList assignArtifacts(std::span<const GroupedArtifact> artifacts, std::span<JvmCandidate> jvms,
                             std::vector<ParseWarning>& warnings);

/// Adds what the artifacts of `jvm` tell to its runs: memory sizes and capture times.
void completeRuns(JvmCandidate& jvm);

/// Splits artifacts that have no GC log into lists without contradictions.
std::vector<ArtifactList> splitByProcess(const ArtifactList& artifacts);

/// Returns "heap.hprof: not joined with gc.log, as its pid is 7, not 8."
std::string formatSeparation(const Artifact& artifact, std::string_view otherSourceName,
                             std::string_view reason);

} // namespace gclens
