#include "charts/minimap.h"

#include "charts/chart_view.h"
#include "charts/plot/block_painter.h"
#include "charts/plot/series_painter.h"

#include <QMouseEvent>

namespace gclens {
namespace {

constexpr int handleTolerancePixels = 4;

float findMaxY(const Series& series)
{
    return std::max(series.points.computeExtent(0, series.points.getPoints().size()).maxY, 1e-9F);
}

} // namespace

Minimap::Minimap(ChartView& timeline, QWidget* parent)
    : QWidget(parent)
    , m_timeline(timeline)
{
    setFixedHeight(fontMetrics().height() * 2 + 6);
    setMouseTracking(true);
    setToolTip(QStringLiteral("The whole log: heap, and pauses above the goal. Drag to select a range."));
    setAccessibleName(QStringLiteral("Overview of the whole log and the visible range"));
    connect(&timeline, &ChartView::rangeChanged, this, qOverload<>(&QWidget::update));
    connect(&timeline, &ChartView::dataChanged, this, &Minimap::invalidateImage);
}

void Minimap::showTrack(std::string_view id)
{
    m_trackId = id;
    invalidateImage();
}

void Minimap::invalidateImage()
{
    m_image = {};
    update();
}

void Minimap::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        invalidateImage();
    QWidget::changeEvent(event);
}

PlotTransform Minimap::getTransform() const
{
    const TimeAxis& axis = m_timeline.getChartData().getAxis();
    return {.area = rect().adjusted(handleTolerancePixels, 4, -handleTolerancePixels, -2),
            .x = axis.getFullRange(),
            .y = {0, 1},
            .isInSeconds = axis.isInSeconds()};
}

void Minimap::renderImage()
{
    const Theme theme(m_timeline.getOptions().appearance);
    m_image = QPixmap(size() * devicePixelRatio());
    m_image.setDevicePixelRatio(devicePixelRatio());
    m_image.fill(theme.getBackgroundColor());
    QPainter painter(&m_image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.getGridColor());
    painter.setBrush(theme.getHeaderColor());
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    PlotTransform transform = getTransform();
    // The constructor of ChartData has built these tracks.
    const ChartData& charts = m_timeline.getChartData();
    if (const auto panel = m_trackId.empty()
            ? charts.getTrack(charts.hasTrackContent("occupancy") ? "occupancy" : "counts")
            : charts.findBuiltTrack(m_trackId);
        panel && !panel->isEmpty()) {
        transform.y.to = findMaxY(panel->series.front());
        const SeriesPainter line(panel->series.front(), transform, theme, getColumnsPerPixel(painter));
        line.drawBand(painter);
        line.drawLine(painter);
    }
    const auto pauses = charts.getTrack("pauses");
    auto bars = pauses->series | std::views::filter([](const Series& series) {
                    return series.isVisibleByDefault && series.style.drawMode == DrawMode::DurationBar;
                });
    // Only a pause that reaches the goal can have the full height.
    transform.y.to = std::ranges::fold_left(
        bars | std::views::transform(findMaxY), charts.getGoals().maxPause.toSeconds(),
        [](double first, double second) { return std::max(first, second); });
    for (const Series& series : bars) {
        const BlockPainter blocks(series, transform, theme);
        for (const BlockPainter::Block& block : blocks.getBlocks()) {
            if (block.seconds > charts.getGoals().maxPause.toSeconds())
                painter.fillRect(QRect(block.rect.topLeft(), block.rect.size().expandedTo({2, 4}))
                                     .translated(0, std::min(block.rect.height() - 4, 0)),
                                 theme.getColor(PaletteColor::Red));
        }
    }
}

void Minimap::paintEvent(QPaintEvent* /*event*/)
{
    if (m_image.size() != size() * devicePixelRatio())
        renderImage();
    const Theme theme(m_timeline.getOptions().appearance);
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_image);
    const bool isZoomed = m_timeline.getOptions().range.has_value();
    const int left = toPixelX(m_timeline.getRange().from);
    const QRect visibleRect(left, 0, std::max(toPixelX(m_timeline.getRange().to) - left, 2), height());
    if (!isZoomed)
        return;
    QColor maskColor = theme.getGridColor();
    maskColor.setAlpha(175);
    for (const QRect& maskedRect : QRegion(rect()) - QRegion(visibleRect))
        painter.fillRect(maskedRect, maskColor);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.getTextColor());
    painter.setRenderHint(QPainter::Antialiasing);
    for (const int x : {visibleRect.left(), visibleRect.right()}) {
        painter.drawRect(x, 0, 1, height());
        painter.drawRoundedRect(QRectF(x - 2, height() / 2.0 - 7, 5, 14), 2, 2);
    }
}

/// Returns nullopt if a drag that starts at `pixel` moves the range.
std::optional<double> Minimap::findAnchorX(int pixel) const
{
    const Interval range = m_timeline.getRange();
    const int left = toPixelX(range.from);
    const int right = toPixelX(range.to);
    if (!m_timeline.getOptions().range || pixel < left - handleTolerancePixels
        || pixel > right + handleTolerancePixels)
        return getTransform().toAxisX(pixel);
    if (right - left > 3 * handleTolerancePixels && pixel <= left + handleTolerancePixels)
        return range.to;
    if (right - left > 3 * handleTolerancePixels && pixel >= right - handleTolerancePixels)
        return range.from;
    return std::nullopt;
}

void Minimap::mousePressEvent(QMouseEvent* event)
{
    m_drag = DragState{event->pos().x(), findAnchorX(event->pos().x()), m_timeline.getRange()};
}

void Minimap::mouseMoveEvent(QMouseEvent* event)
{
    const int pixel = event->pos().x();
    if (!m_drag) {
        const std::optional<double> anchorX = findAnchorX(pixel);
        const bool isOnHandle = anchorX == m_timeline.getRange().from || anchorX == m_timeline.getRange().to;
        setCursor(!anchorX ? Qt::OpenHandCursor : isOnHandle ? Qt::SizeHorCursor : Qt::CrossCursor);
        return;
    }
    m_drag->hasMoved |= std::abs(pixel - m_drag->startPixel) > 2;
    if (!m_drag->hasMoved)
        return;
    const PlotTransform transform = getTransform();
    const double x = transform.toAxisX(pixel);
    if (m_drag->anchorX) {
        const auto [from, to]
            = std::minmax({*m_drag->anchorX, std::clamp(x, transform.x.from, transform.x.to)});
        m_timeline.setRange({from, to});
    } else {
        const double shift = x - transform.toAxisX(m_drag->startPixel);
        m_timeline.setRange({m_drag->startRange.from + shift, m_drag->startRange.to + shift});
    }
}

void Minimap::mouseReleaseEvent(QMouseEvent* event)
{
    const std::optional<DragState> drag = std::exchange(m_drag, std::nullopt);
    if (!drag || drag->hasMoved)
        return;
    // The full range cannot be panned, so in that case a click zooms in by a factor of 10.
    const double length = m_timeline.getRange().getLength() / (m_timeline.getOptions().range ? 1 : 10);
    const double center = getTransform().toAxisX(event->position().x());
    m_timeline.setRange({center - length / 2, center + length / 2});
}

} // namespace gclens
