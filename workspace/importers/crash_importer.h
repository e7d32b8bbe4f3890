#pragma once

#include "jvmreports/hs_err/crash_report.h"
#include "workspace/artifact.h"

namespace gclens {

struct CrashArtifact : Artifact {
    static constexpr std::string_view kindId = "crash-report";

    explicit CrashArtifact(hs_err::CrashReport crashReport)
        : Artifact(kindId, {crashReport.sourceName})
        , report(std::move(crashReport))
    {
    }

    ProcessIdentity getIdentity() const override;
    void completeJvmInfo(JvmInfo& jvm) const override;
    bool isExcerptOf(const Artifact& other) const override;

    hs_err::CrashReport report;
};

} // namespace gclens
