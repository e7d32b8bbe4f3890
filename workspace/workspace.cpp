#include "workspace/workspace.h"

#include "logparse/model/source_path.h"
#include "workspace/artifact_assignment.h"
#include "workspace/export_detection.h"
#include "workspace/fleet/jvm_names.h"
#include "workspace/fleet/run_groups.h"
#include "workspace/importers/jfr_importer.h"

#include <fmt/core.h>

#include <filesystem>

#include <ranges>

namespace gclens {

namespace {

/// A device such as /dev/zero or /dev/urandom has no end. A terminal is a device too, but it supplies text.
void rejectBinaryDevice(const TextSource& source)
{
    if (source.isFile || source.header.empty()
        || (!source.header.contains('\0') && source.nonLogDescription.empty()))
        return;
    std::error_code ignoredError;
    const auto status = std::filesystem::status(source.name == standardInputName ? "/dev/stdin" : source.name,
                                                ignoredError);
    if (is_character_file(status) || is_block_file(status))
        throw InputError(source.name + " is a device that supplies binary data, not a GC log.");
}

/// An export is often written beside its log, and quotes lines of it, which would be parsed as another run.
void skipExports(std::vector<TextSource>& sources)
{
    const auto isExport = [](const TextSource& source) { return isExportHeader(source.header); };
    // An archive member stays listed, so that its archive is known as an input and is never overwritten.
    if (!std::ranges::all_of(sources, isExport))
        std::erase_if(sources, [&](const TextSource& source) { return source.isFile && isExport(source); });
    for (TextSource& source : sources) {
        if (isExport(source))
            source = makeSkippedSource(source.name, "a report, a chart or an export, not a GC log");
    }
}

/// Its empty log lists the sources, so that the analyses and the window need no case for a missing log.
JvmInstance makeJvmWithoutLog(const ArtifactList& artifacts, const JvmDefaults& defaults,
                              std::string missingLogMessage, std::vector<ParseWarning> warnings)
{
    GcLog log;
    log.runs.emplace_back();
    log.warnings = std::move(warnings);
    applyDefaults(defaults, log);
    std::set<std::string_view> names;
    for (const auto& artifact : artifacts) {
        artifact->completeJvmInfo(log.runs.front().jvm);
        for (const std::string& name : artifact->getSourceNames()) {
            if (names.insert(name).second)
                log.sources.push_back({.name = name});
        }
    }
    JvmInstance instance{
        std::string(getSourceFileName(log.sources.front().name)), {}, std::move(missingLogMessage)};
    instance.artifacts.push_back(std::make_shared<GcLogArtifact>(std::move(log), LogText()));
    instance.artifacts.append_range(artifacts);
    return instance;
}

/// Files of one kind stay together, as their page compares them.
std::vector<ArtifactList> splitIncident(const ArtifactList& artifacts)
{
    const bool hasOneKind
        = std::ranges::adjacent_find(artifacts, std::not_equal_to(), &Artifact::getKind) == artifacts.end();
    return hasOneKind ? std::vector<ArtifactList>{artifacts} : splitByProcess(artifacts);
}

/// A sole JVM takes `warnings`.
std::vector<JvmInstance> makeJvmsWithoutLogs(const std::vector<ArtifactList>& artifactLists,
                                             const JvmDefaults& defaults,
                                             const std::string& missingLogMessage,
                                             std::vector<ParseWarning>& warnings)
{
    if (artifactLists.size() == 1)
        return {makeJvmWithoutLog(artifactLists.front(), defaults, missingLogMessage,
                                  std::exchange(warnings, {}))};
    std::vector<JvmOrigin> origins;
    origins.reserve(artifactLists.size());
    for (const ArtifactList& artifacts : artifactLists)
        origins.push_back(
            {artifacts.front()->getSourceNames().front(), std::string(artifacts.front()->getStreamName())});
    std::vector<JvmInstance> jvms;
    for (auto [artifacts, name] : std::views::zip(artifactLists, buildJvmNames(origins)))
        jvms.emplace_back(makeJvmWithoutLog(artifacts, defaults, missingLogMessage, {})).name
            = std::move(name);
    return jvms;
}

/// Converts `candidates`, which point into `groups`, to instances that own their logs.
std::vector<JvmInstance> makeInstances(std::span<JvmCandidate> candidates, std::span<SourceGroup> groups)
{
    std::ranges::for_each(candidates, completeRuns);
    std::vector<JvmInstance> jvms;
    std::vector<JvmOrigin> origins;
    for (const auto sharingJvms :
         candidates | std::views::chunk_by([](const JvmCandidate& a, const JvmCandidate& b) {
             return a.log == b.log;
         })) {
        auto& [log, text] = *groups[sharingJvms.front().groupIndex].gcLog;
        const auto gcLog = std::make_shared<const GcLogArtifact>(std::move(log), std::move(text));
        for (const JvmCandidate& candidate : sharingJvms) {
            origins.push_back(findJvmOrigin(gcLog->log, candidate.runIndexes));
            jvms.push_back({.name = {}, .artifacts = {gcLog}});
            jvms.back().artifacts.append_range(candidate.artifacts);
            if (sharingJvms.size() > 1)
                jvms.back().runIndexes = candidate.runIndexes;
        }
    }
    for (auto [jvm, name] : std::views::zip(jvms, buildJvmNames(origins)))
        jvm.name = std::move(name);
    return jvms;
}

} // namespace

Workspace::Workspace(std::vector<Input> inputs, SourceAccess sourceAccess, FollowMode followMode,
                     ImporterSpan importers)
    : m_importers(importers)
    , m_seriesImporter(importers)
    , m_logInput(std::move(inputs), sourceAccess, followMode,
                 std::bind_front(&Workspace::importSources, this))
{
}

JvmInstance Workspace::load(const LoadOptions& options, const std::stop_token& stop)
{
    return std::move(loadGroups(options, true, stop).jvms.front());
}

LoadedJvms Workspace::loadJvms(const LoadOptions& options, const std::stop_token& stop)
{
    return loadGroups(options, false, stop);
}

LoadedJvms Workspace::loadGroups(LoadOptions options, bool isOneJvm, const std::stop_token& stop)
{
    const std::scoped_lock lock(m_loadMutex);
    options.parsing.observeNonGcText = std::bind_front(&SeriesImporter::searchForMarkers, &m_seriesImporter);
    SeparateLogs textLogs;
    std::string missingLogMessage;
    try {
        if (isOneJvm) {
            LogText text;
            GcLog log = m_logInput.load(text, options, stop);
            textLogs.logs.push_back({std::move(log), std::move(text)});
        } else {
            textLogs = m_logInput.loadSeparately(options, stop);
        }
    } catch (const NoGcDataError& error) {
        missingLogMessage = error.what();
        for (const std::string& readError : m_logInput.listSources(stop).readErrors)
            textLogs.warnings.push_back({readError, true});
    }

    LoadedJvms result{{}, std::move(textLogs.warnings)};
    std::vector<SourceGroup> groups
        = groupSourcesByJvm(std::move(textLogs.logs), m_artifacts, m_sourceNames, isOneJvm);
    linkRecordings(groups, m_artifacts, isOneJvm);
    removeRedundantCrashLogs(groups, m_artifacts);
    std::vector<JvmCandidate> candidates;
    std::vector<GroupedArtifact> artifacts;
    for (std::size_t groupIndex = 0; groupIndex < groups.size(); ++groupIndex) {
        SourceGroup& group = groups[groupIndex];
        GcLog* log = group.gcLog ? &group.gcLog->log : nullptr;
        if (log && groups.size() == 1)
            log->warnings.append_range(std::exchange(result.warnings, {}));
        for (auto& artifact : collectArtifacts(group, log ? log->warnings : result.warnings, stop))
            artifacts.push_back({std::move(artifact), log ? std::optional(groupIndex) : std::nullopt});
        if (!log)
            continue;
        if (!log->detailCache) // LogInput has not completed it.
            applyDefaults(options.defaults, *log);
        if (isOneJvm) {
            candidates.push_back(
                {log, std::views::iota(0UZ, log->runs.size()) | std::ranges::to<std::vector>(), groupIndex});
            continue;
        }
        for (std::vector<std::size_t>& runIndexes : groupRunsByJvm(*log))
            candidates.push_back({log, std::move(runIndexes), groupIndex});
    }
    ArtifactList unassignedArtifacts;
    if (isOneJvm && !candidates.empty())
        candidates.front().artifacts.assign_range(artifacts
                                                  | std::views::transform(&GroupedArtifact::artifact));
    else
        unassignedArtifacts = assignArtifacts(artifacts, candidates, result.warnings);
    result.jvms = makeInstances(candidates, groups);

    if (result.jvms.empty()) {
        if (unassignedArtifacts.empty()) {
            const auto error = std::ranges::find_if(result.warnings, &ParseWarning::hasDataLoss);
            throw NoGcDataError(error == result.warnings.end() ? missingLogMessage : error->message);
        }
        result.jvms = makeJvmsWithoutLogs(isOneJvm ? std::vector<ArtifactList>{unassignedArtifacts}
                                                   : splitIncident(unassignedArtifacts),
                                          options.defaults, missingLogMessage, result.warnings);
    } else if (!unassignedArtifacts.empty()) {
        result.unassigned = makeJvmWithoutLog(unassignedArtifacts, options.defaults,
                                              "These files belong to no single GC log.", {});
        result.unassigned->name = "Other files";
    }
    return result;
}

bool Workspace::hasOtherArtifacts(const std::stop_token& stop)
{
    const std::scoped_lock lock(m_loadMutex);
    m_logInput.listSources(stop);
    return m_hasOtherArtifacts;
}

ArtifactList Workspace::collectArtifacts(const SourceGroup& group, std::vector<ParseWarning>& warnings,
                                         const std::stop_token& stop)
{
    ArtifactList artifacts;
    for (const auto& artifact : m_artifacts) {
        if (group.sourceNames.contains(artifact->getSourceNames().front()))
            artifacts.push_back(artifact);
    }
    const std::vector<TextSource>& sources = m_logInput.listSources(stop).sources;
    std::vector<std::string> readErrors;
    artifacts.append_range(m_seriesImporter.importSources(sources, group.sourceNames, readErrors, stop));
    for (std::string& message : readErrors)
        warnings.push_back({std::move(message), true});

    std::set<std::string_view> unusedNames(group.sourceNames.begin(), group.sourceNames.end());
    for (const auto& artifact : artifacts) {
        for (const std::string& name : artifact->getSourceNames())
            unusedNames.erase(name);
    }
    for (const SourceInfo& source :
         group.gcLog ? std::span(group.gcLog->log.sources) : std::span<const SourceInfo>()) {
        if (source.hasGcData)
            unusedNames.erase(source.name);
    }
    if (!isFollowing()) // In follow mode, a newly created file has no GC data yet.
        warnAboutUnusedSources({unusedNames.begin(), unusedNames.end()}, warnings);
    std::erase_if(artifacts, [all = artifacts](const auto& artifact) {
        return dynamic_cast<const GcLogArtifact*>(artifact.get())
            || std::ranges::any_of(all, [&](const auto& other) { return artifact->isExcerptOf(*other); });
    });
    return artifacts;
}

ArtifactList Workspace::importSeries(const Importer& importer, const std::stop_token& stop)
{
    const std::scoped_lock lock(m_loadMutex);
    const SourceList& sourceList = m_logInput.listSources(stop);
    ArtifactList artifacts
        = importer.importSeries(m_seriesImporter.selectSources(importer, sourceList.sources, false), stop);
    artifacts.insert_range(artifacts.begin(), m_artifacts);
    if (artifacts.empty() && !sourceList.readErrors.empty())
        throw InputError(sourceList.readErrors.front());
    return artifacts;
}

const ArtifactList& Workspace::importArtifacts(const std::stop_token& stop)
{
    const std::scoped_lock lock(m_loadMutex);
    Progress progress;
    const SourceList sourceList = importSources(getInputs(), SourceAccess::Streaming, progress, stop);
    if (m_artifacts.empty() && !sourceList.readErrors.empty())
        throw InputError(sourceList.readErrors.front());
    return m_artifacts;
}

SourceList Workspace::importSources(const std::vector<Input>& inputs, SourceAccess sourceAccess,
                                    Progress& progress, const std::stop_token& stop)
{
    const auto shouldSpool = [this](const TextSource& source, ByteStream&) {
        rejectBinaryDevice(source);
        const Importer* importer = findImporter(m_importers, source.header);
        if (!importer)
            return !isExportHeader(source.header);
        return importer->readsContent && !(importer->extractsOnDemand && findContainerFile(source.name));
    };
    SourceList sourceList = findSources(inputs, sourceAccess, progress, stop, shouldSpool);
    skipExports(sourceList.sources);
    ArtifactList artifacts;
    std::map<const Importer*, std::vector<TextSource>> collectedSources;
    for (TextSource& source : sourceList.sources) {
        const Importer* importer = findImporter(m_importers, source.header);
        m_hasOtherArtifacts |= importer || m_seriesImporter.containsMarker(source.header);
        if (!importer)
            continue;
        try {
            if (importer->importSource)
                artifacts.append_range(importer->importSource(source, stop));
            else if (importer->importAllSources)
                collectedSources[importer].push_back(source);
            else
                m_seriesImporter.addClaimedSource(*importer, source);
        } catch (const CorruptInputError& error) {
            sourceList.readErrors.push_back(formatReadError(source.name, error.what()));
        } catch (const InputError& error) {
            sourceList.readErrors.emplace_back(error.what());
        }
        // The source stays in the list, so that the GC log's warnings and errors name it.
        source = makeSkippedSource(source.name, fmt::format("{}, not a GC log", importer->description));
    }
    for (const auto& [importer, sources] : collectedSources) {
        try {
            artifacts.append_range(importer->importAllSources(sources, sourceList.readErrors, stop));
        } catch (const InputError& error) {
            sourceList.readErrors.emplace_back(error.what());
        }
    }
    m_artifacts = std::move(artifacts);
    m_sourceNames.assign_range(sourceList.sources | std::views::transform(&TextSource::name));
    return sourceList;
}

} // namespace gclens
