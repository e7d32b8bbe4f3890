#pragma once

#include "heapdump/dump_file.h"
#include "heapdump/load_progress.h"
#include "workspace/artifact.h"

namespace gclens {

/// A heap dump that has been recognised, but not read: analysing it takes too long for Workspace::load().
///
///     const auto histogram = heapdump::readHistogram(artifact.openFile(context), context);
///     const auto dump = heapdump::analyseDump(histogram, context);
///
/// The artifact, the file and the results are independent of the Workspace's lifetime.
struct HeapDumpArtifact : Artifact {
    using FileOpener = std::function<heapdump::DumpFile(const heapdump::LoadContext&)>;

    HeapDumpArtifact(const std::string& sourceName, FileOpener opener, WallTime time = {})
        : Artifact("heap-dump", {sourceName})
        , openFile(std::move(opener))
        , dumpTime(time)
    {
    }

    const std::string& getName() const { return getSourceNames().front(); }
    ProcessIdentity getIdentity() const override;

    /// Extracts a compressed or archived dump to a private temporary file. Throws InputError and Cancelled.
    FileOpener openFile;
    WallTime dumpTime;
};

using HeapDumpList = std::vector<std::shared_ptr<const HeapDumpArtifact>>;

HeapDumpList findHeapDumps(const ArtifactList& artifacts);

} // namespace gclens
