// The Timeline methods that compute and query the layout.
#include "charts/plot/bar_list.h"
#include "charts/plot/timeline.h"

#include <numeric>

namespace gclens {
namespace {

constexpr int trackButtonSize = 20;
constexpr int trackHeaderPadding = 2;
constexpr int plotTopPadding = 5;
constexpr int plotBottomPadding = 8;
constexpr int plotRightMargin = 20; // Also holds the scroll bar.

/// The height of a plot area: `minHeight`, or its part of the free space by `weight` if that is more.
struct HeightRequest {
    int minHeight = 0;
    double weight = 0;
};

HeightRequest computeHeightRequest(const Timeline::Track& track, const QFontMetrics& metrics, bool isExport)
{
    constexpr double pixelsPerWeight = 40;
    const Panel& panel = *track.panel;
    if (track.state.isCollapsed)
        return {};
    if (panel.isEmpty())
        return {metrics.height() * 2};
    HeightRequest request{isExport ? 8 : Timeline::minPlotHeight, 2};
    if (!panel.bars.empty()) {
        const int barListHeight = static_cast<int>(panel.bars.size()) * getMinBarRowHeight(metrics);
        request = {isExport ? 8 : barListHeight, barListHeight / pixelsPerWeight};
    } else if (panel.unit == Unit::None) {
        const bool hasText = std::ranges::any_of(panel.series, [](const Series& series) {
            return series.style.drawMode == DrawMode::IntervalLane;
        });
        const int lanesHeight
            = (std::ranges::max(assignLanes(panel)) + 1) * (metrics.height() + (hasText ? 4 : 0));
        return {std::max(lanesHeight, isExport ? 0 : track.state.height)};
    } else if (std::ranges::any_of(panel.series, [](const Series& series) {
                   return series.style.drawMode == DrawMode::DurationBar
                       || series.style.drawMode == DrawMode::Dashed || series.isLimit;
               })) {
        request = {isExport ? 8 : Timeline::minPlotHeight * 3 / 2, 4};
    }
    if (track.state.height > 0)
        return isExport ? HeightRequest{8, track.state.height / pixelsPerWeight}
                        : HeightRequest{std::max(track.state.height, Timeline::minPlotHeight)};
    return request;
}

int computePaddingHeight(const Timeline::Track& track)
{
    return track.legend.getHeight() + 2 * trackHeaderPadding
        + (track.state.isCollapsed ? 0 : plotTopPadding + plotBottomPadding);
}

} // namespace

bool isSeriesVisible(const Series& series, const ChartOptions& options)
{
    const auto entry = options.visibilityOverrides.find(series.id);
    return entry == options.visibilityOverrides.end() ? series.isVisibleByDefault : entry->second;
}

QRect Timeline::Track::getButtonRect(Button button) const
{
    const int left = button == Button::Collapse
        ? rect.left() + 3
        : rect.right() - plotRightMargin + 4 - trackButtonSize * (button == Button::Menu ? 2 : 1);
    return {left, legendOrigin.y() + (legend.getRowHeight() - trackButtonSize) / 2, trackButtonSize,
            trackButtonSize};
}

Timeline::Timeline(const TimelinePanels& panels, const HorizontalAxis& axis, const ChartOptions& options,
                   const QFont& font, const QRect& bounds, Mode mode, int scrollOffset)
    : m_axis(axis)
    , m_options(options)
    , m_theme(options.appearance)
    , m_font(font)
    , m_bounds(bounds)
    , m_mode(mode)
    , m_hasTimeAxis(std::ranges::any_of(panels, [](const auto& panel) { return !panel->series.empty(); }))
    , m_viewport(bounds.adjusted(0, 0, 0, m_hasTimeAxis ? -2 * QFontMetrics(font).height() - 5 : 0))
    // A fixed left margin keeps the tracks stationary when the tick labels change.
    , m_plotLeft(bounds.left() + QFontMetrics(font).horizontalAdvance(QStringLiteral("1,000,000")) + 18)
    , m_plotWidth(std::max(bounds.right() - plotRightMargin - m_plotLeft, 10))
{
    for (const auto& panel : panels)
        addTrack(panel);
    const std::vector<int> plotHeights = computePlotHeights();
    int totalHeight = std::reduce(plotHeights.begin(), plotHeights.end());
    for (const Track& track : m_tracks)
        totalHeight += computePaddingHeight(track);
    m_maxScrollOffset = mode == Mode::Export ? 0 : std::max(totalHeight - m_viewport.height(), 0);
    m_viewport.setHeight(mode == Mode::Export ? totalHeight : std::min(totalHeight, m_viewport.height()));

    int top = bounds.top() - std::clamp(scrollOffset, 0, m_maxScrollOffset);
    for (auto [track, plotHeight] : std::views::zip(m_tracks, plotHeights)) {
        track.rect = {bounds.left(), top, bounds.width(), computePaddingHeight(track) + plotHeight};
        track.headerRect
            = {bounds.left(), top, bounds.width(), track.legend.getHeight() + 2 * trackHeaderPadding};
        track.legendOrigin
            = {bounds.left() + (mode == Mode::Editor ? trackButtonSize + 4 : 12), top + trackHeaderPadding};
        track.plotRect
            = {m_plotLeft, track.headerRect.bottom() + 1 + plotTopPadding, m_plotWidth, plotHeight};
        if (!track.panel->bars.empty())
            track.plotRect.setLeft(track.legendOrigin.x());
        top += track.rect.height();
    }
}

void Timeline::addTrack(const std::shared_ptr<const Panel>& panel)
{
    TrackState state{panel->id};
    if (m_options.tracks) {
        if (const auto found = std::ranges::find(*m_options.tracks, panel->id, &TrackState::id);
            found != m_options.tracks->end())
            state = *found;
    }
    if (state.isCollapsed && m_mode == Mode::Export)
        return;
    std::vector<LegendEntry> entries;
    for (const Series& series : panel->series) {
        const bool isVisible = isSeriesVisible(series, m_options);
        if (!state.isCollapsed && (isVisible || m_mode != Mode::Export))
            entries.push_back({series.id, formatSeriesName(series, panel->unit), series.style, isVisible});
    }
    const int reservedWidth = 12 + plotRightMargin + (m_mode == Mode::Editor ? 12 + 2 * trackButtonSize : 0);
    m_tracks.push_back(
        {panel, state, Legend(panel->title, std::move(entries), m_font, m_bounds.width() - reservedWidth)});
}

std::vector<int> Timeline::computePlotHeights() const
{
    std::vector<HeightRequest> requests;
    int freeHeight = m_viewport.height();
    for (const Track& track : m_tracks) {
        requests.push_back(computeHeightRequest(track, QFontMetrics(m_font), m_mode == Mode::Export));
        freeHeight -= computePaddingHeight(track);
    }
    // Serve first the tracks whose minimum exceeds their part by the most. The others share the rest.
    auto order = std::views::iota(0UZ, requests.size()) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(order, {}, [&](std::size_t index) {
        return requests[index].weight / std::max(requests[index].minHeight, 1);
    });
    double totalWeight
        = std::ranges::fold_left(requests | std::views::transform(&HeightRequest::weight), 0.0, std::plus());
    std::vector<int> heights(requests.size());
    for (const std::size_t index : order) {
        const auto& [minHeight, weight] = requests[index];
        heights[index] = std::max(minHeight, weight > 0 ? qRound(freeHeight * weight / totalWeight) : 0);
        freeHeight -= heights[index];
        totalWeight -= weight;
    }
    return heights;
}

PlotTransform Timeline::getTransform() const
{
    return {.area = {m_plotLeft, m_viewport.top(), m_plotWidth, m_viewport.height()},
            .x = m_options.range.value_or(m_axis.getFullRange()),
            .y = {0, 1},
            .isInSeconds = m_axis.isInSeconds()};
}

TrackPlot Timeline::makePlot(const Track& track) const
{
    std::vector<const Series*> visibleSeries;
    for (const Series& series : track.panel->series) {
        if (isSeriesVisible(series, m_options))
            visibleSeries.push_back(&series);
    }
    PlotTransform transform = getTransform();
    transform.area = track.plotRect;
    transform.logarithmic = track.panel->logarithmic != track.state.isScaleToggled;
    return {*track.panel, std::move(visibleSeries), transform, m_font};
}

const Timeline::Track* Timeline::findTrack(std::string_view id) const
{
    const auto found
        = std::ranges::find_if(m_tracks, [&](const Track& track) { return track.state.id == id; });
    return found == m_tracks.end() ? nullptr : &*found;
}

const Timeline::Track* Timeline::findTrackAt(QPoint position) const
{
    const auto found
        = std::ranges::find_if(m_tracks, [&](const Track& track) { return track.rect.contains(position); });
    return found == m_tracks.end() || !m_viewport.contains(position) ? nullptr : &*found;
}

const LegendEntry* Timeline::findLegendEntryAt(QPoint position) const
{
    const Track* track = findTrackAt(position);
    return track ? track->legend.findEntryAt(position - track->legendOrigin) : nullptr;
}

} // namespace gclens
