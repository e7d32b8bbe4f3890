#pragma once

#include "charts/gc/chart_data.h"

namespace gclens {

struct TrackDefinition {
    std::string_view id; ///< Stored in the user's settings.
    const char* title; ///< The text in the "Add track" menu.
    /// Called at most once for each ChartData, on any thread. The window calls it off the GUI thread.
    Panel (*build)(const ChartData&);
    /// Decides whether the track is offered. It runs for every update of a followed log, so it must be cheap.
    /// If it is null, the track is built to find out.
    bool (*hasContent)(const ChartData&) = nullptr;
    /// Decides whether the default layout includes the track, provided that it has content. Null means never.
    bool (*isDefault)(const ChartData&) = nullptr;
    /// Whether `build` calls loadDetails(). They are then loaded first, which can be cancelled.
    bool (*needsDetails)(const ChartData&) = nullptr;
};

/// Returns all tracks, in their default order. The table is in track_registry.cpp.
std::span<const TrackDefinition> getTrackDefinitions();
/// Returns null if no track has the id `id`.
const TrackDefinition* findTrackDefinition(std::string_view id);

bool usesZgcOrShenandoah(const ChartData& data);

Panel buildMarkersTrack(const ChartData& data);
Panel buildOccupancyTrack(const ChartData& data);
Panel buildPausesTrack(const ChartData& data);
Panel buildCyclesTrack(const ChartData& data);
bool hasCyclesContent(const ChartData& data);
Panel buildCapturesTrack(const ChartData& data);
bool hasCapturesContent(const ChartData& data);
Panel buildSafepointsTrack(const ChartData& data);
bool hasSafepointsContent(const ChartData& data);
Panel buildCountsTrack(const ChartData& data);
Panel buildTimesTrack(const ChartData& data);
Panel buildRatesTrack(const ChartData& data);
Panel buildIntervalTrack(const ChartData& data);
bool hasIntervalContent(const ChartData& data);
Panel buildHeapAfterGcTrack(const ChartData& data);
bool hasHeapAfterGcContent(const ChartData& data);
Panel buildReclaimedTrack(const ChartData& data);
bool hasReclaimedContent(const ChartData& data);
Panel buildLiveSetTrack(const ChartData& data);
bool hasLiveSetContent(const ChartData& data);
Panel buildThroughputTrack(const ChartData& data);
bool hasThroughputContent(const ChartData& data);
Panel buildPercentilesTrack(const ChartData& data);
bool hasPercentilesContent(const ChartData& data);
Panel buildCpuTrack(const ChartData& data);
bool hasCpuContent(const ChartData& data);
Panel buildSpacesTrack(const ChartData& data);
Panel buildClassesTrack(const ChartData& data);

// In process_tracks.cpp.
bool isWatchedJvm(const ChartData& data);
Panel buildGcOverheadTrack(const ChartData& data);
Panel buildGcFrequencyTrack(const ChartData& data);
Panel buildProcessCpuTrack(const ChartData& data);
Panel buildThreadCountTrack(const ChartData& data);
Panel buildClassesAndCompilerTrack(const ChartData& data);
Panel buildResidentSizeTrack(const ChartData& data);

// In charts/details. They can parse the log again, so hasContent() must not build them.
Panel buildRegionsTrack(const ChartData& data);
bool hasRegionsContent(const ChartData& data);
Panel buildGarbageTrack(const ChartData& data);
bool hasGarbageContent(const ChartData& data);
Panel buildTenuringTrack(const ChartData& data);
bool hasTenuringContent(const ChartData& data);
Panel buildTenuringThresholdTrack(const ChartData& data);
bool hasTenuringThresholdContent(const ChartData& data);

} // namespace gclens
