#include "workspace/incident/dump_pauses.h"

#include "core/diagnosis/rule.h"
#include "logparse/analysis/verdict.h"

namespace gclens {
namespace {

LogView removeEvents(const LogView& view, std::span<const EventIndex> rows)
{
    std::vector<Slice> slices;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        Slice slice = segment.slice;
        for (const EventIndex row : LogView::getSubrange(rows, segment)) {
            if (row > slice.rows.from)
                slices.emplace_back(slice).rows.to = row;
            slice.rows.from = row + 1;
        }
        // The last slice is kept even if it is empty, so that its run stays in the view.
        slices.push_back(slice);
    }
    return {view.getLog(), slices};
}

} // namespace

bool isHeapDumpEvent(const GcLog& log, EventIndex row)
{
    return log.events.getGcCause(row) == GcCause::HeapDump || log.getCauseText(row) == "HeapDumper";
}

std::vector<EventIndex> findHeapDumpEvents(const LogView& view)
{
    std::vector<EventIndex> rows;
    for (const EventKind kind : {EventKind::Full, EventKind::Cycle, EventKind::Safepoint})
        std::ranges::copy_if(view.getEventsOfKind(kind), std::back_inserter(rows),
                             [&](EventIndex row) { return isHeapDumpEvent(view.getLog(), row); });
    std::ranges::sort(rows);
    return rows;
}

std::optional<GcDiagnosis> discountDumpPauses(const LogView& view, const GcDiagnosis& diagnosis)
{
    const auto mayBeCausedByDump = [](const Finding& finding) {
        return finding.severity > Severity::Note && finding.causedBy.empty()
            && (finding.id == "long-pause" || finding.id == "slow-safepoint"
                || finding.id == "low-throughput");
    };
    if (std::ranges::none_of(diagnosis.findings, mayBeCausedByDump))
        return std::nullopt;
    const std::vector<EventIndex> rows = findHeapDumpEvents(view);
    if (rows.empty())
        return std::nullopt;
    const LogView otherEvents = removeEvents(view, rows);
    const GcDiagnosis remaining = diagnose(otherEvents, statisticsOf(otherEvents), diagnosis.goals);
    GcDiagnosis result = diagnosis;
    for (Finding& finding : result.findings) {
        if (!mayBeCausedByDump(finding) || remaining.find(finding.id))
            continue;
        finding.severity = Severity::Note;
        finding.detail += " Only the heap dump caused this.";
        finding.recommendation = "Take heap dumps while the JVM serves no traffic.";
    }
    result.findings = groupByRootCause(std::move(result.findings));
    result.verdict = formatVerdict(view, statisticsOf(view), result);
    return result;
}

} // namespace gclens
