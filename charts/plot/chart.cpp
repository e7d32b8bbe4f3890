#include "charts/plot/chart.h"

#include "charts/plot/elements.h"
#include "charts/plot/static_charts.h"

#include <QApplication>
#include <QPicture>

namespace gclens {

/// To repaint, call update(), not replot().
class Chart::PlotWidget final : public QCustomPlot {
public:
    PlotWidget(const Theme& theme, QWidget* parent)
        : QCustomPlot(parent)
    {
        if (!parent)
            setFont(getExportFont());
        setBackground(theme.getBackgroundColor());
        setAttribute(Qt::WA_OpaquePaintEvent);
        mReplotting = true; // Disables replot(), which the base class has already queued. See paintEvent().
        plotLayout()->clear();
        plotLayout()->setRowSpacing(0);
        plotLayout()->setMargins({0, 0, 0, 6});
    }

    std::function<void(QPainter&)> overlayCallback;

protected:
    void resizeEvent(QResizeEvent* /*event*/) override
    {
        setViewport(rect());
        updateLayout(); // Mouse hit testing may need the layout before the next paint event.
    }

    // Paints directly on the widget. QCustomPlot draws into transparent buffers at each resize and replot,
    // and clearing and blending those buffers doubles the paint time.
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QCPPainter painter(this);
        painter.fillRect(rect(), mBackgroundBrush);
        draw(&painter);
        if (overlayCallback)
            overlayCallback(painter);
    }
};

Chart::Chart(ChartContent content, Appearance appearance, QWidget* parent)
    : m_content(std::move(content))
    , m_plot(std::make_unique<PlotWidget>(Theme(appearance), parent))
{
    if (const auto* histogram = std::get_if<HistogramPanel>(&m_content))
        addHistogram(*m_plot, *histogram, Theme(appearance));
    else
        addCurves(*m_plot, std::get<CurvePanels>(m_content), Theme(appearance));
}

Chart::~Chart() = default;

QWidget& Chart::getWidget() const
{
    return *m_plot;
}

void Chart::setOverlay(std::function<void(QPainter&)> paintCallback)
{
    m_plot->overlayCallback = std::move(paintCallback);
}

std::optional<Interval> Chart::findBucketAt(QPointF position) const
{
    const auto* histogram = std::get_if<HistogramPanel>(&m_content);
    const QCPAxisRect* area = m_plot->axisRectAt(position);
    if (!histogram || !area)
        return std::nullopt;
    const std::vector<double>& edges = histogram->edges;
    const auto upperEdge
        = std::ranges::upper_bound(edges, area->axis(QCPAxis::atBottom)->pixelToCoord(position.x()));
    if (upperEdge == edges.begin() || upperEdge == edges.end())
        return std::nullopt;
    return Interval{*(upperEdge - 1), *upperEdge};
}

std::vector<QRect> Chart::getPlotRects() const
{
    std::vector<QRect> rects;
    for (const QCPAxisRect* area : m_plot->axisRects())
        rects.push_back(area->rect());
    std::ranges::sort(rects, {}, &QRect::top);
    return rects;
}

// QCustomPlot paints only through its own subclass of QPainter, so record its output and replay that.
void Chart::draw(QPainter& painter, const QRect& rect)
{
    QPicture picture;
    {
        QCPPainter recorder(&picture);
        recorder.setMode(QCPPainter::pmNonCosmetic);
        recorder.setMode(QCPPainter::pmVectorized, painter.paintEngine()->type() != QPaintEngine::Raster);
        m_plot->toPainter(&recorder, rect.width(), rect.height());
    }
    painter.save();
    painter.translate(rect.topLeft());
    // Cancel the scaling to the resolution of the device that QPicture::play() applies.
    painter.scale(static_cast<double>(picture.logicalDpiX()) / painter.device()->logicalDpiX(),
                  static_cast<double>(picture.logicalDpiY()) / painter.device()->logicalDpiY());
    picture.play(&painter);
    painter.restore();
}

QFont getExportFont()
{
    QFont font = QApplication::font();
    font.setPixelSize(14);
    return font;
}

} // namespace gclens
