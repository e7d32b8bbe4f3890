#include "workspace/importers/jfr_importer.h"

#include "core/io/file_stream.h"
#include "jfr/gc/gc_log_builder.h"
#include "jfr/gc/jvm_info.h"
#include "jfr/recorded_run.h"
#include "logparse/analysis/log_view.h"
#include "workspace/importer.h"

#include <map>

namespace gclens {
namespace {

/// Chunks are read in parallel, so a pipe or a compressed stream is first copied to a temporary file.
jfr::RecordingFile makeRecordingFile(const TextSource& source, std::vector<std::string>& readErrors,
                                     const std::stop_token& stop)
{
    if (source.size)
        return {source.name, *source.size, source.open};
    Spool spool;
    try {
        spool.append(*source.open(0), stop);
    } catch (const CorruptInputError& error) {
        readErrors.push_back(formatReadError(source.name, error.what()));
    }
    return {source.name, spool.size(), spool.makeStreamFactory(0, spool.size())};
}

bool sharesSource(const jfr::Recording& a, const jfr::Recording& b)
{
    return std::ranges::find_first_of(a.sourceNames, b.sourceNames) != a.sourceNames.end();
}

void sortByStartTime(std::vector<jfr::RecordingPtr>& recordings)
{
    std::ranges::stable_sort(recordings, {}, [](const jfr::RecordingPtr& recording) {
        return recording->getTimeRange().from.getCount();
    });
}

ArtifactList importRecordings(std::span<const TextSource> sources, std::vector<std::string>& readErrors,
                              const std::stop_token& stop)
{
    std::vector<jfr::RecordingFile> files;
    for (const TextSource& source : sources)
        files.push_back(makeRecordingFile(source, readErrors, stop));
    auto [remaining, errors] = jfr::readRecordings(files, stop);
    readErrors.append_range(errors);
    ArtifactList artifacts;
    while (!remaining.empty()) {
        std::vector<jfr::RecordingPtr> recordings{remaining.front()};
        remaining.erase(remaining.begin());
        for (std::size_t index = 0; index < recordings.size(); ++index) {
            const auto related
                = std::ranges::stable_partition(remaining, [&](const jfr::RecordingPtr& other) {
                      return !sharesSource(*recordings[index], *other);
                  });
            recordings.append_range(related);
            remaining.erase(related.begin(), related.end());
        }
        sortByStartTime(recordings);
        const auto log = std::make_shared<GcLogArtifact>(jfr::buildGcLog(recordings), LogText());
        artifacts.push_back(log);
        artifacts.push_back(
            std::make_shared<RecordingArtifact>(log->getSourceNames(), std::move(recordings)));
    }
    return artifacts;
}

bool isRecordingGroup(const SourceGroup& group)
{
    return group.gcLog && group.gcLog->log.runs.front().format->name == Format::jfr->name;
}

/// Returns the group whose GC log has a process of `artifact`, or null.
SourceGroup* attachToTextLog(std::vector<SourceGroup>& groups, const RecordingArtifact& artifact)
{
    for (SourceGroup& group : groups) {
        if (group.gcLog && !isRecordingGroup(group)
            && jfr::attachRecordings(group.gcLog->log, artifact.recordings))
            return &group;
    }
    return nullptr;
}

/// Returns true if `group` has a text log, and that cannot be of the process of `artifact`.
bool isOfAnotherProcess(const RecordingArtifact& artifact, const SourceGroup& group)
{
    if (!group.gcLog || isRecordingGroup(group))
        return false;
    const GcLog& log = group.gcLog->log;
    const ProcessIdentity identity = artifact.getIdentity();
    // The recording matches none of the logged pauses, so a common time range contradicts too.
    return std::ranges::all_of(log.runs, [&](const Run& run) {
        return !RunIdentity(log, run).scoreArtifact(identity)
            || jfr::hasOtherPauses(run, *artifact.recordings.back());
    });
}

} // namespace

extern constexpr Importer jfrImporter{
    .description = "a JFR recording",
    .matchesHeader = jfr::isRecordingHeader,
    .readsContent = true,
    .importAllSources = importRecordings,
};

ProcessIdentity RecordingArtifact::getIdentity() const
{
    const jfr::Recording& recording = *recordings.back();
    const JvmInfo jvm = jfr::buildJvmInfo(recording);
    const auto makeTime = [&](Duration time) {
        return ProcessTime{WallTime(time, recording.utcOffsetMinutes), time - recording.jvmStartTime};
    };
    return {.pid = recording.pid,
            .startDate = makeTime(recording.jvmStartTime).date,
            .times = {makeTime(recording.getTimeRange().from), makeTime(recording.getTimeRange().to)},
            .collector = jvm.collector,
            .maxHeap = jvm.maxHeap};
}

void linkRecordings(std::vector<SourceGroup>& groups, const ArtifactList& importedArtifacts, bool isOneJvm)
{
    groups.reserve(groups.size() + importedArtifacts.size()); // The pointers to its elements stay valid.
    std::map<SourceGroup*, std::vector<const RecordingArtifact*>> artifactsByGroup;
    for (const auto& importedArtifact : importedArtifacts) {
        const auto* artifact = dynamic_cast<const RecordingArtifact*>(importedArtifact.get());
        if (!artifact)
            continue;
        const std::vector<std::string>& names = artifact->getSourceNames();
        SourceGroup& owner = *std::ranges::find_if(
            groups, [&](const SourceGroup& group) { return group.sourceNames.contains(names.front()); });
        SourceGroup* match = attachToTextLog(groups, *artifact);
        if (!match && !isOneJvm && isOfAnotherProcess(*artifact, owner)) {
            match = &groups.emplace_back();
            match->gcLog.emplace(jfr::buildGcLog(artifact->recordings));
        }
        SourceGroup& target = match ? *match : owner;
        if (match && isRecordingGroup(owner)) {
            match->sourceNames.merge(owner.sourceNames);
            owner = {};
        }
        for (const std::string& name : names) {
            for (SourceGroup& group : groups)
                group.sourceNames.erase(name);
            target.sourceNames.insert(name);
        }
        if (isRecordingGroup(target))
            artifactsByGroup[&target].push_back(artifact);
        else if (!match && target.gcLog)
            target.gcLog->log.warnings.push_back(
                {"The GC metrics omit " + names.front() + ", which matches no run of the GC log."});
    }
    for (const auto& [group, artifacts] : artifactsByGroup) {
        if (artifacts.size() == 1)
            continue;
        std::vector<jfr::RecordingPtr> recordings;
        for (const RecordingArtifact* artifact : artifacts)
            recordings.append_range(artifact->recordings);
        sortByStartTime(recordings);
        GcLog log = jfr::buildGcLog(recordings);
        log.histograms = std::move(group->gcLog->log.histograms);
        group->gcLog.emplace(std::move(log));
    }
    std::erase_if(groups, [](const SourceGroup& group) { return !group.gcLog && group.sourceNames.empty(); });
}

jfr::RecordingSlices findRecordingSlices(const JvmInstance& jvm, const LogView& view)
{
    jfr::RecordingSlices slices = jfr::selectRecordingSlices(view);
    const auto isBounded = [](const LogView::ViewSegment& segment) { return segment.slice.isBounded(); };
    if (std::ranges::any_of(view.getSegments(), isBounded))
        return slices;
    const auto isProfileOfRun = [&](const jfr::RecordingPtr& recording) {
        return std::ranges::any_of(view.getLog().runs, [&](const Run& run) {
            const jfr::RecordedRun* recordedRun = jfr::findRecordedRun(run);
            return recordedRun && recordedRun->getRecording() == recording;
        });
    };
    for (const auto& artifact : jvm.artifacts) {
        if (const auto* recordingArtifact = dynamic_cast<const RecordingArtifact*>(artifact.get())) {
            for (const jfr::RecordingPtr& recording : recordingArtifact->recordings) {
                if (!isProfileOfRun(recording))
                    slices.push_back({recording});
            }
        }
    }
    return slices;
}

} // namespace gclens
