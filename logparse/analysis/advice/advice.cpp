#include "logparse/analysis/advice/advice.h"

#include "core/formatting.h"
#include "core/stats/quantiles.h"

#include <fmt/core.h>

namespace gclens::rules {

std::string formatHeadroom(const RuleContext& context)
{
    const Bytes liveSet = context.getPeakLiveSet();
    const Bytes heapSize = context.getHeapSize();
    if (!liveSet.hasValue())
        return {};
    const std::string liveSetText = context.liveSetSeries.afterFullGc.empty()
        ? fmt::format("The median live set is {}", formatBytes(liveSet))
        : fmt::format("The live set peaked at {}", formatBytes(liveSet));
    if (!(liveSet <= heapSize))
        return liveSetText + '.';
    return fmt::format("{}, {:.0f} % of the {} {}.", liveSetText, 100 * (liveSet / heapSize),
                       formatBytes(heapSize), context.run.jvm.maxHeap.hasValue() ? "heap" : "committed heap");
}

std::vector<std::string> makeEarlyCmsCycleFlags()
{
    return {"-XX:CMSInitiatingOccupancyFraction=60", "-XX:+UseCMSInitiatingOccupancyOnly"};
}

double findCmsInitiatingPercent(const RuleContext& context)
{
    if (const double percent
        = parseOptionNumber(context.run.jvm.findFlag("CMSInitiatingOccupancyFraction").value_or(""));
        percent >= 0)
        return percent;
    constexpr std::size_t maxSampleCount = 100;
    const EventIndexSpan initialMarks = context.view.getEventsOfKind(EventKind::InitialMark);
    std::vector<double> ratios;
    for (const EventIndex row : initialMarks | std::views::stride(1 + initialMarks.size() / maxSampleCount)) {
        const OccupancyChange oldGen = context.events.getOccupancy(row, MemoryPool::Old);
        if (const double ratio = oldGen.usedBefore / oldGen.committed; std::isfinite(ratio))
            ratios.push_back(ratio);
    }
    return ratios.empty() ? unknownValue : 100 * selectQuantile(ratios, 0.5);
}

bool hasLowHeadroom(const RuleContext& context)
{
    // The old generation is two thirds of the heap by default, and needs its own headroom.
    constexpr double maxLiveSetRatio = 0.5;
    return context.getPeakLiveSet() > context.getHeapSize() * maxLiveSetRatio;
}

void recommendLargerHeap(const RuleContext& /*context*/, GcFinding& finding)
{
    finding.heapRequest = HeapRequest::MoreHeadroom;
    finding.heapAdviceOffset = finding.recommendation.size();
}

void recommendCycleHeadroom(const RuleContext& context, GcFinding& finding)
{
    finding.recommendation = "The heap must hold the live set and everything allocated during one concurrent "
                             "cycle, and the concurrent GC threads need spare CPU cores.";
    recommendLargerHeap(context, finding);
}

void recommendHeapDump(const RuleContext& context, GcFinding& finding)
{
    const std::optional<int> version = context.run.jvm.getMajorVersion();
    // jcmd requires JDK 7. A log with PermGen and no version banner may be older.
    const bool hasJcmd = version ? *version >= 7 : !context.run.jvm.hasPermGen;
    appendSentence(
        finding.recommendation,
        fmt::format(
            "Capture three class histograms with \"{}\", a few minutes apart, and open the three files "
            "together: gclens lists the classes that grew. Then take a heap dump with \"{}\"{}. Both "
            "commands "
            "cause a stop-the-world pause.",
            hasJcmd ? "jcmd PID GC.class_histogram" : "jmap -histo:live PID",
            context.collector == Collector::OpenJ9 ? "jcmd PID Dump.heap"
                : hasJcmd                          ? "jcmd PID GC.heap_dump heap.hprof"
                                                   : "jmap -dump:live,format=b,file=heap.hprof PID",
            context.collector == Collector::OpenJ9 // Its dumps are not in the HPROF format.
                ? " and find their paths to GC roots in an analyser for the PHD format"
                : ": \"gclens heap heap.hprof\" names the field that retains them"));
    const bool hasDumpOfError = context.view.hasEventsOfKind(EventKind::OutOfMemory)
        && std::ranges::contains(context.run.captures, CaptureMark::Kind::HeapDump, &CaptureMark::kind);
    if (context.collector != Collector::OpenJ9 && !hasDumpOfError
        && context.run.jvm.findFlag("HeapDumpOnOutOfMemoryError") != "+")
        finding.flags.emplace_back("-XX:+HeapDumpOnOutOfMemoryError");
}

void appendSentence(std::string& text, std::string_view sentence)
{
    if (!text.empty() && !sentence.empty())
        text += ' ';
    text += sentence;
}

} // namespace gclens::rules
