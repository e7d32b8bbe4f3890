#pragma once

#include "workspace/series_importer.h"
#include "workspace/source_group.h"

namespace gclens {

/// The JVMs of a Workspace.
struct LoadedJvms {
    std::vector<JvmInstance> jvms; ///< Never empty. Each has a unique name.
    std::vector<ParseWarning> warnings; ///< About sources that belong to none of `jvms`.
    /// The artifacts that could belong to more than one of `jvms`, or to none. It has no GC log.
    std::optional<JvmInstance> unassigned = std::nullopt;
};

/// Inputs that were opened together. Dispatches each of their sources to the importer that recognises it.
class Workspace {
public:
    explicit Workspace(std::vector<Input> inputs, SourceAccess sourceAccess = SourceAccess::Streaming,
                       FollowMode followMode = FollowMode::Disabled, ImporterSpan importers = getImporters());

    /// Throws InputError if an input is unreadable, NoGcDataError if there is no artifact, and Cancelled. In
    /// follow mode it waits for GC data. A repeated call requires SourceAccess::Seekable, and imports only
    /// text again.
    JvmInstance load(const LoadOptions& options = {}, const std::stop_token& stop = {});

    /// As load(), but returns one instance for each JVM.
    LoadedJvms loadJvms(const LoadOptions& options = {}, const std::stop_token& stop = {});

    /// Returns true if a source starts as something other than a GC log. Parses no GC log. Must not be called
    /// in
    /// follow mode. Throws InputError and Cancelled.
    bool hasOtherArtifacts(const std::stop_token& stop = {});

    /// Imports only the sources that an importer recognises, and parses no GC log. Throws InputError and
    /// Cancelled.
    const ArtifactList& importArtifacts(const std::stop_token& stop = {});

    /// Passes the sources that `importer` claims, and all text that no importer claims, to its
    /// importSeries(). The result starts with the artifacts of other importers: a recording has thread dumps
    /// too.
    /// Parses no GC log. Throws InputError and Cancelled.
    ArtifactList importSeries(const Importer& importer, const std::stop_token& stop = {});

    /// Becomes false when a followed pipe reaches end of file.
    bool isFollowing() const { return m_logInput.isFollowing(); }
    /// Reads data appended to a followed log. Returns true if load() would now return more data.
    bool pollInput(const std::stop_token& stop = {}) { return m_logInput.pollInput(stop); }

    const std::vector<Input>& getInputs() const { return m_logInput.getInputs(); }
    /// Returns the names of all sources, including those without GC data. Valid after a load has returned.
    const std::vector<std::string>& getSourceNames() const { return m_sourceNames; }

    /// The result may be read from another thread.
    const Progress& getProgress() const { return m_logInput.getProgress(); }

private:
    /// Imports the sources that an importer recognises, and returns the list without their content.
    SourceList importSources(const std::vector<Input>& inputs, SourceAccess sourceAccess, Progress& progress,
                             const std::stop_token& stop);

    LoadedJvms loadGroups(LoadOptions options, bool isOneJvm, const std::stop_token& stop);
    /// Returns the artifacts of `group` except GC logs, and adds warnings about the sources without any.
    ArtifactList collectArtifacts(const SourceGroup& group, std::vector<ParseWarning>& warnings,
                                  const std::stop_token& stop);

    ImporterSpan m_importers;
    SeriesImporter m_seriesImporter;
    LogInput m_logInput;
    std::mutex m_loadMutex; // A cancelled load may still be running when the next one starts.
    std::vector<std::string> m_sourceNames;
    bool m_hasOtherArtifacts = false;
    ArtifactList m_artifacts; // The results of Importer::importSource().
};

} // namespace gclens
