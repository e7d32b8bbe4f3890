#include "charts/curve_view.h"

#include "charts/plot/chart.h"
#include "charts/theme.h"
#include "core/formatting.h"

#include <QMouseEvent>
#include <QPainter>
#include <QVBoxLayout>

namespace gclens {
namespace {

/// Returns the distance between the positions of the handle near `size`: 1/16 of a power of two, or 1 MB.
double computeHandleStep(double size)
{
    return std::max(mebibytes(1).toDouble(), std::exp2(std::floor(std::log2(size)) - 4));
}

} // namespace

CurveView::CurveView(Appearance appearance, QWidget* parent)
    : QWidget(parent)
    , m_appearance(appearance)
{
    auto* boxLayout = new QVBoxLayout(this);
    boxLayout->setContentsMargins({});
    setFocusPolicy(Qt::StrongFocus);
    rebuildChart();
}

CurveView::~CurveView()
{
    // A hovered widget receives a Leave event during destruction.
    m_chart->getWidget().removeEventFilter(this);
}

void CurveView::setPanels(CurvePanels panels)
{
    m_panels = std::move(panels);
    rebuildChart();
}

void CurveView::setAppearance(Appearance appearance)
{
    m_appearance = appearance;
    rebuildChart();
}

void CurveView::rebuildChart()
{
    if (m_chart)
        m_chart->getWidget().removeEventFilter(this);
    m_chart = std::make_unique<Chart>(m_panels, m_appearance, this);
    QWidget& widget = m_chart->getWidget();
    widget.setFocusPolicy(Qt::NoFocus);
    widget.setMinimumSize(200, 150);
    layout()->addWidget(&widget);
    if (m_panels.curves.empty())
        return;
    m_chart->setOverlay([this](QPainter& painter) { drawHandle(painter); });
    widget.setCursor(Qt::SizeHorCursor);
    widget.installEventFilter(this);
}

void CurveView::setHandleSize(Bytes size)
{
    const Interval range = m_panels.sizeRange;
    m_handleSize = m_panels.curves.empty()
        ? size
        : Bytes::fromDouble(std::clamp(size.toDouble(), range.from, range.to));
    m_chart->getWidget().update();
}

int CurveView::toPixelX(Bytes size) const
{
    const QRect plotRect = m_chart->getPlotRects().back();
    const Interval range = m_panels.sizeRange;
    return plotRect.left()
        + qRound(plotRect.width() * std::log(size.toDouble() / range.from) / std::log(range.to / range.from));
}

void CurveView::moveHandle(double size)
{
    const double step = computeHandleStep(size);
    const Interval range = m_panels.sizeRange;
    const double index = std::max(std::ceil(range.from / step),
                                  std::min(std::round(size / step), std::floor(range.to / step)));
    setHandleSize(Bytes::fromDouble(index * step));
    emit handleMoved();
}

bool CurveView::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseMove
        && event->type() != QEvent::MouseButtonDblClick)
        return QWidget::eventFilter(watched, event);
    if (const auto* mouseEvent = static_cast<QMouseEvent*>(event);
        mouseEvent->buttons().testFlag(Qt::LeftButton)) {
        const QRect plotRect = m_chart->getPlotRects().back();
        const double ratio = std::clamp(
            (mouseEvent->position().x() - plotRect.left()) / std::max(plotRect.width(), 1), 0.0, 1.0);
        setFocus(Qt::MouseFocusReason);
        moveHandle(m_panels.sizeRange.from
                   * std::pow(m_panels.sizeRange.to / m_panels.sizeRange.from, ratio));
    }
    return true;
}

void CurveView::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) || m_panels.curves.empty()
        || !m_handleSize.hasValue()) {
        QWidget::keyPressEvent(event);
        return;
    }
    const double size = m_handleSize.toDouble();
    moveHandle(event->key() == Qt::Key_Left ? size - computeHandleStep(size - 1)
                                            : size + computeHandleStep(size));
}

void CurveView::drawHandle(QPainter& painter) const
{
    if (!m_handleSize.hasValue())
        return;
    const Theme theme(m_appearance);
    const QRect plotRect = m_chart->getPlotRects().back();
    const int x = toPixelX(m_handleSize);
    for (const QRect& area : m_chart->getPlotRects())
        painter.fillRect(x - 1, area.top(), 2, area.height(), theme.getTextColor());

    const QString label = QStringLiteral("◂ %1 ▸").arg(QString::fromStdString(formatBytes(m_handleSize)));
    QFont boldFont = m_chart->getWidget().font();
    boldFont.setBold(true);
    const QFontMetrics metrics(boldFont);
    QRect gripRect(0, 0, metrics.horizontalAdvance(label) + 14, metrics.height() + 6);
    gripRect.moveCenter(
        {std::min(x, width() - gripRect.width() / 2 - 2), plotRect.bottom() + gripRect.height() / 2 + 2});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.getTextColor());
    painter.drawRoundedRect(gripRect, 5, 5);
    painter.setFont(boldFont);
    painter.setPen(theme.getBackgroundColor());
    painter.drawText(gripRect, Qt::AlignCenter, label);
}

} // namespace gclens
