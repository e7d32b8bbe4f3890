#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/rules/gc_rule.h"
#include "logparse/analysis/sizing/heap_sizes.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

constexpr std::size_t minGcCount = 5; // A few large buffers at start-up are normal.
constexpr double minGcRatio = 0.10; // Ratio of all GCs.
// The maximum that the JVM accepts up to JDK 17.
constexpr Bytes maxRegionSize = mebibytes(32);

} // namespace

RuleResult detectHumongousAllocation(const RuleContext& context)
{
    if (context.collector != Collector::G1)
        return NoFinding{};
    using enum EventKind;
    const LogView& view = context.view;
    const std::vector<EventIndex> humongousGcs
        = filterPauses(view, [](const EventTable& events, EventIndex row) {
              return events.getGcCause(row) == GcCause::G1HumongousAllocation;
          });
    const std::size_t gcCount
        = view.getEventsOfKind(Young).size() + view.getEventsOfKind(Mixed).size() + view.getFullGcs().size();
    if (humongousGcs.size() < minGcCount
        || static_cast<double>(humongousGcs.size()) < minGcRatio * static_cast<double>(gcCount))
        return NoFinding{};

    const Bytes regionSize = context.run.jvm.regionSize;
    GcFinding finding{
        {.title = fmt::format("Humongous allocations triggered {} of {}", formatCount(humongousGcs.size()),
                              formatCount(gcCount, "GC")),
         .detail
         = fmt::format("G1 allocates an object of half a region{} or more directly in the old generation, in "
                       "contiguous humongous regions. These allocations triggered GCs before eden was full.",
                       regionSize.hasValue() ? fmt::format(" ({})", formatBytes(regionSize * 0.5)) : ""),
         .recommendation = "Find the allocation sites of the large arrays (buffers, large strings, growing "
                           "lists), and reuse or split the arrays."}};
    finding.events = context.findLongestEvents(humongousGcs);
    finding.consequentEvents = unionSorted(humongousGcs, context.getAllocationFailureEvents());
    appendSentence(finding.detail, context.formatPauseCost(humongousGcs));
    Bytes peakHumongousBytes;
    for (const EventIndex row : humongousGcs)
        peakHumongousBytes = peakHumongousBytes.valueOr(context.events.getHumongousOccupancy(row).usedBefore)
                                 .clampMin(context.events.getHumongousOccupancy(row).usedBefore);
    if (peakHumongousBytes.hasValue())
        appendSentence(finding.detail,
                       fmt::format("Humongous regions peaked at {}.", formatBytes(peakHumongousBytes)));
    finding.severity = finding.consequentEvents.size() > humongousGcs.size()
        ? Severity::Warning
        : context.computeSeverity(humongousGcs);

    // Each humongous allocation GC also starts a marking cycle, which causes these pauses.
    if (2 * humongousGcs.size() >= context.liveSetSeries.afterConcurrentCycle.size())
        finding.consequentEventKinds = {Mixed, InitialMark, Remark, Cleanup, OtherPause};

    // The log does not record object sizes, so increase the region size by a large factor.
    const Bytes recommendedRegionSize = regionSize * 8 < maxRegionSize ? regionSize * 8
        : regionSize.hasValue() || context.getHeapSize() > maxRegionSize * sizing::minRegionCount
        ? maxRegionSize
        : mebibytes(8);
    if (regionSize >= maxRegionSize)
        return finding;
    appendSentence(
        finding.recommendation,
        fmt::format(
            "Alternatively, increase the G1 region size so that objects under {} are no longer humongous.",
            formatBytes(recommendedRegionSize * 0.5)));
    finding.flags = {"-XX:G1HeapRegionSize=" + formatOptionSize(recommendedRegionSize)};
    if (context.getHeapSize() < recommendedRegionSize * sizing::minRegionCount)
        recommendLargerHeap(context, finding);
    return finding;
}

} // namespace gclens::rules
