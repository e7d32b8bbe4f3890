#include "charts/plot/crosshair.h"

#include "charts/data/columns.h"
#include "charts/plot/block_painter.h"
#include "core/formatting.h"

namespace gclens {
namespace {

constexpr int snapRadiusPixels = 24;

bool hasBlocks(const Series& series)
{
    return series.style.drawMode == DrawMode::DurationBar || series.style.drawMode == DrawMode::IntervalLane;
}

bool isContinuous(const Series& series)
{
    return !hasBlocks(series) && series.style.drawMode != DrawMode::Scatter
        && series.style.drawMode != DrawMode::MarkerLane;
}

/// Returns the indices of the points near pixel column `x`. Of those that share a column, it returns the
/// extremes, which are the ones that are drawn.
std::vector<std::size_t> findSnapCandidates(const Series& series, const PlotTransform& transform, int x)
{
    const Interval range{std::max(transform.toAxisX(x - snapRadiusPixels), transform.x.from),
                         std::min(transform.toAxisX(x + snapRadiusPixels), transform.x.to)};
    std::vector<std::size_t> indices;
    for (const PointColumn& column : binPointsByColumn(series.points, range, 2 * snapRadiusPixels)) {
        indices.push_back(series.points.findFirstAtLeast(column.extent.maxY, column.first));
        if (column.getPointCount() > 1 && !hasBlocks(series))
            indices.push_back(indices.back() == column.first ? column.end - 1 : column.first);
    }
    if (hasBlocks(series))
        indices.append_range(findBlocksCovering(series, transform, transform.toAxisX(x)));
    return indices;
}

/// Returns the pixels that represent `point`.
QRectF computePointRect(const Series& series, const Point& point, const PlotTransform& transform)
{
    const double x = transform.toPixelX(point.x);
    const double width = hasBlocks(series) ? transform.toPixelWidth(point.yAfter) : 0;
    const bool spansArea = series.style.drawMode == DrawMode::MarkerLane
        || series.style.drawMode == DrawMode::IntervalLane || series.style.drawMode == DrawMode::StackedArea;
    const double top
        = spansArea ? transform.area.top() : transform.toPixelY(std::max(point.yBefore, point.yAfter));
    const double bottom = spansArea || hasBlocks(series)
        ? transform.area.bottom() + 1
        : transform.toPixelY(std::min(point.yBefore, point.yAfter));
    return {x, top, width, bottom - top};
}

std::string formatReadoutValue(Unit unit, double value)
{
    if (unit == Unit::Percent)
        return formatPercent(value / 100);
    return formatValue(unit == Unit::None ? Unit::Seconds : unit, value);
}

std::string readContinuousValue(const Series& series, Unit unit, const Crosshair& crosshair)
{
    const PointSet& pointSet = series.points;
    const Column<Point>& points = pointSet.getPoints();
    // The points of the crosshair's event: one if its values change at once, else one at each end.
    const std::size_t next = pointSet.findLowerBound(crosshair.x);
    const auto belongsToEvent = [&](std::size_t index) {
        return index < points.size() && pointSet.getPointId(index) == crosshair.pointId;
    };
    const bool isAtPoint = next < points.size() && points[next].x == crosshair.x;
    const bool isMeasured
        = series.style.drawMode == DrawMode::Line || series.style.drawMode == DrawMode::StackedArea;
    if (isMeasured && belongsToEvent(next) && (isAtPoint || belongsToEvent(next - 1))) {
        const std::string before
            = formatReadoutValue(unit, points[belongsToEvent(next - 1) ? next - 1 : next].yBefore);
        const std::string after
            = formatReadoutValue(unit, points[belongsToEvent(next + 1) ? next + 1 : next].yAfter);
        return before == after ? after : before + " → " + after;
    }
    const std::optional<double> value = pointSet.interpolateY(crosshair.x);
    if (!value)
        return {};
    const bool isInterpolated = !isAtPoint && points[next - 1].yAfter != points[next].yBefore;
    return (isInterpolated ? "≈ " : "") + formatReadoutValue(unit, *value);
}

/// Returns the point of the crosshair's event, or else a block that spans the crosshair.
std::optional<std::size_t> findPointAtCrosshair(const Series& series, const PlotTransform& transform,
                                                const Crosshair& crosshair)
{
    constexpr std::size_t maxScanCount = 64;
    const PointSet& pointSet = series.points;
    // The crosshair can be at the end of its event, and several events can start at the same time.
    const std::size_t next = pointSet.findLowerBound(crosshair.x);
    const std::size_t end = std::min(next + maxScanCount, pointSet.getPoints().size());
    for (std::size_t index = next - std::min(next, maxScanCount); crosshair.pointId && index < end; ++index) {
        if (pointSet.getPointId(index) == crosshair.pointId)
            return index;
    }
    if (!hasBlocks(series))
        return std::nullopt;
    // As timestamps are rounded, the preceding event can seem to last until the start of the crosshair's.
    constexpr double timestampResolutionSeconds = 0.001;
    const double minEndX = crosshair.x + (crosshair.pointId ? timestampResolutionSeconds : 0);
    for (const std::size_t index : findBlocksCovering(series, transform, crosshair.x) | std::views::reverse) {
        if (const Point& point = pointSet.getPoints()[index]; point.x + point.yAfter >= minEndX)
            return index;
    }
    return std::nullopt;
}

/// Returns the highest point within a few pixels of the crosshair.
std::optional<std::size_t> findNearbyPoint(const Series& series, const PlotTransform& transform, double x)
{
    constexpr int radiusPixels = 2;
    const PointSet& pointSet = series.points;
    const std::size_t first
        = pointSet.findLowerBound(transform.toAxisX(transform.toPixelX(x) - radiusPixels));
    const std::size_t end
        = pointSet.findLowerBound(transform.toAxisX(transform.toPixelX(x) + radiusPixels), first);
    if (first == end)
        return std::nullopt;
    return pointSet.findFirstAtLeast(pointSet.computeExtent(first, end).maxY, first);
}

TrackReadout readTrackValues(const Panel& panel, const ChartOptions& options, const PlotTransform& transform,
                             const Crosshair& crosshair)
{
    auto visibleSeries = panel.series
        | std::views::filter([&](const Series& series) { return isSeriesVisible(series, options); });
    // Other events are read only in a track that does not show the crosshair's, and are marked as such.
    const bool hasExactPoint = std::ranges::any_of(visibleSeries, [&](const Series& series) {
        return !isContinuous(series) && findPointAtCrosshair(series, transform, crosshair);
    });
    TrackReadout readout{panel.title, {}};
    for (const Series& series : visibleSeries) {
        if (isContinuous(series)) {
            if (std::string text = readContinuousValue(series, panel.unit, crosshair); !text.empty())
                readout.values.push_back({series.name, series.style, std::move(text)});
        } else if (const auto index = hasExactPoint ? findPointAtCrosshair(series, transform, crosshair)
                                                    : findNearbyPoint(series, transform, crosshair.x)) {
            readout.values.push_back(
                {getBlockDetail(series, *index).label + (hasExactPoint ? "" : " (nearby)"), series.style,
                 series.style.drawMode == DrawMode::MarkerLane
                     ? std::string()
                     : formatReadoutValue(panel.unit, series.points.getPoints()[*index].yAfter)});
        }
    }
    return readout;
}

} // namespace

std::optional<Crosshair> findCrosshairAt(const Timeline& timeline, QPoint position)
{
    const Timeline::Track* track = timeline.findTrackAt(position);
    if (!track || !track->showsSeries() || !track->plotRect.adjusted(0, -4, 0, 4).contains(position))
        return std::nullopt;
    const TrackPlot plot = timeline.makePlot(*track);
    Crosshair crosshair{timeline.getTransform().toAxisX(position.x())};
    double minDistance = std::numeric_limits<double>::infinity();
    for (const Series* series : plot.getVisibleSeries()) {
        if (series->style.drawMode == DrawMode::Dashed)
            continue;
        const PlotTransform transform = plot.getTransform(*series);
        for (const std::size_t index : findSnapCandidates(*series, transform, position.x())) {
            const Point& point = series->points.getPoints()[index];
            const QRectF rect = computePointRect(*series, point, transform);
            const double nearestX = std::clamp<double>(position.x(), rect.left(), rect.right());
            const double nearestY
                = std::min<double>(std::max<double>(position.y(), rect.top()), rect.bottom());
            // A mark takes precedence over the line points near it, and a higher bar over its neighbours.
            const double distance = std::hypot(nearestX - position.x(), (nearestY - position.y()) / 2)
                - (isContinuous(*series) ? 0 : 3 + 3 * rect.height() / transform.area.height());
            if (distance > minDistance)
                continue;
            minDistance = distance;
            const bool isInsideBlock = nearestX > rect.left() + 1;
            crosshair = {isInsideBlock ? transform.toAxisX(nearestX) : point.x,
                         series->points.getPointId(index), series->style.drawMode == DrawMode::MarkerLane};
        }
    }
    return crosshair;
}

std::optional<Crosshair> findAdjacentPoint(const Timeline& timeline, const Timeline::Track& track, double x,
                                           bool backwards)
{
    std::optional<Crosshair> nearest;
    const TrackPlot plot = timeline.makePlot(track);
    for (const Series* series : plot.getVisibleSeries()) {
        const PointSet& pointSet = series->points;
        const std::size_t index = backwards
            ? pointSet.findLowerBound(x) - 1
            : pointSet.findLowerBound(std::nextafter(x, std::numeric_limits<double>::infinity()));
        if (series->style.drawMode == DrawMode::Dashed || index >= pointSet.getPoints().size())
            continue;
        const double pointX = pointSet.getPoints()[index].x;
        if (!nearest || std::abs(pointX - x) < std::abs(nearest->x - x))
            nearest = {pointX, pointSet.getPointId(index), series->style.drawMode == DrawMode::MarkerLane};
    }
    return nearest;
}

std::vector<TrackReadout> readValues(const Timeline& timeline, const ChartOptions& options,
                                     const Crosshair& crosshair)
{
    std::vector<TrackReadout> readouts;
    for (const Timeline::Track& track : timeline.getTracks()) {
        TrackReadout readout = readTrackValues(*track.panel, options, timeline.getTransform(), crosshair);
        if (!readout.values.empty())
            readouts.push_back(std::move(readout));
    }
    return readouts;
}

} // namespace gclens
