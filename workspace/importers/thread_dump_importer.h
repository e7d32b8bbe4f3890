#pragma once

#include "jvmreports/threads/analysis.h"
#include "workspace/importer.h"

namespace gclens {

/// The thread dumps of one JVM process, and their analysis.
struct ThreadDumpArtifact : Artifact {
    static constexpr std::string_view kind = "thread-dump";

    ThreadDumpArtifact(threads::ThreadAnalysisPtr threadAnalysis, bool hasOtherJvms);

    std::string_view getStreamName() const override { return analysis->getLastDump().streamName; }

    ProcessIdentity getIdentity() const override;

    threads::ThreadAnalysisPtr analysis;
    bool sharesInput; ///< The input has dumps of other processes too, so the output must name this one.
};

extern const Importer threadDumpImporter;

/// Returns one artifact for each JVM in `parsed`. The one with the newest dump is last.
ArtifactList makeThreadDumpArtifacts(const threads::ParsedDumps& parsed);

std::vector<threads::ThreadAnalysisPtr> findThreadAnalyses(const ArtifactList& artifacts);

} // namespace gclens
