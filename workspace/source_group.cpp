#include "workspace/source_group.h"

#include "logparse/model/source_path.h"
#include "workspace/importers/crash_importer.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using ImportedLogList = std::vector<const GcLogArtifact*>;

/// A recording and a crash report can be of one JVM, but two crash reports cannot.
bool hasRepeatedFormat(const ImportedLogList& logs)
{
    std::set<std::string_view> formatNames;
    return std::ranges::any_of(logs, [&](const GcLogArtifact* artifact) {
        return !formatNames.insert(artifact->log.runs.front().format->name).second;
    });
}

bool hasCollections(const GcLog& log)
{
    return std::ranges::any_of(log.runs, [](const Run& run) { return run.hasPauses || run.counters; });
}

/// Keeps what can be kept of `textLog`, which has no collections, and names what cannot.
void addReplacedLog(GcLog textLog, GcLog& log)
{
    if (textLog.events.size() > 0) {
        const SourceLocation location = textLog.events.getLocation(0);
        log.warnings.push_back({fmt::format(
            "The GC analysis is of {}, so it omits the errors and other events from {}:{} on. Open that file "
            "alone to analyse them.",
            log.sources.front().name, textLog.sources[location.sourceIndex].name, location.lineNumber)});
    }
    log.warnings.append_range(textLog.warnings);
    for (ClassHistogram& histogram : textLog.histograms)
        log.histograms.emplace_back(std::move(histogram)).location = {};
    std::ranges::copy_if(textLog.sources, std::back_inserter(log.sources), &SourceInfo::hasGcData);
}

/// A GC log and a recording of one JVM show the same collections, so only one is analysed.
void selectGcLog(SourceGroup& group, ImportedLogList importedLogs)
{
    std::erase_if(importedLogs, [&](const GcLogArtifact* artifact) {
        return !group.sourceNames.contains(artifact->getSourceNames().front());
    });
    if (importedLogs.empty() || (group.gcLog && hasCollections(group.gcLog->log)))
        return;
    const GcLogArtifact* largest = std::ranges::max(
        importedLogs, {}, [](const GcLogArtifact* artifact) { return artifact->log.events.size(); });
    GcLog textLog = group.gcLog ? group.gcLog->log : GcLog();
    if (!hasCollections(largest->log) && (textLog.events.size() > 0 || !textLog.histograms.empty()))
        return;
    GcLog& log = group.gcLog.emplace(largest->log, largest->text).log;
    addReplacedLog(std::move(textLog), log);
    for (const GcLogArtifact* other : importedLogs) {
        if (other != largest && other->log.runs.front().format == log.runs.front().format)
            log.warnings.push_back({"The GC metrics omit " + other->getSourceNames().front()
                                    + ". \"gclens fleet\" lists each file as a JVM."});
    }
}

/// Adds a group for each imported log in `remainingNames`. It gets the other files of its directory, unless
/// that has several such logs.
void groupImportedLogs(const ImportedLogList& importedLogs, std::set<std::string>& remainingNames,
                       std::vector<SourceGroup>& groups)
{
    std::multiset<std::string_view> directories;
    for (const GcLogArtifact* artifact : importedLogs)
        directories.insert(getSourceDirectory(artifact->getSourceNames().front()));
    for (const GcLogArtifact* artifact : importedLogs) {
        const std::string& name = artifact->getSourceNames().front();
        if (!remainingNames.contains(name))
            continue;
        const std::string_view directory = getSourceDirectory(name);
        const bool isSoleLog = directories.count(directory) == 1;
        SourceGroup& group = groups.emplace_back();
        std::erase_if(remainingNames, [&](const std::string& other) {
            return (isSoleLog ? getSourceDirectory(other) == directory : other == name)
                && group.sourceNames.insert(other).second;
        });
    }
}

} // namespace

std::vector<SourceGroup> groupSourcesByJvm(std::vector<SeparateLogs::Entry> textLogs,
                                           const ArtifactList& importedArtifacts,
                                           std::span<const std::string> sourceNames, bool isOneJvm)
{
    ImportedLogList importedLogs;
    for (const auto& artifact : importedArtifacts) {
        if (const auto* log = dynamic_cast<const GcLogArtifact*>(artifact.get()))
            importedLogs.push_back(log);
    }
    std::set<std::string> remainingNames(sourceNames.begin(), sourceNames.end());
    std::vector<SourceGroup> groups;
    for (SeparateLogs::Entry& entry : textLogs) {
        SourceGroup& group = groups.emplace_back();
        for (const SourceInfo& source : entry.log.sources)
            remainingNames.erase(*group.sourceNames.insert(source.name).first);
        group.gcLog = std::move(entry);
    }
    if (isOneJvm || groups.size() == 1 || (groups.empty() && !hasRepeatedFormat(importedLogs))) {
        groups.resize(1);
        groups.front().sourceNames.merge(remainingNames);
    } else {
        groupImportedLogs(importedLogs, remainingNames, groups);
        if (!remainingNames.empty())
            groups.push_back({std::move(remainingNames)});
    }
    for (SourceGroup& group : groups)
        selectGcLog(group, importedLogs);
    return groups;
}

void removeRedundantCrashLogs(std::vector<SourceGroup>& groups, const ArtifactList& importedArtifacts)
{
    for (const auto& artifact : importedArtifacts) {
        if (artifact->getKind() != CrashArtifact::kindId)
            continue;
        const ProcessIdentity identity = artifact->getIdentity();
        const auto isOwnLog = [&](const SourceGroup& group) {
            return group.gcLog && group.gcLog->log.sources.front().name == artifact->getSourceNames().front();
        };
        const auto hasCrashedRun = [&](const SourceGroup& group) {
            return group.gcLog && !isOwnLog(group)
                && std::ranges::any_of(group.gcLog->log.runs, [&](const Run& run) {
                       return RunIdentity(group.gcLog->log, run).scoreArtifact(identity).value_or(0)
                           >= RunIdentity::conclusiveScore;
                   });
        };
        if (const auto owner = std::ranges::find_if(groups, isOwnLog);
            owner != groups.end() && std::ranges::any_of(groups, hasCrashedRun))
            owner->gcLog.reset();
    }
}

} // namespace gclens
