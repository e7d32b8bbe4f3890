#include "charts/gc/track_registry.h"

#include "charts/jfr/recording_tracks.h"

namespace gclens {
namespace {

bool isAnyInput(const ChartData& /*data*/)
{
    return true;
}

bool isNotWatchedJvm(const ChartData& data)
{
    return !isWatchedJvm(data);
}

bool hasNoEvents(const ChartData& data)
{
    return data.getLog().events.size() == 0;
}

bool hasPrematurePromotion(const ChartData& data)
{
    return data.hasFinding("premature-promotion");
}

bool hasSlowSafepoints(const ChartData& data)
{
    return data.hasFinding("slow-safepoint");
}

template <jfr::ProfileKind Kind>
constexpr TrackDefinition defineSampleTrack(const char* title, bool (*isDefault)(const ChartData&) = nullptr)
{
    return {getSampleTrackId(Kind), title, [](const ChartData& data) { return buildSampleTrack(data, Kind); },
            [](const ChartData& data) { return hasSamples(data, Kind); }, isDefault};
}

template <jfr::EventType Type>
bool hasEventsOfType(const ChartData& data)
{
    return hasRecordedEvents(data, Type);
}

constexpr TrackDefinition trackRegistry[] = {
    {"markers", "Markers", buildMarkersTrack, nullptr, isAnyInput},
    {"occupancy", "Occupancy", buildOccupancyTrack, nullptr, isAnyInput},
    {"pauses", "Pauses", buildPausesTrack, nullptr, isAnyInput},
    {"captures", "Captures", buildCapturesTrack, hasCapturesContent, isAnyInput},
    {"cycles", "Concurrent cycles", buildCyclesTrack, hasCyclesContent, isAnyInput},
    {"regions", "G1 regions", buildRegionsTrack, hasRegionsContent, isAnyInput, isAnyInput},
    {"garbage", "Live, garbage and reclaimed", buildGarbageTrack, hasGarbageContent, usesZgcOrShenandoah,
     isAnyInput},
    {"tenuring", "Tenuring distribution", buildTenuringTrack, hasTenuringContent, hasPrematurePromotion,
     usesZgcOrShenandoah},
    {"tenuring-threshold", "Tenuring threshold", buildTenuringThresholdTrack, hasTenuringThresholdContent,
     hasPrematurePromotion, usesZgcOrShenandoah},
    {"safepoints", "Safepoints", buildSafepointsTrack, hasSafepointsContent, hasSlowSafepoints},
    {"counts", "Cumulative count", buildCountsTrack, nullptr, isNotWatchedJvm},
    {"times", "Cumulative time", buildTimesTrack, nullptr, isNotWatchedJvm},
    {"rates", "Allocation and promotion", buildRatesTrack, nullptr, isAnyInput},
    {"gc-overhead", "GC overhead", buildGcOverheadTrack, isWatchedJvm, isAnyInput},
    {"gc-frequency", "GCs per second", buildGcFrequencyTrack, isWatchedJvm},
    {"process-cpu", "Process CPU", buildProcessCpuTrack, isWatchedJvm, isAnyInput},
    {"thread-count", "Java threads", buildThreadCountTrack, isWatchedJvm, isAnyInput},
    {"code", "Classes and compiler", buildClassesAndCompilerTrack, isWatchedJvm, isAnyInput},
    {"resident-size", "Resident set size", buildResidentSizeTrack, isWatchedJvm},
    defineSampleTrack<jfr::ProfileKind::Allocation>("Allocation by site", isAnyInput),
    defineSampleTrack<jfr::ProfileKind::Cpu>("CPU samples", hasNoEvents),
    defineSampleTrack<jfr::ProfileKind::Lock>("Lock wait time"),
    {"waits", "Lock and I/O waits", buildWaitsTrack, hasWaitsContent, hasLongWaits},
    {"cpu-load", "JVM and machine CPU", buildCpuLoadTrack, hasEventsOfType<jfr::EventType::CpuLoad>,
     isAnyInput},
    {"recorded-threads", "Thread count", buildRecordedThreadsTrack,
     hasEventsOfType<jfr::EventType::ThreadStatistics>},
    {"direct-memory", "Direct memory", buildDirectMemoryTrack,
     hasEventsOfType<jfr::EventType::DirectBufferStatistics>},
    {"exceptions", "Exceptions", buildExceptionsTrack, hasEventsOfType<jfr::EventType::ExceptionStatistics>},
    {"interval", "Interval between GCs", buildIntervalTrack, hasIntervalContent},
    {"heap-after-gc", "Heap before and after GC", buildHeapAfterGcTrack, hasHeapAfterGcContent},
    {"reclaimed", "Reclaimed bytes", buildReclaimedTrack, hasReclaimedContent},
    {"live-set", "Live set", buildLiveSetTrack, hasLiveSetContent},
    {"throughput", "Throughput", buildThroughputTrack, hasThroughputContent},
    {"percentiles", "Pause percentiles", buildPercentilesTrack, hasPercentilesContent},
    {"cpu", "CPU time and real time", buildCpuTrack, hasCpuContent},
    {"spaces", "Heap spaces", buildSpacesTrack, nullptr, hasNoEvents},
    {"classes", "Classes", buildClassesTrack, nullptr, hasNoEvents},
};

} // namespace

bool usesZgcOrShenandoah(const ChartData& data)
{
    return data.getCollector() == Collector::Zgc || data.getCollector() == Collector::Shenandoah;
}

std::span<const TrackDefinition> getTrackDefinitions()
{
    return trackRegistry;
}

const TrackDefinition* findTrackDefinition(std::string_view id)
{
    const auto* found = std::ranges::find(trackRegistry, id, &TrackDefinition::id);
    return found == std::end(trackRegistry) ? nullptr : found;
}

} // namespace gclens
