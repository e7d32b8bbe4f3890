#pragma once

#include "workspace/fleet/fleet.h"
#include "workspace/jvm_follower.h"

namespace gclens {

/// Follows each JVM of a fleet in its own files. JVMs that start later are not added.
class FleetFollower final : public JvmFollower {
public:
    /// Returns why the JVMs of `fleet` cannot be followed, or nullopt if they can.
    static std::optional<std::string> findUnsupportedReason(const Fleet& fleet);

    /// Reads nothing. findUnsupportedReason() must have returned nullopt for `fleet`.
    explicit FleetFollower(const Fleet& fleet);

    bool pollInput(const std::stop_token& stop) override;
    LoadedJvms loadJvms(const LoadOptions& options, const std::stop_token& stop) override;

private:
    struct FollowedJvm {
        std::string name;
        std::shared_ptr<LogInput> input;
        ArtifactList otherArtifacts; ///< All except the GC log.
    };

    std::vector<FollowedJvm> m_jvms;
};

} // namespace gclens
