#pragma once

#include "jvmreports/nmt/usage_rules.h"
#include "workspace/artifact.h"

namespace gclens {

struct NativeMemoryArtifact : Artifact {
    static constexpr std::string_view kindId = "native-memory";

    explicit NativeMemoryArtifact(nmt::UsageSeries usageSeries)
        : Artifact(kindId, usageSeries.sourceNames)
        , series(std::move(usageSeries))
    {
    }

    ProcessIdentity getIdentity() const override;
    void completeJvmInfo(JvmInfo& jvm) const override;

    nmt::UsageSeries series;
};

/// Returns an artifact for each JVM in `snapshots`.
ArtifactList makeNativeMemoryArtifacts(std::vector<nmt::Snapshot> snapshots);

/// Returns the sizes at the end of the last run of `jvm`.
nmt::JvmMemory findJvmMemory(const JvmInstance& jvm);

} // namespace gclens
