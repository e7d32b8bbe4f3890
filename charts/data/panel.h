#pragma once

#include "charts/data/series.h"
#include "charts/data/ticks.h"

#include <memory>
#include <variant>

namespace gclens {

/// One bar of a bar chart.
struct Bar {
    std::string name;
    std::string caption;
    PaletteColor paletteColor = PaletteColor::Blue;
    Bytes filledSize;
    Bytes tintedSize = {};
    Bytes outlinedSize = {};
};

/// The content of one track: series on the time axis, or bars for data that has no time.
struct Panel {
    std::string title;
    Unit unit = Unit::None; ///< With Unit::None, the series are in lanes.
    bool logarithmic = false;
    std::vector<Series> series = {}; ///< Later series are drawn on top.
    std::string emptyMessage = {};
    std::vector<Bar> bars = {};
    std::string id = {}; ///< The TrackState::id by which options refer to this panel.

    bool isEmpty() const { return series.empty() && bars.empty(); }

    /// Ignores `newSeries` if it has no points.
    void add(Series newSeries)
    {
        if (newSeries.points.getPoints().empty())
            return;
        newSeries.points.updateIndex();
        series.push_back(std::move(newSeries));
    }
};

/// Counts in buckets, stacked by category. Both axes are logarithmic.
struct HistogramPanel {
    struct Category {
        std::string name;
        PaletteColor paletteColor = PaletteColor::Grey;
        std::vector<std::uint32_t> counts; ///< One for each bucket.
    };

    std::string title;
    Unit unit = Unit::None; ///< Of `edges`.
    std::string valueAxisTitle;
    std::string countAxisTitle;
    std::vector<double> edges = {}; ///< The size is the bucket count plus 1.
    std::vector<Category> categories = {};
    std::vector<Tick> referenceLines = {}; ///< Labelled vertical lines, in descending order of position.
    std::string emptyMessage = {};
};

/// Estimates as functions of one size, each in a plot of its own. All axes are logarithmic.
struct CurvePanels {
    struct Estimate {
        double x = 0;
        double y = 0;
        Interval range; ///< The uncertainty of `y`.
    };
    struct Curve {
        std::string title;
        Unit unit = Unit::None;
        PaletteColor paletteColor = PaletteColor::Blue;
        std::vector<Estimate> estimates = {}; ///< By ascending x. All values are positive.
        double measuredY = unknownValue; ///< At `measuredX`.
    };

    std::string sizeAxisTitle;
    Interval sizeRange = {}; ///< In bytes.
    std::vector<Curve> curves = {};
    double measuredX = unknownValue;
    std::vector<Tick> referenceLines = {}; ///< Labelled vertical lines, in descending order of position.
    std::string emptyMessage = {};
};

/// The panels of a timeline, from top to bottom. Several charts can share a panel.
using TimelinePanels = std::vector<std::shared_ptr<const Panel>>;

/// Everything that one chart draws, except for the x axis of a timeline.
using ChartContent = std::variant<TimelinePanels, HistogramPanel, CurvePanels>;

template <std::same_as<Panel>... Panels>
TimelinePanels makeTimeline(Panels... panels)
{
    return {std::make_shared<const Panel>(std::move(panels))...};
}

/// Returns true if `content` has nothing to draw except for an `emptyMessage`.
bool isContentEmpty(const ChartContent& content);

} // namespace gclens
