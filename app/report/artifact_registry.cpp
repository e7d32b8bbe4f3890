#include "app/report/artifact_digest.h"

#include <algorithm>

namespace gclens {

// Each is defined beside the report of its kind.
extern const ArtifactReporter crashReporter;
extern const ArtifactReporter heapDumpReporter;
extern const ArtifactReporter threadDumpReporter;
extern const ArtifactReporter nativeMemoryReporter;
extern const ArtifactReporter recordingReporter;
extern const ArtifactReporter jvmSettingsReporter;
extern const ArtifactReporter oomKillReporter;

std::span<const ArtifactReporter* const> getArtifactReporters()
{
    static constexpr const ArtifactReporter* reporters[] = {
        &crashReporter,     &heapDumpReporter,    &threadDumpReporter, &nativeMemoryReporter,
        &recordingReporter, &jvmSettingsReporter, &oomKillReporter,
    };
    return reporters;
}

const ArtifactReporter* findReporter(const Artifact& artifact)
{
    const auto reporter
        = std::ranges::find(getArtifactReporters(), artifact.getKind(), &ArtifactReporter::kind);
    return reporter == getArtifactReporters().end() ? nullptr : *reporter;
}

} // namespace gclens
