#pragma once

#include "workspace/importers/gc_log_importer.h"

#include <set>

// Decides which sources, and so which artifacts, belong to one JVM.
namespace gclens {

struct SourceGroup {
    std::set<std::string> sourceNames = {};
    /// The GC log to analyse: the parsed text, or else the best one that an Importer returned.
    std::optional<SeparateLogs::Entry> gcLog = std::nullopt;
};

/// Returns a group for each of `textLogs`, and for each other JVM that a GcLogArtifact in `importedArtifacts`
/// shows. The last group has no GC log if some of `sourceNames` belong to none of those.
std::vector<SourceGroup> groupSourcesByJvm(std::vector<SeparateLogs::Entry> textLogs,
                                           const ArtifactList& importedArtifacts,
                                           std::span<const std::string> sourceNames, bool isOneJvm);

/// Removes the heap history of each crash report whose JVM has a better log in another group.
void removeRedundantCrashLogs(std::vector<SourceGroup>& groups, const ArtifactList& importedArtifacts);

} // namespace gclens
