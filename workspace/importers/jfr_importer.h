#pragma once

#include "jfr/profile/profile.h"
#include "workspace/source_group.h"

namespace gclens {

class LogView;

/// The files of one JVM process, such as the chunks of a repository, or one file that has several processes.
/// Its GC events are in a GcLogArtifact with the same source names.
struct RecordingArtifact final : Artifact {
    static constexpr std::string_view kind = "jfr-recording";

    RecordingArtifact(std::vector<std::string> sourceNames, std::vector<jfr::RecordingPtr> jvmRecordings)
        : Artifact(kind, std::move(sourceNames))
        , recordings(std::move(jvmRecordings))
    {
    }

    /// Of the last recording.
    ProcessIdentity getIdentity() const override;

    std::vector<jfr::RecordingPtr> recordings; ///< By ascending start time.
};

/// Moves each recording to the group whose GC log is of the same process, as the profile of that run. The log
/// of a group that has only recordings gets a run for each. Unless `isOneJvm`, a recording of another process
/// gets a group of its own.
void linkRecordings(std::vector<SourceGroup>& groups, const ArtifactList& importedArtifacts, bool isOneJvm);

/// Returns what `view` selects of the recordings of `jvm`. A recording that is not the profile of a run has
/// no position in the log, so only a view of the whole log includes it.
jfr::RecordingSlices findRecordingSlices(const JvmInstance& jvm, const LogView& view);

} // namespace gclens
