#pragma once

#include "jvmreports/oom_kill.h"
#include "workspace/artifact.h"

namespace gclens {

struct OomKillArtifact final : Artifact {
    static constexpr std::string_view kindId = "oom-kill";

    explicit OomKillArtifact(oom_kill::Kill lastKill)
        : Artifact(kindId, {lastKill.evidence.sourceName})
        , kill(std::move(lastKill))
    {
    }

    ProcessIdentity getIdentity() const override { return {.pid = kill.pid, .hasEnded = true}; }

    oom_kill::Kill kill;
};

} // namespace gclens
