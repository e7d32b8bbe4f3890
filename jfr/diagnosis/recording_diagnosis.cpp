#include "jfr/diagnosis/recording_diagnosis.h"

#include "core/formatting.h"
#include "jfr/diagnosis/code_sites.h"
#include "jfr/diagnosis/dominant_methods.h"
#include "jfr/gc/gc_events.h"

#include <fmt/core.h>

#include <ranges>

namespace gclens::jfr {
namespace {

constexpr std::string_view highAllocationId = "high-allocation";

/// A wait of one thread, or a safepoint.
struct Freeze {
    const Recording* recording = nullptr;
    const RecordedEvent* wait = nullptr; ///< Null for a safepoint.
    GcEvent safepoint = {};
    TimeRange time = {};
    Duration nonGcTime = 0s;

    /// The user has requested it, or it follows an OutOfMemoryError.
    bool isHeapDump() const { return safepoint.cause == "HeapDumper"; }
};

/// The time that GC pauses took, up to any point.
class PauseTimeIndex {
public:
    explicit PauseTimeIndex(const Recording& recording)
        : m_pauses(recording.findEvents(EventType::Pause))
    {
        for (const RecordedEvent& pause : m_pauses)
            m_totals.push_back(m_totals.back() + pause.duration);
    }

    Duration computeNonGcTime(TimeRange time) const
    {
        return time.getLength() - (computeTotalUntil(time.to) - computeTotalUntil(time.from));
    }

private:
    Duration computeTotalUntil(Duration time) const
    {
        const auto count = static_cast<std::size_t>(
            std::ranges::partition_point(m_pauses,
                                         [time](const RecordedEvent& pause) { return pause.time < time; })
            - m_pauses.begin());
        return count == 0 ? 0s : m_totals[count] - (m_pauses[count - 1].getEndTime() - time).clampMin(0s);
    }

    std::span<const RecordedEvent> m_pauses;
    std::vector<Duration> m_totals{0s};
};

std::vector<Freeze> findFreezes(const Recording& recording, bool includesSafepoints)
{
    constexpr Duration minFreezeDuration = 1s;
    const PauseTimeIndex pauseTimes(recording);
    std::vector<Freeze> freezes;
    const auto addIfLong = [&](Freeze freeze) {
        freeze.nonGcTime = pauseTimes.computeNonGcTime(freeze.time);
        if (freeze.nonGcTime >= minFreezeDuration)
            freezes.push_back(std::move(freeze));
    };
    for (const EventType type : {EventType::LockWait, EventType::FileIo}) {
        for (const RecordedEvent& wait : recording.findEvents(type)) {
            if (wait.duration >= minFreezeDuration && wait.isBlockingWait())
                addIfLong({.recording = &recording, .wait = &wait, .time = {wait.time, wait.getEndTime()}});
        }
    }
    for (const GcEvent& safepoint : includesSafepoints ? buildSafepoints(recording) : std::vector<GcEvent>())
        addIfLong({&recording, nullptr, safepoint, {safepoint.event.start, safepoint.getEndTime()}});
    return freezes;
}

const Freeze& findWorstFreeze(std::span<const Freeze> freezes)
{
    return *std::ranges::max_element(freezes, {}, [](const Freeze& freeze) {
        return std::pair(!freeze.isHeapDump(), freeze.nonGcTime.getCount());
    });
}

std::optional<Finding> detectFreeze(std::span<const RecordingPtr> recordings, bool areSafepointsChecked)
{
    std::vector<Freeze> freezes;
    for (const RecordingPtr& recording : recordings)
        freezes.append_range(findFreezes(*recording, !areSafepointsChecked));
    if (freezes.empty())
        return std::nullopt;
    const Freeze& worst = findWorstFreeze(freezes);
    const Recording& recording = *worst.recording;
    const std::string duration = formatDuration(worst.time.getLength());
    const std::string date = formatDate(WallTime(worst.time.from, recording.utcOffsetMinutes));
    Finding finding{.id = freezeFindingId,
                    .severity = worst.isHeapDump() ? Severity::Note : Severity::Warning,
                    .evidence = {{recording.sourceNames.front(), {}}}};
    if (!worst.wait) {
        finding.title = "A safepoint stopped all threads for " + duration;
        const Duration timeToSafepoint = worst.safepoint.event.timeToSafepoint;
        finding.detail = fmt::format("At {}, the VM operation was {}{}.", date,
                                     worst.safepoint.cause.empty() ? "not recorded" : worst.safepoint.cause,
                                     timeToSafepoint.hasValue()
                                         ? ", and the time to safepoint " + formatDuration(timeToSafepoint)
                                         : "");
        finding.recommendation
            = "Add safepoint to -Xlog, and check for thread dumps, heap inspections and long counted loops.";
    } else {
        const bool isLock = worst.wait->getType() == EventType::LockWait;
        finding.title
            = fmt::format("A thread was blocked for {} by {}", duration, isLock ? "a lock" : "file I/O");
        finding.detail = fmt::format("At {}, the thread \"{}\" waited for {}.", date,
                                     recording.symbols->getString(worst.wait->thread),
                                     describeWait(recording, *worst.wait));
        if (const std::string owner = describeLockOwner(recording, *worst.wait); !owner.empty())
            finding.detail += ' ' + owner;
        finding.recommendation = isLock
            ? "Hold the lock for less time, and do no I/O while holding it. The lock profile lists all waits."
            : "Check the latency of the storage, or move the I/O off the threads that serve requests.";
    }
    finding.detail += fmt::format(
        " GC pauses account for {} of it. The recording has {} of 1 s or more that GC does not explain.",
        formatDuration(worst.time.getLength() - worst.nonGcTime), formatCount(freezes.size(), "wait"));
    return finding;
}

bool recordsLockWaits(const RecordingPtr& recording)
{
    return !recording->findEvents(EventType::LockEventsEnabled).empty()
        || !recording->findEvents(EventType::LockWait).empty();
}

std::optional<Finding> detectHighAllocation(std::span<const RecordingPtr> recordings)
{
    constexpr double minBytesPerSecond = 500.0 * 1024 * 1024;
    constexpr std::int64_t minSampleCount = 100;
    std::optional<Finding> finding;
    double maxRate = minBytesPerSecond;
    for (const RecordingPtr& recording : recordings) {
        const Totals totals = computeProfile({{recording}}, {.excludesInflatedSamples = true}).totals;
        const double rate = totals.weight / recording->computeCoveredDuration().toSeconds();
        if (totals.sampleCount < minSampleCount || !(rate > maxRate))
            continue;
        maxRate = rate;
        finding = Finding{.id = highAllocationId,
                          .title = "High allocation rate: " + formatRate(rate),
                          .detail = fmt::format("The samples account for {} in {}. {}",
                                                formatWeight(ProfileKind::Allocation, totals.weight),
                                                formatDuration(recording->computeCoveredDuration()),
                                                describeAllocationSites({recording})),
                          .recommendation = "Allocating less at these sites makes GCs less frequent. The "
                                            "allocation profile shows their callers.",
                          .evidence = {{recording->sourceNames.front(), {}}}};
    }
    return finding;
}

std::optional<Finding> detectHotMethod(std::span<const RecordingPtr> recordings)
{
    // Half of a core at the default period of 20 ms.
    constexpr double minSamplesPerSecond = 25;
    constexpr std::int64_t minSampleCount = 100;
    for (const RecordingPtr& recording : recordings | std::views::reverse) {
        const std::optional<DominantMethod> method = findHotMethod({recording});
        const Duration duration = recording->computeCoveredDuration();
        if (!method || method->sampleCount < minSampleCount
            || static_cast<double>(method->sampleCount) < minSamplesPerSecond * duration.toSeconds())
            continue;
        return Finding{
            .id = hotMethodFindingId,
            .title = fmt::format("Hot method: {} has {} of the CPU samples", method->name,
                                 formatPercent(Count(method->sampleCount) / Count(method->totalCount))),
            .detail = fmt::format("It is the innermost method outside the JDK in {} in {}.",
                                  method->formatBasis("sample"), formatDuration(duration)),
            .recommendation = "If this load is unexpected, start there. The CPU profile shows its callers.",
            .evidence = {{recording->sourceNames.front(), {}}}};
    }
    return std::nullopt;
}

} // namespace

std::vector<std::string_view> listFindingIds()
{
    return {freezeFindingId, highAllocationId, hotMethodFindingId};
}

const RecordedEvent* findLongestWait(const Recording& recording)
{
    const std::vector<Freeze> freezes = findFreezes(recording, false);
    return freezes.empty() ? nullptr : findWorstFreeze(freezes).wait;
}

Diagnosis diagnoseRecordings(std::span<const RecordingPtr> recordings, bool areSafepointsChecked)
{
    Diagnosis diagnosis;
    const std::optional<Finding> freeze = detectFreeze(recordings, areSafepointsChecked);
    for (const std::optional<Finding>& finding :
         {freeze, detectHighAllocation(recordings), detectHotMethod(recordings)}) {
        if (finding)
            diagnosis.findings.push_back(*finding);
    }
    if (std::ranges::all_of(recordings, [](const RecordingPtr& recording) {
            return recording->getBlocks(selectSampleSource(*recording, ProfileKind::Allocation)).empty();
        })) {
        diagnosis.skippedChecks.emplace_back("allocation sites (no allocation samples)");
        diagnosis.skippedRuleIds.push_back(highAllocationId);
    }
    if (freeze) {
        diagnosis.verdict = freeze->title + '.';
    } else if (std::ranges::all_of(recordings, recordsLockWaits)) {
        diagnosis.verdict = "The recording shows no lock or file wait of 1 s or more.";
    } else {
        diagnosis.skippedChecks.emplace_back("freezes outside GC (jdk.JavaMonitorEnter was not enabled)");
        diagnosis.skippedRuleIds.push_back(freezeFindingId);
        diagnosis.verdict = "The recording has no lock events, so it cannot show a freeze outside GC.";
    }
    return diagnosis;
}

} // namespace gclens::jfr
