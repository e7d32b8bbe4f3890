#pragma once

#include "charts/gc/chart_data.h"
#include "jfr/profile/profile.h"

// The tracks of a flight recording, for the track registry.
namespace gclens {

/// Returns the id of the track that shows the samples of `kind`. Its first series is their total.
constexpr std::string_view getSampleTrackId(jfr::ProfileKind kind)
{
    return kind == jfr::ProfileKind::Allocation ? "allocation-sites"
        : kind == jfr::ProfileKind::Cpu         ? "cpu-samples"
                                                : "lock-time";
}

Panel buildSampleTrack(const ChartData& data, jfr::ProfileKind kind);
bool hasSamples(const ChartData& data, jfr::ProfileKind kind);
bool hasRecordedEvents(const ChartData& data, jfr::EventType type);

Panel buildCpuLoadTrack(const ChartData& data);
Panel buildRecordedThreadsTrack(const ChartData& data);
Panel buildDirectMemoryTrack(const ChartData& data);
Panel buildExceptionsTrack(const ChartData& data);
Panel buildWaitsTrack(const ChartData& data);
bool hasWaitsContent(const ChartData& data);
/// Whether a thread waited for a lock or a file for longer than the pause goal.
bool hasLongWaits(const ChartData& data);

} // namespace gclens
