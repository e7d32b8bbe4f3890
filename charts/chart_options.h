#pragma once

#include "core/range.h"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gclens {

/// An index in the chart registry (gc/chart_registry.h). A chart needs an enumerator only if code refers to
/// it.
enum class ChartKind : std::uint8_t {
    Overview,
    Occupancy,
    Pauses,
    Histogram,
    Rates,
    LiveSet,
    Throughput,
    Percentiles,
    Cpu,
    Cycles,
    Safepoints,
    Counters,
    Spaces,
    Classes,
    Sizing
};

struct ChartKindInfo {
    ChartKind kind;
    std::string_view name; ///< The value of --kind.
    const char* title;
};

std::span<const ChartKindInfo> getAllChartKinds();
const ChartKindInfo& getChartKindInfo(ChartKind kind);

enum class Appearance : std::uint8_t { Light, Dark };

enum class ImageFormat : std::uint8_t { Png, Svg, Pdf };

// In pixels.
constexpr int defaultImageWidth = 1600;
constexpr int defaultImageHeight = 900;
constexpr int minImageSidePixels = 200;
constexpr int maxImageSidePixels = 10'000;

/// Returns the format for the extension of `path`, or nullopt if it is unsupported.
std::optional<ImageFormat> detectImageFormat(std::string_view path);

/// How one track of a timeline is displayed.
struct TrackState {
    std::string id; ///< A TrackDefinition::id.
    int height = 0; ///< Of the plot area, in pixels. With 0, the track shares the free space.
    bool isCollapsed = false;
    bool isScaleToggled = false; ///< Logarithmic instead of linear, or the reverse.

    bool operator==(const TrackState&) const = default;
};

using TrackLayout = std::vector<TrackState>;

/// The complete display state of a chart, so that an export can match the screen.
struct ChartOptions {
    ChartKind kind = ChartKind::Overview;
    Appearance appearance = Appearance::Light;
    bool wallClock = true; ///< Label ticks with wall-clock time, if the log has dates.

    std::optional<Interval> range = std::nullopt; ///< In TimeAxis coordinates; nullopt is the full range.
    std::map<std::string, bool> visibilityOverrides = {}; ///< By Series::id; set by legend clicks.
    /// Replaces the default tracks of the overview. Tracks for which the input has no data are omitted.
    std::optional<TrackLayout> tracks = std::nullopt;
};

} // namespace gclens
