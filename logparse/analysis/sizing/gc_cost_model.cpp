#include "logparse/analysis/sizing/gc_cost_model.h"

#include "logparse/analysis/advice/jvm_option.h"

namespace gclens::sizing {
namespace {

constexpr double secondsPerByteOfOneMsPerMb = 1e-3 / (1 << 20);
// The range of the cost per copied or live byte on current hardware. It applies where the log has no price.
constexpr double minSecondsPerByte = 1 * secondsPerByteOfOneMsPerMb;
constexpr double maxSecondsPerByte = 5 * secondsPerByteOfOneMsPerMb;
constexpr double minFixedCostRatio = 0.1; // Of a Young GC: root scanning and thread synchronisation.
constexpr double fullGcToCopyPriceRatio = 0.8;
constexpr double markingToFullGcPriceRatio = 0.1; // Only the pauses of a marking cycle.
// Two runs of the same configuration differ by up to this factor in GC CPU time.
constexpr double repeatabilityFactor = 1.35;
// The 90th percentile of the error in the collection count, as a factor. Serial's eden has a fixed size.
constexpr double serialCountErrorFactor = 1.1;
constexpr double adaptiveCountErrorFactor = 1.3;
// Start-up accounts for the replay error of about this number of collections.
constexpr double startUpGcCount = 20;

/// Corrects `predicted` by the difference between `logged` and its replay, `baseline`. For a long log that is
/// a factor. For a short one it is nearer to a constant, as the error arises during start-up.
double calibrateCount(double predicted, double baseline, double logged)
{
    if (!(baseline > 0))
        return predicted;
    return std::max(
        0.0,
        predicted + (logged - baseline) * std::pow(predicted / baseline, logged / (logged + startUpGcCount)));
}

double divideOr(double dividend, double divisor, double fallback)
{
    return divisor > 0 ? dividend / divisor : fallback;
}

/// The times of one kind (CPU or pause), in seconds per unit of work.
struct PriceList {
    PriceList(const AllocationProfile& profile, double GcWork::* seconds)
    {
        const GcWork& young = profile.youngGcs;
        // A regression cannot separate the two terms, as the copied size of a steady load hardly varies.
        const double copyCost
            = std::min(young.*seconds * (1 - minFixedCostRatio), young.processedBytes * maxSecondsPerByte);
        perCopiedByte = divideOr(copyCost, young.processedBytes, 0);
        perYoungGc = (young.*seconds - copyCost) / young.count;
        perLiveByte = divideOr(profile.fullGcs.*seconds + profile.forcedFullGcs.*seconds,
                               profile.fullGcs.processedBytes + profile.forcedFullGcs.processedBytes,
                               std::max(perCopiedByte * fullGcToCopyPriceRatio, minSecondsPerByte));
        perMarkedByte = divideOr(profile.markingCycles.*seconds, profile.markingCycles.processedBytes,
                                 perLiveByte * markingToFullGcPriceRatio);
    }

    double perCopiedByte;
    double perYoungGc;
    double perLiveByte;
    double perMarkedByte;
};

bool hasConstantHeapSize(const AllocationProfile& profile, Bytes peakCommitted)
{
    // Parallel's committed size excludes a survivor space, which is up to a ninth of the heap.
    constexpr double minCommittedRatio = 0.85;
    return std::ranges::all_of(profile.intervals, [&](const AllocationInterval& interval) {
        return interval.committedSize >= minCommittedRatio * peakCommitted.toDouble();
    });
}

} // namespace

GcCostModel::GcCostModel(AllocationProfile profile, const JvmInfo& jvm, Bytes peakCommitted,
                         Bytes peakLiveSet)
    : m_profile(std::move(profile))
    , m_collector(jvm.collector)
    , m_peakCommitted(peakCommitted)
    , m_peakLiveSet(peakLiveSet)
{
    const bool isConstant = hasConstantHeapSize(m_profile, peakCommitted);
    HeapLayout layout{.collector = m_collector};
    if (isConstant)
        layout.heapSize = peakCommitted >= jvm.maxHeap * 0.85 ? jvm.maxHeap : peakCommitted;
    m_baseline = replayAllocations(m_profile, layout);

    constexpr double maxReplayError = 1.6;
    const double replayError = (m_profile.youngGcs.count + m_profile.fullGcs.count)
        / (m_baseline.youngGcCount + m_baseline.fullGcCount);
    const bool hasManyGcs = m_profile.youngGcs.count > startUpGcCount;
    if (m_collector == Collector::G1) {
        if (!(hasManyGcs && replayError > maxReplayError))
            return;
        // At a small eden that the free space does not explain, G1 is limited by its pause time target.
        layout.edenPolicy = m_edenPolicy = EdenPolicy::AtMostLogged;
    } else {
        // Eden and one survivor space are 22 to 34 % of a default heap. Without generation sizes, only the
        // collection count shows a small eden.
        const double youngGenRatio = m_profile.maxYoungCommittedSize / peakCommitted.toDouble();
        m_hasCustomYoungGen = hasFixedYoungGenSize(jvm)
            || (isConstant && (youngGenRatio < 0.22 || youngGenRatio > 0.38))
            || (std::isnan(youngGenRatio) && hasManyGcs && replayError > maxReplayError);
        if (isConstant && !m_hasCustomYoungGen && replayError < maxReplayError
            && replayError > 1 / maxReplayError)
            return;
        layout.edenPolicy = EdenPolicy::Logged;
    }
    m_baseline = replayAllocations(m_profile, layout);
}

GcCost GcCostModel::getLoggedCost() const
{
    GcCost cost{.collectionCount
                = m_profile.youngGcs.count + m_profile.fullGcs.count + m_profile.forcedFullGcs.count,
                .fullGcCount = m_profile.fullGcs.count + m_profile.forcedFullGcs.count,
                .cpuSeconds = 0,
                .pauseSeconds = 0,
                .meanYoungPauseSeconds = m_profile.youngGcs.pauseSeconds / m_profile.youngGcs.count};
    for (const GcWork& work :
         {m_profile.youngGcs, m_profile.fullGcs, m_profile.forcedFullGcs, m_profile.markingCycles}) {
        cost.cpuSeconds += work.cpuSeconds;
        cost.pauseSeconds += work.pauseSeconds;
    }
    if (m_profile.fullGcs.count > 0)
        cost.maxFullPauseSeconds
            = PriceList(m_profile, &GcWork::pauseSeconds).perLiveByte * m_peakLiveSet.toDouble();
    return cost;
}

GcCost GcCostModel::predictCost(Bytes heapSize, Bytes youngGenSize) const
{
    const ReplayTotals replay
        = replayAllocations(m_profile, {m_collector, heapSize, youngGenSize, m_edenPolicy});
    const GcWork& loggedFullGcs = m_profile.fullGcs;
    const double youngGcCount
        = calibrateCount(replay.youngGcCount, m_baseline.youngGcCount, m_profile.youngGcs.count);
    double fullGcCount = calibrateCount(replay.fullGcCount, m_baseline.fullGcCount, loggedFullGcs.count);
    // Full GCs that the replay misses, as after an evacuation failure, become rarer with more free space.
    if (m_baseline.fullGcCount == 0)
        fullGcCount += loggedFullGcs.count * std::pow(std::min(1.0, m_peakCommitted / heapSize), 4);
    const double fullGcLiveSize = fullGcCount
        * divideOr(replay.fullGcLiveSize, replay.fullGcCount,
                   divideOr(loggedFullGcs.processedBytes, loggedFullGcs.count, m_peakLiveSet.toDouble()));
    const double markedSize = m_baseline.markedSize > 0
        ? replay.markedSize * m_profile.markingCycles.processedBytes / m_baseline.markedSize
        : replay.markedSize + m_profile.markingCycles.processedBytes;

    const auto computeYoungGcSeconds = [&](const PriceList& prices, double ReplayTotals::* copiedSize) {
        return prices.perYoungGc * youngGcCount
            + prices.perCopiedByte * m_profile.youngGcs.processedBytes
            * divideOr(replay.*copiedSize, m_baseline.*copiedSize, 1);
    };
    const auto computeOldGcSeconds = [&](const PriceList& prices) {
        return prices.perLiveByte * (fullGcLiveSize + m_profile.forcedFullGcs.processedBytes)
            + prices.perMarkedByte * markedSize;
    };
    const PriceList cpu(m_profile, &GcWork::cpuSeconds);
    const PriceList pause(m_profile, &GcWork::pauseSeconds);
    const double oldGcCpu = computeOldGcSeconds(cpu);
    const auto [minYoungGcCpu, maxYoungGcCpu]
        = std::minmax({computeYoungGcSeconds(cpu, &ReplayTotals::copiedSizeIfConstant),
                       computeYoungGcSeconds(cpu, &ReplayTotals::copiedSize),
                       computeYoungGcSeconds(cpu, &ReplayTotals::copiedSizeIfProportional)});
    // The change in old generation work is known only to within a factor of two.
    const double oldGcCpuChange
        = std::abs(oldGcCpu - loggedFullGcs.cpuSeconds - m_profile.forcedFullGcs.cpuSeconds
                   - m_profile.markingCycles.cpuSeconds);
    const double oldGcCpuError = std::min(oldGcCpu, oldGcCpuChange);
    const double youngPauseSeconds = computeYoungGcSeconds(pause, &ReplayTotals::copiedSize);
    const double collectionCount = youngGcCount + fullGcCount + m_profile.forcedFullGcs.count;
    const double countErrorFactor
        = m_collector == Collector::Serial ? serialCountErrorFactor : adaptiveCountErrorFactor;
    return {.collectionCount = collectionCount,
            .minCollectionCount = collectionCount / countErrorFactor,
            .maxCollectionCount = collectionCount * countErrorFactor,
            .fullGcCount = fullGcCount + m_profile.forcedFullGcs.count,
            .cpuSeconds = computeYoungGcSeconds(cpu, &ReplayTotals::copiedSize) + oldGcCpu,
            .minCpuSeconds = (minYoungGcCpu + oldGcCpu - oldGcCpuError / 2) / repeatabilityFactor,
            .maxCpuSeconds = (maxYoungGcCpu + oldGcCpu + oldGcCpuError) * repeatabilityFactor,
            .pauseSeconds = youngPauseSeconds + computeOldGcSeconds(pause),
            .meanYoungPauseSeconds = youngPauseSeconds / std::max(1.0, youngGcCount),
            .maxFullPauseSeconds = fullGcCount >= 0.5 ? pause.perLiveByte * m_peakLiveSet.toDouble() : 0};
}

} // namespace gclens::sizing
