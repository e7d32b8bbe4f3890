#include "workspace/importers/thread_dump_importer.h"

#include "core/errors.h"
#include "core/parallel.h"
#include "jvmreports/threads/parse.h"

#include <set>

namespace gclens {
namespace {

constexpr std::string_view threadDumpMarkers[] = {
    "Full thread dump ",
    "java.lang.Thread.State: ", // A dump whose start is missing.
    "3XMTHREADINFO      ",
    " TIME+ COMMAND",
};

std::vector<std::string> listSeriesSources(const threads::DumpSeries& series)
{
    std::vector<std::string> names;
    std::set<std::string_view> listedNames;
    for (const threads::ThreadDumpPtr& dump : series.dumps) {
        if (listedNames.insert(dump->sourceName).second)
            names.push_back(dump->sourceName);
    }
    if (series.topSample && !listedNames.contains(series.topSample->sourceName))
        names.push_back(series.topSample->sourceName);
    return names;
}

ArtifactList importThreadDumps(std::span<const TextSource> sources, const std::stop_token& stop)
{
    std::vector<threads::ParsedDumps> parts(sources.size());
    parallelFor(sources.size(), sources.size() > 1,
                [&](std::size_t index) { parts[index] = threads::parseThreadDumps(sources[index], stop); });
    threads::ParsedDumps parsed;
    for (const threads::ParsedDumps& part : parts)
        parsed.append(part);
    // A marker further down may be a remark in a console log, which does not make that log incomplete.
    const auto startsAsDump = [](const TextSource& source) {
        return threads::isDumpFileHeader(source.header) || threadDumpImporter.hasMarkerIn(source.header);
    };
    if (parsed.dumps.empty() && !parsed.warnings.empty() && std::ranges::any_of(sources, startsAsDump))
        throw InputError(parsed.warnings.front());
    return makeThreadDumpArtifacts(parsed);
}

} // namespace

constexpr Importer threadDumpImporter{
    .description = "a thread dump",
    .matchesHeader = threads::isDumpFileHeader,
    .readsContent = true,
    .markers = threadDumpMarkers,
    .importSeries = importThreadDumps,
};

ThreadDumpArtifact::ThreadDumpArtifact(threads::ThreadAnalysisPtr threadAnalysis, bool hasOtherJvms)
    : Artifact(kind, listSeriesSources(threadAnalysis->series))
    , analysis(std::move(threadAnalysis))
    , sharesInput(hasOtherJvms)
{
}

ProcessIdentity ThreadDumpArtifact::getIdentity() const
{
    ProcessIdentity identity{.captureKind = CaptureMark::Kind::ThreadDump};
    for (const threads::ThreadDumpPtr& dump : analysis->series.dumps) {
        identity.pid = dump->processId.valueOr(identity.pid);
        identity.threadKey = dump->jvmKey != 0 ? dump->jvmKey : identity.threadKey;
        identity.times.push_back({dump->time, dump->uptime});
        if (const WallTime startDate = dump->time - dump->uptime; startDate.hasValue())
            identity.startDate = startDate;
    }
    for (const threads::Thread& thread : analysis->getLastDump().threads) {
        if (thread.nativeId > 0 && !(identity.minThreadId < thread.nativeId))
            identity.minThreadId = thread.nativeId;
    }
    return identity;
}

ArtifactList makeThreadDumpArtifacts(const threads::ParsedDumps& parsed)
{
    const std::vector<threads::ThreadAnalysisPtr> analyses = threads::analyseThreadDumps(parsed);
    ArtifactList artifacts;
    for (const threads::ThreadAnalysisPtr& analysis : analyses)
        artifacts.push_back(std::make_shared<ThreadDumpArtifact>(analysis, analyses.size() > 1));
    return artifacts;
}

std::vector<threads::ThreadAnalysisPtr> findThreadAnalyses(const ArtifactList& artifacts)
{
    std::vector<threads::ThreadAnalysisPtr> analyses;
    for (const auto& artifact : artifacts) {
        if (const auto* dumps = dynamic_cast<const ThreadDumpArtifact*>(artifact.get()))
            analyses.push_back(dumps->analysis);
    }
    return analyses;
}

} // namespace gclens
