#pragma once

#include "app/window/shell/loaded_source.h"
#include "workspace/incident/jvm_diagnosis.h"

#include <map>

namespace gclens {

/// Adds the findings of dumps, recordings and crash reports to the fleet of a group. It analyses each
/// artifact once, and one at a time, so that only one heap dump is in memory.
class GroupDiagnoser {
public:
    static bool isApplicable(const LoadedSource& source);

    /// Returns a copy of `source` that is ranked by all artifacts, or null if a stop was requested. Any
    /// thread may call it, but only one at a time.
    SourcePtr diagnoseSource(const LoadedSource& source, const std::stop_token& stop);

private:
    using ArtifactResult = std::expected<DiagnosedArtifact, std::string>;

    const ArtifactResult& diagnoseArtifact(const std::shared_ptr<const Artifact>& artifact,
                                           const JvmInstance& jvm, const std::stop_token& stop);

    std::map<std::shared_ptr<const Artifact>, ArtifactResult> m_results;
};

} // namespace gclens
