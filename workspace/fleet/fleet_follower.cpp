#include "workspace/fleet/fleet_follower.h"

#include "core/parallel.h"
#include "workspace/importers/gc_log_importer.h"

#include <fmt/core.h>

#include <filesystem>

namespace gclens {

std::optional<std::string> FleetFollower::findUnsupportedReason(const Fleet& fleet)
{
    // Each JVM keeps its log and a spool file open, and the usual limit is 1024 file descriptors.
    constexpr std::size_t maxJvmCount = 200;
    if (fleet.jvms.size() > maxJvmCount)
        return fmt::format("Cannot follow {} JVMs: the limit is {}.", fleet.jvms.size(), maxJvmCount);
    for (const FleetMember& jvm : fleet.jvms) {
        if (!jvm.analysis->instance.runIndexes.empty())
            return fmt::format(
                "Follow mode requires separate files for each JVM, but {} shares its log with another.",
                jvm.getName());
        for (const std::string& path : getGcLog(jvm.analysis->instance).getSourceNames()) {
            if (std::error_code ignoredError; !std::filesystem::is_regular_file(path, ignoredError))
                return fmt::format("Cannot follow {}: it is not a regular file.", path);
        }
    }
    return std::nullopt;
}

FleetFollower::FleetFollower(const Fleet& fleet)
{
    for (const FleetMember& jvm : fleet.jvms) {
        const std::shared_ptr<const Artifact> gcLog = requireGcLog(jvm.analysis->instance);
        std::vector<Input> inputs;
        for (const std::string& path : gcLog->getSourceNames())
            inputs.push_back({path});
        m_jvms.push_back(
            {jvm.getName(),
             std::make_shared<LogInput>(std::move(inputs), SourceAccess::Seekable, FollowMode::Enabled),
             jvm.analysis->instance.artifacts});
        std::erase(m_jvms.back().otherArtifacts, gcLog);
    }
}

bool FleetFollower::pollInput(const std::stop_token& stop)
{
    bool hasNewData = false;
    for (const FollowedJvm& jvm : m_jvms)
        hasNewData |= jvm.input->pollInput(stop);
    return hasNewData;
}

LoadedJvms FleetFollower::loadJvms(const LoadOptions& options, const std::stop_token& stop)
{
    LoadedJvms result{std::vector<JvmInstance>(m_jvms.size()), {}};
    parallelFor(m_jvms.size(), true, [&](std::size_t index) {
        const auto& [name, input, otherArtifacts] = m_jvms[index];
        const auto owner
            = std::make_shared<const std::pair<std::shared_ptr<LogInput>, std::shared_ptr<const Artifact>>>(
                input, importGcLog(*input, options, stop));
        result.jvms[index] = {.name = name, .artifacts = {{owner, owner->second.get()}}};
        result.jvms[index].artifacts.append_range(otherArtifacts);
    });
    return result;
}

} // namespace gclens
