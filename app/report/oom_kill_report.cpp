#include "app/report/artifact_digest.h"
#include "workspace/importers/oom_kill_importer.h"

namespace gclens {

extern constexpr ArtifactReporter oomKillReporter{
    .kind = OomKillArtifact::kindId,
    .label = "OOM kill",
    .format = "oom-kill",
    .listFindingIds = [] { return std::vector{oom_kill::findingId}; },
    .buildDigest =
        [](const Artifact& artifact, const DigestContext&) {
            return ArtifactDigest{
                .description = "report of an OOM kill",
                .diagnosis = oom_kill::diagnoseKill(static_cast<const OomKillArtifact&>(artifact).kill)};
        },
};

} // namespace gclens
