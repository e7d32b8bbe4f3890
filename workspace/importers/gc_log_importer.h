#pragma once

#include "logparse/load.h"
#include "workspace/artifact.h"

// The fallback importer. Unlike an Importer, it receives all remaining sources at once, because rotated files
// form one log, and it scans their content, because GC output can start at any line.
namespace gclens {

/// A GC log, jstat or jmap output, or the GC events that an Importer found. That must set
/// SourceInfo::hasGcData, and may leave `text` empty.
struct GcLogArtifact final : Artifact {
    GcLogArtifact(GcLog parsedLog, LogText logText);

    GcLog log;
    LogText text; ///< Valid during the lifetime of the Workspace. Requires SourceAccess::Seekable.
};

/// Has the exceptions of LogInput::load().
std::shared_ptr<const GcLogArtifact> importGcLog(LogInput& input, const LoadOptions& options,
                                                 const std::stop_token& stop);

/// The result is an empty log if `instance` has none.
const GcLogArtifact& getGcLog(const JvmInstance& instance);

/// Throws NoGcDataError if `instance` has no GC log.
std::shared_ptr<const GcLogArtifact> requireGcLog(const JvmInstance& instance);

} // namespace gclens
