#pragma once

#include "live/jvm_settings.h"
#include "workspace/artifact.h"

namespace gclens {

/// The output of `gclens capture PID flags` or of `jcmd PID VM.flags -all`.
struct JvmSettingsArtifact final : Artifact {
    static constexpr std::string_view kindName = "jvm-flags";

    JvmSettingsArtifact(const std::string& sourceName, live::JvmSettings parsedSettings)
        : Artifact(kindName, {sourceName})
        , settings(std::move(parsedSettings))
    {
    }

    live::JvmSettings settings;
};

} // namespace gclens
