#include "logparse/pipeline/source_order.h"

#include "logparse/model/source_path.h"
#include "logparse/pipeline/log_builder.h"
#include "logparse/pipeline/source_probe.h"
#include "logparse/pipeline/time_base_resolver.h"

#include <ranges>

namespace gclens {
namespace {

using FingerprintSpan = std::span<const EventFingerprint>;

/// The log files of one JVM run.
struct RotatedLogSet {
    std::vector<PlannedSource> files;
    SourceProbe* latestProbe; ///< The file with the latest end time.
};

bool isSameEvent(const EventFingerprint& a, const EventFingerprint& b)
{
    const bool sameDuration = a.duration == b.duration || (!a.duration.hasValue() && !b.duration.hasValue());
    // A file that starts within a pause has only the end timestamp, which gives a slightly different start
    // time. It may also lack the Full GC nested in a Young GC, so the kinds may differ.
    const double toleranceSeconds = std::min(0.05, 0.0015 + a.duration.valueOr(0s).toSeconds());
    const double differenceSeconds = b.hasTimestamp ? std::abs(a.getTimeSince(b).toSeconds()) : unknownValue;
    return sameDuration
        && (differenceSeconds <= toleranceSeconds || (std::isnan(differenceSeconds) && a.kind == b.kind));
}

/// Returns the suffix of `earlier` that matches the start of `later`. It may extend past the end of `later`.
FingerprintSpan findOverlap(FingerprintSpan earlier, FingerprintSpan later)
{
    constexpr std::size_t maxComparedCount = 8;
    constexpr std::size_t minCountWithoutTimestamps = 3; // Short pauses can have equal durations by chance.
    for (std::size_t start = 0; start < earlier.size(); ++start) {
        const std::size_t count = std::min({maxComparedCount, earlier.size() - start, later.size()});
        const bool isConclusive = count >= std::min(minCountWithoutTimestamps, later.size())
            || later[0].getTimeSince(earlier[start]).hasValue();
        if (isConclusive
            && std::ranges::equal(earlier.subspan(start, count), later.first(count), isSameEvent))
            return earlier.subspan(start);
    }
    return {};
}

FingerprintSpan findDuplicateEvents(SourceProbe& earlier, SourceProbe& later)
{
    const FingerprintSpan head = later.getHead().fingerprints;
    // The head and tail are usually sufficient, which avoids parsing all of `earlier`.
    if (later.getFirstFingerprint().getTimeSince(earlier.getTail().fingerprints.front()) > 50ms)
        return findOverlap(earlier.getTail().fingerprints, head);
    if (later.getHead().source.hasJvmStart && findOverlap(earlier.getHead().fingerprints, head).empty())
        return {};
    return findOverlap(earlier.getAllFingerprints(), head);
}

Duration computeMaxEventInterval(FingerprintSpan fingerprints)
{
    Duration maxInterval = 0s;
    for (std::size_t index = 1; index < fingerprints.size(); ++index)
        maxInterval = maxInterval.clampMin(fingerprints[index].getTimeSince(fingerprints[index - 1]));
    return maxInterval;
}

// A missing file spans about as much time as the adjacent files, and far more than their event intervals.
bool isProbableGap(const SourceProbe& earlier, const SourceProbe& later)
{
    const Duration gapDuration = later.getFirstFingerprint().getTimeSince(earlier.getLastFingerprint());
    const Duration minFileDuration
        = std::min(earlier.getLastFingerprint().getTimeSince(earlier.getFirstFingerprint()),
                   later.getLastFingerprint().getTimeSince(later.getFirstFingerprint()));
    const Duration maxEventInterval = computeMaxEventInterval(earlier.getTail().fingerprints)
                                          .clampMin(computeMaxEventInterval(later.getHead().fingerprints));
    return gapDuration > minFileDuration * 0.3 && gapDuration > maxEventInterval * 3;
}

} // namespace

bool startWithSameEvents(const SourceProbe& a, const SourceProbe& b)
{
    const FingerprintSpan head = a.getHead().fingerprints;
    return findOverlap(head, b.getHead().fingerprints).size() == head.size();
}

std::optional<SourceRelation> findRelation(SourceProbe& earlier, SourceProbe& later)
{
    const EventFingerprint& last = earlier.getLastFingerprint();
    const EventFingerprint& first = later.getFirstFingerprint();
    const Duration gapDuration = first.getTimeSince(last);
    if (earlier.getTail().format != later.getHead().format
        || !areCollectorsCompatible(earlier.getTail().collector, later.getHead().collector))
        return std::nullopt;
    if (!isSameOrigin(last.date - last.uptime, first.date - first.uptime, gapDuration)) {
        const bool isClockStep = !later.getHead().source.hasJvmStart && first.uptime > last.uptime
            && areConsecutive(earlier.getTail().source, later.getHead().source) == true;
        return isClockStep ? std::optional(SourceRelation{{.isSameJvm = true}, false, 1}) : std::nullopt;
    }

    if (!(gapDuration > 0s)) {
        if (const FingerprintSpan duplicates = findDuplicateEvents(earlier, later); !duplicates.empty()) {
            const auto cycleCount = static_cast<std::size_t>(
                std::ranges::count(duplicates, EventKind::Cycle, &EventFingerprint::kind));
            const bool hasOnlyCycles = cycleCount == duplicates.size();
            return SourceRelation{
                {true, false, hasOnlyCycles ? cycleCount : duplicates.size() - cycleCount, hasOnlyCycles},
                !(later.getLastFingerprint().getTimeSince(last) > 0s)
                    && later.getAllFingerprints().size() <= duplicates.size(),
                -1};
        }
    }
    if (later.getHead().source.hasJvmStart || gapDuration < -100ms
        || later.getHead().source.highestGcId < earlier.getTail().source.lowestGcId)
        return std::nullopt;
    const std::optional<bool> isConsecutive
        = areConsecutive(earlier.getTail().source, later.getHead().source);
    if (!gapDuration.hasValue() && !isConsecutive)
        return std::nullopt;
    const bool hasGap = isConsecutive ? !*isConsecutive : isProbableGap(earlier, later);
    return SourceRelation{
        {true, hasGap, 0}, false, isConsecutive == true ? 0 : 1 + gapDuration.valueOr(0s).toSeconds()};
}

void sortByStart(std::vector<SourceProbe*>& probes)
{
    const bool allHaveDates = std::ranges::all_of(
        probes, [](const SourceProbe* probe) { return probe->getFirstFingerprint().date.hasValue(); });
    std::ranges::stable_sort(probes, {}, [allHaveDates](const SourceProbe* probe) {
        const EventFingerprint& first = probe->getFirstFingerprint();
        const Duration start = allHaveDates ? first.date.getTimeSinceEpoch()
                                            : first.uptime.valueOr(first.date.getTimeSinceEpoch());
        const SourceInfo& source = probe->getHead().source;
        return std::tuple(start.valueOr(0s).getCount(), source.lowestGcId,
                          source.createdAt.getTimeSinceEpoch().valueOr(0s).getCount());
    });
}

namespace {

void addToLogSets(SourceProbe& probe, std::vector<RotatedLogSet>& logSets)
{
    // JVMs that started together rotate at the same GC ids, so only the path tells their files apart.
    const auto computeRank = [&](const RotatedLogSet& logSet, const SourceRelation& relation) {
        return std::tuple(relation.distance >= 0, logSet.latestProbe->getLogPath() != probe.getLogPath(),
                          relation.distance);
    };
    // Without dates, a later uptime in another directory is more likely another JVM than a missing file.
    const auto isLikelyOtherJvm = [&](const RotatedLogSet& logSet, const SourceRelation& relation) {
        return relation.continuity.followsGap && !probe.getFirstFingerprint().date.hasValue()
            && getSourceDirectory(probe.getLogPath()) != getSourceDirectory(logSet.latestProbe->getLogPath());
    };
    RotatedLogSet* nearestSet = nullptr;
    SourceRelation bestRelation;
    for (RotatedLogSet& logSet : logSets) {
        if (const auto relation = findRelation(*logSet.latestProbe, probe); relation
            && !isLikelyOtherJvm(logSet, *relation)
            && (!nearestSet || computeRank(logSet, *relation) < computeRank(*nearestSet, bestRelation))) {
            nearestSet = &logSet;
            bestRelation = *relation;
        }
    }
    if (nearestSet) {
        nearestSet->files.push_back({&probe.getSource(), bestRelation.continuity});
        nearestSet->latestProbe = bestRelation.isRedundant ? nearestSet->latestProbe : &probe;
        return;
    }
    // Without timestamps, sorting cannot order two overlapping files, so also try the reverse order.
    for (RotatedLogSet& logSet : logSets) {
        if (logSet.files.size() > 1
            || probe.getFirstFingerprint().getTimeSince(logSet.latestProbe->getFirstFingerprint()).hasValue())
            continue;
        if (const auto relation = findRelation(probe, *logSet.latestProbe);
            relation && relation->continuity.duplicateEventCount > 0) {
            logSet.files.front().continuity = relation->continuity;
            logSet.files.insert(logSet.files.begin(), {&probe.getSource(), {}});
            logSet.latestProbe = relation->isRedundant ? &probe : logSet.latestProbe;
            return;
        }
    }
    logSets.push_back({{{&probe.getSource(), {}}}, &probe});
}

} // namespace

std::optional<bool> areConsecutive(const SourceInfo& before, const SourceInfo& after)
{
    if (const Duration rotationGap = after.createdAt - before.closedAt; rotationGap.hasValue())
        return std::abs(rotationGap.toSeconds()) <= 2;
    if (before.highestGcId && after.lowestGcId && *after.lowestGcId >= *before.highestGcId)
        return *after.lowestGcId <= *before.highestGcId + 1;
    return std::nullopt;
}

std::vector<PlannedSource> orderSources(const std::vector<TextSource>& sources, const std::stop_token& stop)
{
    if (sources.size() == 1)
        return {{sources.data(), {}}};
    const std::vector<std::unique_ptr<SourceProbe>> probes = probeSources(sources, stop);
    return orderProbes(probes | std::views::transform([](const auto& probe) { return probe.get(); })
                       | std::ranges::to<std::vector>());
}

std::vector<PlannedSource> orderProbes(const std::vector<SourceProbe*>& probes)
{
    std::vector<SourceProbe*> probesWithEvents;
    std::ranges::copy_if(probes, std::back_inserter(probesWithEvents), &SourceProbe::hasEvents);
    sortByStart(probesWithEvents);
    std::vector<RotatedLogSet> logSets;
    for (SourceProbe* probe : probesWithEvents)
        addToLogSets(*probe, logSets);

    std::vector<PlannedSource> plan;
    for (const RotatedLogSet& logSet : logSets)
        plan.insert(plan.end(), logSet.files.begin(), logSet.files.end());
    // Assign sources without events (a heap printout, an error or only a header) to the last JVM.
    for (const auto& probe : probes) {
        if (!probe->hasEvents())
            plan.push_back({&probe->getSource(), {.isSameJvm = true}});
    }
    return plan;
}

} // namespace gclens
