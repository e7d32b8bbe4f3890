#include "logparse/analysis/sizing/replay.h"

namespace gclens::sizing {
namespace {

// A step covers one eden, or several if the log has more collections than this.
constexpr double maxStepCount = 1024;
constexpr double minSpaceSize = 256 * 1024;

// HotSpot's defaults.
constexpr double youngGenRatio = 1.0 / 3; // NewRatio=2
constexpr double serialSurvivorRatio = 0.1; // SurvivorRatio=8
constexpr double initialSurvivorRatio = 1.0 / 8; // InitialSurvivorRatio=8
constexpr double maxSurvivorRatio = 1.0 / 3; // MinSurvivorRatio=3
constexpr double parallelFixedSizeGcCount = 4; // AdaptiveSizePolicyReadyThreshold=5
constexpr double g1MinYoungGenRatio = 0.05; // G1NewSizePercent
constexpr double g1MaxYoungGenRatio = 0.6; // G1MaxNewSizePercent
constexpr double g1ReserveRatio = 0.1; // G1ReservePercent
constexpr double g1InitiatingOccupancyRatio = 0.45; // InitiatingHeapOccupancyPercent
constexpr double g1GcsPerCycle = 3; // Concurrent Start, Prepare Mixed and at least one Mixed GC.
constexpr double maxCopyCount = 16; // MaxTenuringThreshold=15, and the promotion.

// Fitted to recordings of three programs at several heap sizes.
constexpr double survivorPadding = 1.5; // Parallel's survivor space, as a multiple of the recent survivors.
constexpr double survivorDecayPerGc = 0.95;
constexpr double g1StartUpGcCount = 8; // G1 starts with a small eden, until it has pause time statistics.
constexpr double g1StartUpGrowthFactor = 1.8;
constexpr double g1MinStartUpEdenSize = 4 << 20;
constexpr double longLivedCopyExponent = 0.8;

/// The ratio of copied bytes that long-lived objects can account for. A larger eden holds more of those. The
/// others belong to the work in progress at a GC, whose size is independent of eden.
double computeLongLivedRatio(const AllocationProfile& profile)
{
    double retainedSize = 0;
    double copiedSize = 0;
    double offset = 0;
    for (const AllocationInterval& interval : profile.intervals) {
        const double gcCount
            = (interval.endOffset - std::exchange(offset, interval.endOffset)) / interval.edenSize;
        retainedSize += gcCount * interval.retainedSize;
        copiedSize += gcCount * interval.copiedSize;
    }
    return copiedSize > 0 ? std::min(1.0, maxCopyCount * retainedSize / copiedSize) : 0;
}

class Replay {
public:
    Replay(const AllocationProfile& profile, const HeapLayout& layout)
        : m_profile(profile)
        , m_layout(layout)
        , m_longLivedRatio(computeLongLivedRatio(profile))
        , m_interval(profile.intervals.begin())
        , m_usedSize(profile.initialUsedSize)
        , m_liveSetSize(std::min(profile.initialUsedSize, m_interval->liveSetSize))
    {
    }

    ReplayTotals runSteps()
    {
        const double totalSize = m_profile.intervals.back().endOffset;
        while (m_offset < totalSize) {
            m_edenSize = std::max(minSpaceSize, computeEdenSize());
            const Step step
                = advanceTo(std::min(totalSize, m_offset + std::max(m_edenSize, totalSize / maxStepCount)));
            collectGarbage(step);
        }
        return m_totals;
    }

private:
    /// What the application did in one step.
    struct Step {
        double gcCount = 0;
        double copiedSize = 0;
        double copiedSizeIfConstant = 0;
        double copiedSizeIfProportional = 0;
        double retainedSize = 0;
        double forcedFullGcCount = 0;
    };

    double getHeapSize() const
    {
        return m_layout.heapSize.hasValue() ? m_layout.heapSize.toDouble() : m_interval->committedSize;
    }

    double getYoungGenSize() const
    {
        if (m_layout.edenPolicy == EdenPolicy::Logged)
            return m_interval->edenSize / (1 - 2 * serialSurvivorRatio);
        return m_layout.youngGenSize.hasValue() ? m_layout.youngGenSize.toDouble()
                                                : getHeapSize() * youngGenRatio;
    }

    bool isInFirstGcs(double gcCount) const
    {
        return m_profile.includesJvmStart && m_totals.youngGcCount < gcCount;
    }

    /// The capacity of one survivor space.
    double computeSurvivorCapacity() const
    {
        if (m_layout.collector == Collector::G1)
            return m_edenSize * initialSurvivorRatio;
        const double youngGenSize = getYoungGenSize();
        if (m_layout.collector == Collector::Serial)
            return youngGenSize * serialSurvivorRatio;
        return m_totals.youngGcCount == 0 || isInFirstGcs(parallelFixedSizeGcCount + 1)
            ? youngGenSize * initialSurvivorRatio
            : std::min(youngGenSize * maxSurvivorRatio, std::max(2 * minSpaceSize, m_survivorDemand));
    }

    double computeG1EdenSize() const
    {
        const double heapSize = getHeapSize();
        const double freeSize = heapSize * (1 - g1ReserveRatio) - m_usedSize;
        const double minEdenSize = heapSize * g1MinYoungGenRatio;
        if (m_layout.youngGenSize.hasValue())
            return std::min(getYoungGenSize() - m_survivorSize, std::max(minEdenSize, freeSize));
        double edenSize = std::min(heapSize * g1MaxYoungGenRatio - m_survivorSize, freeSize);
        if (m_layout.edenPolicy == EdenPolicy::AtMostLogged)
            edenSize = std::min(edenSize, m_interval->edenSize);
        else if (isInFirstGcs(2))
            edenSize = std::min(edenSize, std::max(minEdenSize, g1MinStartUpEdenSize));
        else if (isInFirstGcs(g1StartUpGcCount))
            edenSize = std::min(edenSize, m_edenSize * g1StartUpGrowthFactor);
        return std::max(minEdenSize, edenSize);
    }

    double computeEdenSize() const
    {
        if (m_layout.edenPolicy == EdenPolicy::Logged)
            return m_interval->edenSize;
        if (m_layout.collector == Collector::G1)
            return computeG1EdenSize();
        // The part of the live set that does not fit in the old generation stays in eden.
        const double overflowSize = std::max(0.0, m_liveSetSize - (getHeapSize() - getYoungGenSize()));
        return getYoungGenSize() - 2 * computeSurvivorCapacity() - overflowSize;
    }

    Step advanceTo(double endOffset)
    {
        Step step{.gcCount = (endOffset - m_offset) / m_edenSize};
        const auto begin = m_profile.intervals.begin();
        while (true) {
            const AllocationInterval& interval = *m_interval;
            const double allocatedSize = std::min(endOffset, interval.endOffset) - m_offset;
            const double edenRatio = m_edenSize / interval.edenSize;
            const double constantSize = interval.copiedSize * allocatedSize / m_edenSize;
            step.copiedSizeIfConstant += constantSize;
            step.copiedSizeIfProportional += constantSize * edenRatio;
            step.copiedSize += constantSize
                * std::lerp(1.0, std::pow(edenRatio, longLivedCopyExponent), m_longLivedRatio);
            step.retainedSize += interval.retainedSize * allocatedSize / interval.edenSize;

            const double startOffset = m_interval == begin ? 0 : std::prev(m_interval)->endOffset;
            const double length = interval.endOffset - startOffset;
            step.forcedFullGcCount += interval.forcedFullGcCount * (length > 0 ? allocatedSize / length : 1);
            m_offset = std::min(endOffset, interval.endOffset);
            m_liveSetSize = length > 0
                ? std::lerp(m_interval == begin ? std::min(m_profile.initialUsedSize, interval.liveSetSize)
                                                : std::prev(m_interval)->liveSetSize,
                            interval.liveSetSize, (m_offset - startOffset) / length)
                : interval.liveSetSize;
            if (interval.endOffset > endOffset || std::next(m_interval) == m_profile.intervals.end())
                return step;
            ++m_interval;
        }
    }

    void collectGarbage(const Step& step)
    {
        const bool isG1 = m_layout.collector == Collector::G1;
        const double oldGenSize
            = isG1 ? getHeapSize() * (1 - g1ReserveRatio) : getHeapSize() - getYoungGenSize();
        m_usedSize = std::max(m_liveSetSize, m_usedSize + step.retainedSize);
        if (m_liveSetSize > oldGenSize) {
            addFullGcs(step.gcCount);
            m_usedSize = m_liveSetSize;
            return;
        }
        m_totals.youngGcCount += step.gcCount;
        m_totals.copiedSize += step.copiedSize;
        m_totals.copiedSizeIfConstant += step.copiedSizeIfConstant;
        m_totals.copiedSizeIfProportional += step.copiedSizeIfProportional;
        const double gcCount = std::max(1.0, step.gcCount);
        m_survivorSize = std::min(computeSurvivorCapacity(), step.copiedSize / gcCount);
        m_survivorDemand = std::max(survivorPadding * step.copiedSize / gcCount,
                                    m_survivorDemand * std::pow(survivorDecayPerGc, gcCount));

        m_pendingForcedGcCount += step.forcedFullGcCount;
        if (m_pendingForcedGcCount >= 1) {
            // Only the garbage since the last of these Full GCs remains.
            m_usedSize = std::min(
                m_usedSize, m_liveSetSize + (gcCount > 1 ? step.retainedSize / m_pendingForcedGcCount : 0));
            m_pendingForcedGcCount = 0;
        }
        m_gcCountSinceOldGc += step.gcCount;
        const double threshold
            = m_survivorSize + (isG1 ? getHeapSize() * g1InitiatingOccupancyRatio : oldGenSize);
        const double maxOldGcCount = isG1 ? std::floor(m_gcCountSinceOldGc / g1GcsPerCycle) : gcCount;
        if (m_usedSize <= threshold || maxOldGcCount < 1)
            return;
        // A step of several collections can fill the old generation several times.
        const double headroom = std::max({threshold - m_liveSetSize, step.retainedSize / gcCount, 1.0});
        const double excessSize = m_usedSize - threshold;
        const double oldGcCount = std::min(maxOldGcCount, 1 + std::floor(excessSize / headroom));
        if (isG1)
            m_totals.markedSize += oldGcCount * m_liveSetSize;
        else
            addFullGcs(oldGcCount);
        m_usedSize = m_liveSetSize + (step.gcCount > 2 ? std::fmod(excessSize, headroom) : 0);
        m_gcCountSinceOldGc = 0;
    }

    void addFullGcs(double count)
    {
        m_totals.fullGcCount += count;
        m_totals.fullGcLiveSize += count * m_liveSetSize;
    }

    const AllocationProfile& m_profile;
    HeapLayout m_layout;
    double m_longLivedRatio;
    std::vector<AllocationInterval>::const_iterator m_interval; ///< Contains `m_offset`.
    double m_offset = 0;
    double m_usedSize; ///< Heap used after the last GC.
    double m_liveSetSize;
    double m_edenSize = 0;
    double m_survivorSize = 0;
    double m_survivorDemand = 0;
    double m_gcCountSinceOldGc = 0;
    double m_pendingForcedGcCount = 0;
    ReplayTotals m_totals;
};

} // namespace

ReplayTotals replayAllocations(const AllocationProfile& profile, const HeapLayout& layout)
{
    return Replay(profile, layout).runSteps();
}

} // namespace gclens::sizing
