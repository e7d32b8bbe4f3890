#include "app/window/widgets/icons.h"

#include "app/window/widgets/styling.h"
#include "logparse/analysis/health.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>

#include <functional>

namespace gclens {
namespace {

constexpr double iconGridSize = 16;

/// Calls a function that paints on a grid of `iconGridSize`, with a pen in the muted text colour.
class PaintedIconEngine : public QIconEngine {
public:
    explicit PaintedIconEngine(std::function<void(QPainter&)> paintShape)
        : m_paintShape(std::move(paintShape))
    {
    }

    QIconEngine* clone() const override { return new PaintedIconEngine(m_paintShape); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const double side = std::min(rect.width(), rect.height());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setOpacity(mode == QIcon::Disabled ? 0.45 : 1);
        painter->translate(QRectF(rect).center() - QPointF(side, side) / 2);
        painter->scale(side / iconGridSize, side / iconGridSize);
        painter->setPen(QPen(QApplication::palette().placeholderText(), 1.25, Qt::SolidLine, Qt::RoundCap,
                             Qt::RoundJoin));
        painter->setBrush(Qt::NoBrush);
        m_paintShape(*painter);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

private:
    std::function<void(QPainter&)> m_paintShape;
};

void drawPolylines(QPainter& painter, std::initializer_list<QList<QPointF>> polylines)
{
    for (const QList<QPointF>& points : polylines)
        painter.drawPolyline(points);
}

void drawPaneIcon(QPainter& painter, const QRectF& paneRect)
{
    painter.drawRoundedRect(QRectF(1.5, 2.5, 13, 11), 1.5, 1.5);
    painter.fillRect(paneRect, painter.pen().color());
}

void drawIconShape(QPainter& painter, IconShape shape)
{
    const QList<QPointF> sheet{{3.5, 1.5}, {9.5, 1.5}, {12.5, 4.5}, {12.5, 14.5}, {3.5, 14.5}, {3.5, 1.5}};
    switch (shape) {
    case IconShape::Attach:
        drawPolylines(
            painter,
            {{{3.5, 4.5}, {12.5, 4.5}, {12.5, 8.5}, {9.5, 11.5}, {6.5, 11.5}, {3.5, 8.5}, {3.5, 4.5}},
             {{6, 1}, {6, 4.5}},
             {{10, 1}, {10, 4.5}},
             {{8, 11.5}, {8, 15}}});
        break;
    case IconShape::Capture:
        drawPolylines(painter,
                      {{{1.5, 4.5},
                        {4.5, 4.5},
                        {6, 2.5},
                        {10, 2.5},
                        {11.5, 4.5},
                        {14.5, 4.5},
                        {14.5, 13.5},
                        {1.5, 13.5},
                        {1.5, 4.5}}});
        painter.drawEllipse(QPointF(8, 8.75), 2.5, 2.5);
        break;
    case IconShape::Process:
        drawPolylines(painter, {{{1, 8.5}, {4, 8.5}, {6, 3}, {9.5, 13.5}, {11.5, 8.5}, {15, 8.5}}});
        break;
    case IconShape::Open:
        drawPolylines(painter,
                      {{{12.5, 6.5}, {12.5, 4.5}, {7.5, 4.5}, {5.5, 2.5}, {1.5, 2.5}, {1.5, 13.5}},
                       {{1.5, 13.5}, {4, 7}, {15, 7}, {12.5, 13.5}, {1.5, 13.5}}});
        break;
    case IconShape::File: drawPolylines(painter, {sheet, {{9, 2}, {9, 5}, {12, 5}}}); break;
    case IconShape::Report:
        drawPolylines(painter, {sheet, {{6, 12}, {6, 9}}, {{8, 12}, {8, 6}}, {{10, 12}, {10, 8}}});
        break;
    case IconShape::Group:
        for (const QPointF corner : {QPointF(2.5, 2.5), {9.5, 2.5}, {2.5, 9.5}, {9.5, 9.5}})
            painter.drawRoundedRect(QRectF(corner, QSizeF(4, 4)), 1, 1);
        break;
    case IconShape::Compare:
        drawPolylines(painter,
                      {{{2, 4.5}, {13.5, 4.5}},
                       {{11, 2}, {13.5, 4.5}, {11, 7}},
                       {{14, 11.5}, {2.5, 11.5}},
                       {{5, 9}, {2.5, 11.5}, {5, 14}}});
        break;
    case IconShape::Search:
        painter.drawEllipse(QPointF(7, 7), 4.5, 4.5);
        drawPolylines(painter, {{{10.5, 10.5}, {14, 14}}});
        break;
    case IconShape::Clock:
        painter.drawEllipse(QPointF(8, 8), 6, 6);
        drawPolylines(painter, {{{8, 4.5}, {8, 8}, {10.5, 9.5}}});
        break;
    case IconShape::Live:
        drawPolylines(painter, {{{1, 8.5}, {4, 8.5}, {6, 3}, {9.5, 13}, {11.5, 8.5}, {15, 8.5}}});
        break;
    case IconShape::Copy:
        painter.drawRoundedRect(QRectF(5.5, 5.5, 8, 9), 1.5, 1.5);
        drawPolylines(painter, {{{2.5, 11}, {2.5, 2.5}, {10, 2.5}}});
        break;
    case IconShape::Check: drawPolylines(painter, {{{3, 8.5}, {6.5, 12}, {13, 4.5}}}); break;
    case IconShape::Close: drawPolylines(painter, {{{4, 4}, {12, 12}}, {{12, 4}, {4, 12}}}); break;
    case IconShape::Back: drawPolylines(painter, {{{10, 3}, {5, 8}, {10, 13}}}); break;
    case IconShape::Forward: drawPolylines(painter, {{{6, 3}, {11, 8}, {6, 13}}}); break;
    case IconShape::Help:
        painter.drawEllipse(QPointF(8, 8), 6.5, 6.5);
        painter.drawArc(QRectF(6, 4.5, 4, 4), -90 * 16, 260 * 16);
        drawPolylines(painter, {{{8, 8.5}, {8, 9.3}}, {{8, 11.4}, {8, 11.6}}});
        break;
    case IconShape::LeftPane: drawPaneIcon(painter, {2, 3, 4, 10}); break;
    case IconShape::RightPane: drawPaneIcon(painter, {10, 3, 4, 10}); break;
    case IconShape::BottomPane: drawPaneIcon(painter, {2, 9, 12, 4}); break;
    }
}

void drawHealthShape(QPainter& painter, Health health)
{
    const QPalette palette = QApplication::palette();
    QPen pen = painter.pen();
    // The text colour of a warning is too dark to be recognised as amber in a small area.
    pen.setColor(health == Health::Warning ? QColor::fromRgb(0xeba417) : getHealthColor(health, palette));
    painter.setPen(pen);
    painter.setBrush(health == Health::Unrated ? QBrush() : pen.brush());
    if (health == Health::Critical)
        painter.drawRoundedRect(QRectF(2.5, 2.5, 11, 11), 2, 2);
    else if (health == Health::Warning)
        painter.drawPolygon(QList<QPointF>{{8, 2}, {14.5, 13.5}, {1.5, 13.5}});
    else
        painter.drawEllipse(QPointF(8, 8), 5.8, 5.8);

    if (health != Health::Unrated)
        pen.setColor(health == Health::Warning ? QColor(Qt::black) : palette.base().color());
    pen.setWidthF(1.6);
    painter.setPen(pen);
    if (health == Health::Good)
        drawPolylines(painter, {{{5.3, 8.2}, {7.3, 10.2}, {10.7, 6}}});
    else if (health == Health::Unrated)
        drawPolylines(painter, {{{8, 5.2}, {8, 5.3}}, {{8, 7.8}, {8, 11}}});
    else
        drawPolylines(painter,
                      {{{8, health == Health::Warning ? 6.2 : 4.8}, {8, 9}}, {{8, 11.4}, {8, 11.5}}});
}

} // namespace

QIcon makeIcon(IconShape shape)
{
    return QIcon(new PaintedIconEngine([shape](QPainter& painter) { drawIconShape(painter, shape); }));
}

QIcon makeHealthIcon(Health health)
{
    return QIcon(new PaintedIconEngine([health](QPainter& painter) { drawHealthShape(painter, health); }));
}

} // namespace gclens
