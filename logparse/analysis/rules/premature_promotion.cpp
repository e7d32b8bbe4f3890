#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/allocation.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

// Ratio of allocated bytes. Most services promote 1 to 2 %.
constexpr double minPromotionRatio = 0.10;
// A tenuring threshold of 1 is direct evidence of survivor overflow, so a lower ratio suffices.
constexpr double minPromotionRatioWithOverflow = 0.04;
// Ratio of promoted bytes that became garbage. Below this, the promoted data is long-lived.
constexpr double minGarbageRatio = 0.7;
constexpr std::size_t minOldGenGcCount = 3;
constexpr std::size_t minYoungGcCount = 10;
constexpr std::size_t sampleSize = 1000;

/// Returns an evenly spaced sample of the Young GCs.
std::vector<EventIndex> sampleYoungGcs(const RuleContext& context)
{
    const EventIndexSpan pauses = context.view.getPauses();
    std::vector<EventIndex> rows;
    for (std::size_t index = 0; index < pauses.size(); index += 1 + pauses.size() / sampleSize) {
        if (context.events.getKind(pauses[index]) == EventKind::Young)
            rows.push_back(pauses[index]);
    }
    return rows;
}

/// The ratio of `youngGcs` in which the tenuring threshold dropped to 1 or less. NaN if unknown.
double computeSurvivorOverflowRatio(const RuleContext& context, EventIndexSpan youngGcs)
{
    double tenuringSampleCount = 0;
    double overflowCount = 0;
    for (const EventIndex row : youngGcs) {
        if (const std::optional<Tenuring> tenuring = context.events.getTenuring(row)) {
            ++tenuringSampleCount;
            overflowCount += tenuring->threshold <= 1 && tenuring->maxThreshold > 1 ? 1 : 0;
        }
    }
    return overflowCount / tenuringSampleCount;
}

void addRecommendation(const RuleContext& context, EventIndexSpan youngGcs, GcFinding& finding)
{
    Bytes youngGenSize(0);
    Bytes maxSurvivorBytes(0);
    for (const EventIndex row : youngGcs) {
        const OccupancyChange occupancy = context.events.getOccupancy(row, MemoryPool::Young);
        youngGenSize = youngGenSize.clampMin(occupancy.usedBefore);
        maxSurvivorBytes
            = maxSurvivorBytes.clampMin(occupancy.usedAfter + computePromotedBytes(context.log, row));
    }
    // With SurvivorRatio=4, a survivor space is a sixth of the young generation, and its target occupancy is
    // 50 %.
    const Bytes recommendedYoungGenSize
        = roundUpOptionSize((youngGenSize * 2).clampMin(maxSurvivorBytes * 12));
    finding.recommendation = "Let short-lived objects die in the young generation: a larger eden reduces "
                             "Young GC frequency, and larger survivor spaces prevent survivor overflow.";
    if (!recommendedYoungGenSize.hasValue())
        return;
    appendSentence(
        finding.recommendation,
        fmt::format("Up to {} survives a single Young GC, which calls for a young generation of {}.",
                    formatBytes(maxSurvivorBytes), formatBytes(recommendedYoungGenSize)));
    recommendLargerHeap(context, finding);
    if (context.collector == Collector::G1) {
        appendSentence(finding.recommendation,
                       "G1 sizes the young generation adaptively: remove any -Xmn or -XX:NewRatio, and raise "
                       "-XX:MaxGCPauseMillis if it is set low.");
        return;
    }
    finding.flags.push_back("-Xmn" + formatOptionSize(recommendedYoungGenSize));
    if (context.collector != Collector::OpenJ9)
        finding.flags.emplace_back("-XX:SurvivorRatio=4");
}

} // namespace

RuleResult detectPrematurePromotion(const RuleContext& context)
{
    if (context.collector == Collector::Zgc || context.collector == Collector::Shenandoah
        || context.collector == Collector::Epsilon)
        return NoFinding{};
    const Statistics& statistics = context.statistics;
    if (!statistics.promoted.hasValue() || context.run.counters)
        return InsufficientData{"premature promotion (no per-generation sizes for each GC)"};
    const std::span<const LiveSetSample> liveSetSamples = context.liveSetSeries.getSamples();
    const std::vector<EventIndex> youngGcs = sampleYoungGcs(context);
    if (liveSetSamples.size() < minOldGenGcCount || youngGcs.size() < minYoungGcCount)
        return NoFinding{};
    const double promotionRatio = statistics.promoted / statistics.allocated;
    const double survivorOverflowRatio = computeSurvivorOverflowRatio(context, youngGcs);
    const double retainedBytes
        = std::max(0.0,
                   liveSetSamples.back().usedBytesOrPercent
                       - (context.run.hasJvmStart ? 0 : liveSetSamples.front().usedBytesOrPercent));
    const double garbageRatio = 1 - retainedBytes / statistics.promoted.toDouble();
    if (!(promotionRatio >= (survivorOverflowRatio > 0.5 ? minPromotionRatioWithOverflow : minPromotionRatio))
        || !(garbageRatio >= minGarbageRatio))
        return NoFinding{};

    GcFinding finding{
        {.title
         = fmt::format("Premature promotion: {:.0f} % of allocated bytes are promoted to the old generation",
                       100 * std::min(promotionRatio, 1.0)),
         .detail = fmt::format("Young GCs promoted {} of the {} allocated. At least {:.0f} % of the promoted "
                               "data was garbage by the end of the log, and reclaiming it took {}.",
                               formatBytes(statistics.promoted), formatBytes(statistics.allocated),
                               std::min(99.0, std::floor(100 * garbageRatio)),
                               formatCount(liveSetSamples.size(), "old generation GC"))}};
    finding.events = youngGcs;
    finding.consequentEvents = context.getAllocationFailureEvents();
    if (survivorOverflowRatio > 0.5)
        appendSentence(finding.detail,
                       fmt::format("The tenuring threshold dropped to 1 in {:.0f} % of Young GCs, which "
                                   "indicates survivor space overflow.",
                                   100 * survivorOverflowRatio));
    // With low headroom, the live set is the root cause and premature promotion is secondary.
    if (hasLowHeadroom(context)) {
        finding.consequentEvents.clear();
    } else {
        finding.severity = context.computeSeverity(finding.consequentEvents);
        // Promotion dominates the duration of these pauses.
        finding.consequentEventKinds = {EventKind::Young, EventKind::Mixed};
    }
    std::ranges::stable_sort(finding.events, std::greater(), [&](EventIndex row) {
        return computePromotedBytes(context.log, row).valueOr(Bytes(0)).getCount();
    });
    finding.events.resize(3);
    addRecommendation(context, youngGcs, finding);
    return finding;
}

} // namespace gclens::rules
