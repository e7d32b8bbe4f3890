#pragma once

#include "app/report/artifact_digest.h"
#include "app/report/output.h"
#include "logparse/analysis/log_view.h"
#include "logparse/analysis/selection.h"
#include "workspace/fleet/fleet.h"

// The steps that the subcommands share.
namespace gclens {

/// The options that select a log and a range of it.
struct LogOptions {
    std::vector<Input> inputs;
    LoadOptions loadOptions;
    Selection selection;
    std::string jvmName = {}; ///< If empty, all JVMs are selected.
};

/// Prints progress to standard error. Throws InputError and SelectionError.
JvmInstance loadSelectedJvm(Workspace& workspace, const LogOptions& options);

/// The artifacts of the selected JVM. Prints progress and warnings to standard error.
struct LoadedInput {
    /// Throws InputError and SelectionError.
    explicit LoadedInput(const LogOptions& options, SourceAccess sourceAccess = SourceAccess::Streaming);

    Workspace workspace;
    JvmInstance instance;
};

/// As makeJvmView(), but throws NoGcDataError if `instance` has no GC log.
LogView requireJvmView(const JvmInstance& instance, const Selection& selection);

/// A loaded GC log, and a view of the selected events.
struct LoadedLog : LoadedInput {
    /// Throws InputError and SelectionError.
    explicit LoadedLog(const LogOptions& options, SourceAccess sourceAccess = SourceAccess::Streaming)
        : LoadedInput(options, sourceAccess)
        , view(requireJvmView(instance, options.selection))
    {
    }

    LogView view;
};

struct LoadedDigests {
    std::vector<ArtifactDigest> digests;
    std::vector<std::string> errors; ///< One for each artifact that could not be analysed.
};

/// Analyses the artifacts of `jvm` one at a time, and prints their warnings. A failure throws InputError only
/// if the JVM has no other data.
LoadedDigests loadDigests(const JvmInstance& jvm, DumpContents contents,
                          const std::function<bool(const ArtifactReporter&)>& isSelected = {});

/// Calls Workspace::hasOtherArtifacts(), and prints progress to standard error.
bool hasOtherArtifacts(Workspace& workspace);

/// Calls Workspace::loadJvms(), and prints progress to standard error.
LoadedJvms loadJvmsWithProgress(Workspace& workspace, const LoadOptions& options);

/// Throws SelectionError if no JVM has the name `jvmName`.
JvmInstance findJvm(const LoadedJvms& loadedJvms, const std::string& jvmName);

/// Loads and analyses every JVM. Prints progress and warnings. Throws InputError and SelectionError.
Fleet loadFleet(Workspace& workspace, const LogOptions& options, const Goals& goals);

void printFleetWarnings(const Fleet& fleet);

/// The name of the JVM precedes each warning, unless it is empty.
void printInputWarnings(const GcLog& log, const std::string& jvmName = {});

/// Throws OutputError if `path` must not be replaced. Call it before loading, which can take minutes.
OutputPath requireOutputPath(const std::string& path);

/// Throws OutputError, also if `path` is an input of a JVM that is not selected.
Output openOutput(const OutputPath& path, const Workspace& workspace);

/// Writes `text` to standard output. Throws OutputError.
void printOutput(std::string_view text);
void printError(const std::string& message);

} // namespace gclens
