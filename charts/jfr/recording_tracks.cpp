#include "charts/jfr/recording_tracks.h"

#include "charts/gc/series_builders.h"
#include "core/java_names.h"
#include "jfr/diagnosis/code_sites.h"
#include "jfr/profile/site_series.h"
#include "jfr/recorded_run.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using jfr::EventType;

constexpr PointId firstWaitPointId = firstNonEventPointId + 0x4000'0000;

/// A recording, and its position on the time axis.
struct MappedRecording {
    jfr::RecordingPtr recording;
    Duration origin;
    double offset = 0;
    Interval range; ///< Of its run. A recording can be longer than its GC log.

    double computeX(Duration time) const { return offset + (time - origin).toSeconds(); }
    std::span<const jfr::RecordedEvent> findEvents(EventType type) const
    {
        return recording->findEvents(type,
                                     {origin + Duration::fromSeconds(range.from - offset),
                                      origin + Duration::fromSeconds(range.to - offset)});
    }
};

std::vector<MappedRecording> findMappedRecordings(const ChartData& data)
{
    std::vector<MappedRecording> recordings;
    for (const TimeAxis::Segment& segment : data.getAxis().getSegments()) {
        if (const jfr::RecordedRun* run = jfr::findRecordedRun(*segment.run);
            run && !data.getAxis().usesEventNumbers())
            recordings.push_back({run->getRecording(), run->getOrigin(), segment.offset, segment.range});
    }
    return recordings;
}

void addMeasurement(Series& series, double x, double value)
{
    const auto y = static_cast<float>(std::clamp(value, 0.0, 1e30));
    if (!std::isnan(y))
        series.points.add({x, y, y},
                          firstNonEventPointId + static_cast<PointId>(series.points.getPoints().size()));
}

enum class FieldReading : std::uint8_t { Value, Percent, IncreasePerSecond };

Series buildFieldSeries(Series series, const ChartData& data, EventType type, std::string_view field,
                        FieldReading reading = FieldReading::Value)
{
    for (const MappedRecording& mapped : findMappedRecordings(data)) {
        const jfr::RecordedEvent* previous = nullptr;
        for (const jfr::RecordedEvent& event : mapped.findEvents(type)) {
            double value = event.getNumber(field) * (reading == FieldReading::Percent ? 100 : 1);
            if (reading == FieldReading::IncreasePerSecond)
                value = previous && previous->time < event.time
                    ? (value - previous->getNumber(field)) / (event.time - previous->time).toSeconds()
                    : unknownValue;
            addMeasurement(series, mapped.computeX(event.time), value);
            previous = &event;
        }
        series.points.breakLine();
    }
    return series;
}

} // namespace

bool hasSamples(const ChartData& data, jfr::ProfileKind kind)
{
    return std::ranges::any_of(findMappedRecordings(data), [kind](const MappedRecording& mapped) {
        return !mapped.recording->getBlocks(selectSampleSource(*mapped.recording, kind)).empty();
    });
}

bool hasRecordedEvents(const ChartData& data, EventType type)
{
    return std::ranges::any_of(findMappedRecordings(data), [type](const MappedRecording& mapped) {
        return !mapped.findEvents(type).empty();
    });
}

Panel buildSampleTrack(const ChartData& data, jfr::ProfileKind kind)
{
    constexpr std::array colors{PaletteColor::Orange, PaletteColor::Sky, PaletteColor::Green,
                                PaletteColor::Pink};
    const std::vector<MappedRecording> mappedRecordings = findMappedRecordings(data);
    std::vector<jfr::RecordingPtr> recordings;
    recordings.reserve(mappedRecordings.size());
    for (const MappedRecording& mapped : mappedRecordings)
        recordings.push_back(mapped.recording);
    const jfr::SiteSeries sites = jfr::computeSiteSeries(recordings, kind, colors.size());

    const std::string id(getSampleTrackId(kind));
    std::vector<Series> series{{id + "/total", "Total", {PaletteColor::Blue, DrawMode::Line}}};
    for (std::size_t index = 0; index < sites.methods.size(); ++index)
        series.push_back({fmt::format("{}/site-{}", id, index),
                          std::string(removePackage(sites.methods[index]).substr(0, 60)),
                          {colors[index], DrawMode::StackedArea}});
    series.push_back({id + "/other", "Other", {PaletteColor::Grey, DrawMode::StackedArea}});
    const double scale = kind == jfr::ProfileKind::Lock ? 1e-9 : 1;
    for (const auto& [recording, startTime, windowLength, rates] : sites.segments) {
        const MappedRecording& mapped = *std::ranges::find(
            mappedRecordings, recording, [](const MappedRecording& other) { return other.recording.get(); });
        for (std::size_t window = 0; window < rates.front().size(); ++window) {
            const double x = mapped.computeX(startTime + windowLength * (static_cast<double>(window) + 0.5));
            if (x < mapped.range.from || x > mapped.range.to)
                continue;
            double total = 0;
            for (std::size_t index = 0; index < rates.size(); ++index) {
                addMeasurement(series[index + 1], x, scale * rates[index][window]);
                total += scale * rates[index][window];
            }
            addMeasurement(series.front(), x, total);
        }
        for (Series& item : series)
            item.points.breakLine();
    }
    Panel panel = kind == jfr::ProfileKind::Allocation ? Panel{"Allocation by site", Unit::BytesPerSecond}
        : kind == jfr::ProfileKind::Cpu                ? Panel{"CPU samples per second", Unit::Number}
                                                       : Panel{"Lock wait time per second", Unit::Seconds};
    for (Series& item : series)
        panel.add(std::move(item));
    return panel;
}

Panel buildCpuLoadTrack(const ChartData& data)
{
    Panel panel{.title = "CPU load (100 % is all cores)", .unit = Unit::Percent};
    const auto addSeries = [&](Series series, std::string_view field) {
        panel.add(
            buildFieldSeries(std::move(series), data, EventType::CpuLoad, field, FieldReading::Percent));
    };
    addSeries({"cpu-load/user", "JVM user", {PaletteColor::Sky, DrawMode::StackedArea}}, "jvmUser");
    addSeries({"cpu-load/sys", "JVM sys", {PaletteColor::Orange, DrawMode::StackedArea}}, "jvmSystem");
    addSeries({"cpu-load/machine", "Machine", {PaletteColor::Grey, DrawMode::Line}}, "machineTotal");
    return panel;
}

Panel buildRecordedThreadsTrack(const ChartData& data)
{
    Panel panel{.title = "Thread count", .unit = Unit::Number};
    panel.add(buildFieldSeries({"recorded-threads/daemon", "Daemon", {PaletteColor::Grey, DrawMode::Step}},
                               data, EventType::ThreadStatistics, "daemonCount"));
    panel.add(buildFieldSeries({"recorded-threads/live", "Live", {PaletteColor::Blue, DrawMode::Step}}, data,
                               EventType::ThreadStatistics, "activeCount"));
    return panel;
}

Panel buildDirectMemoryTrack(const ChartData& data)
{
    Panel panel{.title = "Direct memory", .unit = Unit::Bytes};
    panel.add(buildFieldSeries({"direct-memory/used", "Used", {PaletteColor::Wine, DrawMode::Line}}, data,
                               EventType::DirectBufferStatistics, "memoryUsed"));
    panel.add(buildFieldSeries({"direct-memory/max", "Max", {PaletteColor::Grey, DrawMode::Dashed}}, data,
                               EventType::DirectBufferStatistics, "maxCapacity"));
    return panel;
}

Panel buildExceptionsTrack(const ChartData& data)
{
    Panel panel{.title = "Exceptions per second",
                .unit = Unit::Number,
                .emptyMessage = "A rate requires two samples."};
    panel.add(buildFieldSeries({"exceptions/created", "Created", {PaletteColor::Red, DrawMode::Line}}, data,
                               EventType::ExceptionStatistics, "throwables",
                               FieldReading::IncreasePerSecond));
    return panel;
}

Panel buildWaitsTrack(const ChartData& data)
{
    Panel panel{.title = "Lock and I/O waits", .unit = Unit::Seconds};
    const auto waits
        = std::make_shared<std::vector<std::pair<jfr::RecordingPtr, const jfr::RecordedEvent*>>>();
    const auto addSeries = [&](Series series, EventType type) {
        series.describeBlock = [waits](PointId id) {
            const auto& [recording, wait] = (*waits)[id - firstWaitPointId];
            return BlockDetail{fmt::format("{}: {}", recording->symbols->getString(wait->thread),
                                           jfr::describeWait(*recording, *wait))};
        };
        for (const MappedRecording& mapped : findMappedRecordings(data)) {
            for (const jfr::RecordedEvent& wait : mapped.findEvents(type)) {
                const auto seconds = static_cast<float>(wait.duration.toSeconds());
                series.points.add({mapped.computeX(wait.time), seconds, seconds},
                                  firstWaitPointId + static_cast<PointId>(waits->size()));
                waits->emplace_back(mapped.recording, &wait);
            }
        }
        panel.add(std::move(series));
    };
    addSeries({"waits/socket", "Socket I/O", {PaletteColor::Sky, DrawMode::DurationBar}},
              EventType::SocketIo);
    addSeries({"waits/file", "File I/O", {PaletteColor::Olive, DrawMode::DurationBar}}, EventType::FileIo);
    addSeries({"waits/lock", "Lock", {PaletteColor::Wine, DrawMode::DurationBar}}, EventType::LockWait);
    return panel;
}

bool hasWaitsContent(const ChartData& data)
{
    return std::ranges::any_of(std::array{EventType::LockWait, EventType::FileIo, EventType::SocketIo},
                               [&](EventType type) { return hasRecordedEvents(data, type); });
}

bool hasLongWaits(const ChartData& data)
{
    return std::ranges::any_of(findMappedRecordings(data), [&](const MappedRecording& mapped) {
        return mapped.recording->maxBlockedTime > data.getGoals().maxPause;
    });
}

} // namespace gclens
