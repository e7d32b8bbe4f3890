#include "app/window/shell/group_diagnoser.h"

#include "app/report/artifact_digest.h"
#include "app/window/shell/background.h"
#include "app/window/widgets/styling.h"
#include "core/errors.h"

namespace gclens {

bool GroupDiagnoser::isApplicable(const LoadedSource& source)
{
    return source.isGroup() && std::ranges::any_of(source.fleet.jvms, &FleetMember::hasPendingArtifacts);
}

SourcePtr GroupDiagnoser::diagnoseSource(const LoadedSource& source, const std::stop_token& stop)
try {
    LoadedSource result = source;
    for (FleetMember& jvm : result.fleet.jvms) {
        std::vector<DiagnosedArtifact> artifacts;
        for (const auto& artifact : jvm.analysis->instance.artifacts) {
            if (!findReporter(*artifact))
                continue;
            if (const ArtifactResult& diagnosed = diagnoseArtifact(artifact, jvm.analysis->instance, stop))
                artifacts.push_back(*diagnosed);
            else
                result.warnings.append(toQString(diagnosed.error()));
        }
        jvm.incidentDiagnosis = std::make_shared<const JvmDiagnosis>(
            diagnoseJvm(jvm.analysis->view, jvm.analysis->diagnosis, std::move(artifacts)));
    }
    rankFleet(result.fleet);
    return makeSharedWithAsyncDelete<LoadedSource>(std::move(result));
} catch (const Cancelled&) {
    return nullptr;
}

const GroupDiagnoser::ArtifactResult&
GroupDiagnoser::diagnoseArtifact(const std::shared_ptr<const Artifact>& artifact, const JvmInstance& jvm,
                                 const std::stop_token& stop)
{
    if (const auto entry = m_results.find(artifact); entry != m_results.end())
        return entry->second;
    try {
        const ArtifactDigest digest = buildDigest(artifact, {.jvm = jvm, .stop = stop});
        return m_results[artifact] = listDiagnosedArtifacts({&digest, 1}).front();
    } catch (const InputError& error) {
        return m_results[artifact] = std::unexpected(error.what());
    }
}

} // namespace gclens
