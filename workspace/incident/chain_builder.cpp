#include "workspace/incident/chain_builder.h"

#include "core/formatting.h"
#include "live/capture.h"
#include "workspace/importers/jfr_importer.h"
#include "workspace/importers/thread_dump_importer.h"

#include <fmt/format.h>

namespace gclens {
namespace {

bool isInDump(SourcedFinding source)
{
    return source.origin && source.origin->dumpFacts;
}

ExhaustedMemory classifyError(const Finding& error)
{
    const auto mentionsAny = [&](std::initializer_list<std::string_view> texts) {
        return std::ranges::any_of(texts, [&](std::string_view text) { return error.title.contains(text); });
    };
    if (mentionsAny({": Java heap space", ": GC overhead"}))
        return ExhaustedMemory::Heap;
    if (mentionsAny({": Metaspace", ": Compressed class", ": PermGen"}))
        return ExhaustedMemory::Metaspace;
    return mentionsAny({"irect buffer", "native thread", "native memory", "C heap", "swap space"})
        ? ExhaustedMemory::Native
        : ExhaustedMemory::Unknown;
}

} // namespace

EventIndex findFirstEvent(SourcedFinding source)
{
    const auto evidence = std::ranges::find_if(
        source->evidence, [](const Evidence& item) { return item.itemIndex.has_value(); });
    return evidence == source->evidence.end() ? 0 : evidence->itemIndex.value_or(0);
}

const threads::ThreadAnalysis& getThreadAnalysis(SourcedFinding source)
{
    return *static_cast<const ThreadDumpArtifact&>(*source.origin->artifact).analysis;
}

const jfr::RecordingPtr& getRecording(const DiagnosedArtifact& origin)
{
    return static_cast<const RecordingArtifact&>(*origin.artifact).recordings.back();
}

bool ChainBuilder::isCovered(SourcedFinding source) const
{
    const auto isSame = [&](const CoveredFinding& covered) {
        return covered.origin == source.origin && covered.id == source->id;
    };
    return std::ranges::any_of(m_earlierFindings, isSame) || std::ranges::any_of(coveredFindings, isSame);
}

SourcedFinding ChainBuilder::findProblem(std::string_view id, Severity minSeverity) const
{
    for (const SourcedFinding source : process.listFindings(id)) {
        if (source->severity >= minSeverity && !isCovered(source))
            return source;
    }
    return {};
}

SourcedFinding ChainBuilder::findLogProblem(std::string_view id) const
{
    const SourcedFinding source = findProblem(id);
    return source.origin ? SourcedFinding() : source;
}

std::vector<SourcedFinding> ChainBuilder::listErrors(ExhaustedMemory memory) const
{
    std::vector<SourcedFinding> errors = process.listFindings("out-of-memory");
    const auto hasMemory = [&](SourcedFinding error) { return classifyError(*error.finding) == memory; };
    // Only a dump's error has no message, so it is the error of another artifact or else of the apparent
    // leak.
    const bool isMetaspaceLeaking = !process.listFindings("metaspace-leak").empty()
        || !process.listFindings("class-loader-leak").empty();
    const bool includesDumps = std::ranges::all_of(errors, isInDump)
        ? memory == (isMetaspaceLeaking ? ExhaustedMemory::Metaspace : ExhaustedMemory::Heap)
        : std::ranges::any_of(errors, hasMemory);
    std::erase_if(errors, [&](SourcedFinding error) {
        return error->severity == Severity::Note || isCovered(error)
            || !(isInDump(error) ? includesDumps : hasMemory(error));
    });
    return errors;
}

SourcedFinding ChainBuilder::findHotGcThreads() const
{
    const SourcedFinding source = findProblem("hot-thread");
    if (!source)
        return {};
    return threads::isGcThread(*getThreadAnalysis(source).findCitedThread(source->evidence.front()).thread)
        ? source
        : SourcedFinding();
}

void ChainBuilder::coverFinding(SourcedFinding source)
{
    if (!source)
        return;
    const Diagnosis& diagnosis = source.origin ? source.origin->diagnosis : *process.logDiagnosis;
    const std::string_view rootId = source->causedBy.empty() ? source->id : source->causedBy;
    for (const Finding& finding : diagnosis.findings) {
        if ((finding.id != rootId && finding.causedBy != rootId) || isCovered({&finding, source.origin}))
            continue;
        coveredFindings.push_back({source.origin, finding.id, finding.severity});
        chain.severity = std::max(chain.severity, finding.severity);
    }
}

void ChainBuilder::coverDuplicates(std::string_view id)
{
    while (const SourcedFinding source = findProblem(id))
        coverFinding(source);
}

void ChainBuilder::addLink(SourcedFinding source, std::string text)
{
    coverFinding(source);
    chain.links.push_back(
        {std::move(text), *source.finding, source.origin ? source.origin->artifact : nullptr});
}

void ChainBuilder::addFact(const DiagnosedArtifact& origin, std::string_view findingId, std::string text,
                           std::string basis)
{
    Finding finding;
    finding.id = findingId;
    finding.evidence = {{origin.artifact->getSourceNames().front(), {}}};
    chain.links.push_back({std::move(text), std::move(finding), origin.artifact, std::move(basis)});
}

void ChainBuilder::addLogFact(std::vector<EventIndex> rows, std::string text)
{
    const GcLog& log = process.view->getLog();
    Finding finding;
    finding.isEvidenceSequence = true;
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    for (const EventIndex row : rows) {
        const SourceLocation location = log.events.getLocation(row);
        finding.evidence.push_back({log.sources[location.sourceIndex].name, location, row});
    }
    chain.links.push_back({std::move(text), std::move(finding)});
}

void ChainBuilder::addConsequences(SourcedFinding root, EventIndex firstRow)
{
    if (!root || root.origin
        || !std::ranges::contains(process.logDiagnosis->findings, root->id, &Finding::causedBy))
        return;
    const LogView& view = *process.view;
    const EventTable& events = view.getEvents();
    const EventIndex endRow = view.getLog().findRun(firstRow).getEndRow();
    std::vector<std::string> parts;
    std::vector<EventIndex> citedRows;
    std::size_t eventCount = 0;
    for (const auto& [kind, name] : {std::pair(EventKind::Full, "Full GC"),
                                     {EventKind::Degenerated, "degenerated GC"},
                                     {EventKind::Stall, "allocation stall"}}) {
        std::vector<EventIndex> rows;
        for (const EventIndex row : LogView::getSubrange(view.getEventsOfKind(kind), firstRow, endRow)) {
            if (const GcCause cause = events.getGcCause(row); !isExplicitGc(cause) && !isCausedByTool(cause))
                rows.push_back(row);
        }
        if (rows.empty())
            continue;
        parts.push_back(fmt::format("the {} ({}{})", formatCount(rows.size(), name),
                                    formatDuration(sumDurations(events, rows)),
                                    rows.size() > 1 ? " in total" : ""));
        citedRows.append_range(std::array{rows.front(), rows.back()});
        eventCount += rows.size();
    }
    if (parts.empty())
        return;
    std::ranges::sort(citedRows);
    std::string text
        = fmt::format("{} follow{} from that.", fmt::join(parts, " and "), eventCount == 1 ? "s" : "");
    text.front() = 'T';
    addLogFact(std::move(citedRows), std::move(text));
}

void ChainBuilder::requestCapture(live::CaptureKind kind, std::string purpose, std::string condition)
{
    // The captures use HotSpot's attach mechanism.
    if (chain.missingLink || (process.run && !process.run->getRun().format->vmName.empty()))
        return;
    const live::CaptureDescriptor& capture = live::getDescriptor(kind);
    if (condition.empty() && process.hasEnded())
        condition = "when it happens again";
    chain.missingLink
        = {std::move(purpose), fmt::format("gclens capture PID {} -o {}", capture.id, capture.fileName), kind,
           std::move(condition)};
}

void ChainBuilder::requestGcLog(std::string purpose)
{
    if (!chain.missingLink)
        chain.missingLink = {std::move(purpose), "-Xlog:gc*,safepoint:file=gc.log:time,uptime"};
}

std::string ChainBuilder::formatErrorTime(std::span<const SourcedFinding> errors) const
{
    for (const SourcedFinding error : errors) {
        Duration time = error.origin ? process.findRunTime(*error.origin) : Duration();
        for (const Evidence& evidence : error.origin ? std::span<const Evidence>() : error->evidence) {
            const GcLog& log = process.view->getLog();
            const EventIndex row = evidence.itemIndex.value_or(0);
            if (const Duration errorTime = process.run->convertTime({log.getDate(row), log.getUptime(row)});
                evidence.itemIndex && !(time <= errorTime))
                time = errorTime.valueOr(time);
        }
        if (const std::string text = process.formatTime(time); !text.empty())
            return " at " + text;
    }
    return {};
}

std::string ChainBuilder::describeErrors(std::string_view poolName,
                                         std::span<const SourcedFinding> errors) const
{
    return std::ranges::all_of(errors, isInDump)
        ? fmt::format("The JVM threw an OutOfMemoryError{}.", formatErrorTime(errors))
        : fmt::format("{} ran out{}.", poolName, formatErrorTime(errors));
}

std::string ChainBuilder::describeLeak(const Finding& finding, MemoryPool pool) const
{
    const LeakTrend* leak = process.logDiagnosis->findLeak(pool);
    std::string text = "leaked";
    if (leak && leak->bytesPerSecond > 0)
        text += ' ' + formatRate(leak->bytesPerSecond);
    const std::optional<EventIndex> firstRow
        = finding.evidence.empty() ? std::nullopt : finding.evidence.front().itemIndex;
    if (const std::string time
        = firstRow ? process.formatTime(process.view->getEvents().getStartTime(*firstRow)) : "";
        !time.empty())
        text += fmt::format(" from {} or earlier", time);
    return text;
}

} // namespace gclens
