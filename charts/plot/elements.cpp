#include "charts/plot/elements.h"

namespace gclens {
namespace {

constexpr int headerInset = 12;
constexpr int headerTop = 6;

class FunctionTicker final : public QCPAxisTicker {
public:
    explicit FunctionTicker(std::function<std::vector<Tick>(Interval)> tickGenerator)
        : m_tickGenerator(std::move(tickGenerator))
    {
    }

    void generate(const QCPRange& range, const QLocale& /*locale*/, QChar /*formatChar*/, int /*precision*/,
                  QVector<double>& ticks, QVector<double>* subTicks, QVector<QString>* labels) override
    {
        QVector<QString> tickLabels;
        ticks.clear();
        for (const Tick& tick : m_tickGenerator({range.lower, range.upper})) {
            ticks.append(tick.position);
            tickLabels.append(QString::fromStdString(tick.label));
        }
        if (subTicks)
            subTicks->clear();
        if (labels)
            *labels = tickLabels;
    }

private:
    std::function<std::vector<Tick>(Interval)> m_tickGenerator;
};

} // namespace

CallbackLayerable::CallbackLayerable(QCustomPlot* plot, const QString& layer,
                                     std::function<void(QPainter&)> paintCallback)
    : QCPLayerable(plot, layer)
    , m_paintCallback(std::move(paintCallback))
{
}

// QCPPainter::setAntialiasing(true) translates by half a pixel, so the callbacks set the render hint instead.
void CallbackLayerable::applyDefaultAntialiasingHint(QCPPainter* painter) const
{
    painter->setAntialiasing(false);
}

void CallbackLayerable::draw(QCPPainter* painter)
{
    painter->setFont(parentPlot()->font());
    m_paintCallback(*painter);
}

void setTickGenerator(QCPAxis* axis, std::function<std::vector<Tick>(Interval)> tickGenerator)
{
    axis->setTicker(QSharedPointer<FunctionTicker>::create(std::move(tickGenerator)));
}

QCPAxisRect* addPlotArea(QCustomPlot& plot, const Theme& theme)
{
    auto* area = new QCPAxisRect(&plot);
    plot.plotLayout()->addElement(plot.plotLayout()->rowCount(), 0, area);
    // A fixed left margin keeps the panels aligned and stationary when the tick labels change.
    const int labelWidth = QFontMetrics(plot.font()).horizontalAdvance(QStringLiteral("1,000,000")) + 16;
    area->setMinimumMargins({labelWidth, 4, 28, 4});
    area->setMinimumSize(10, 10);
    // Not area->axes(): its order, and with it the order of the elements of an SVG, differs between
    // processes.
    for (QCPAxis* axis : {area->axis(QCPAxis::atBottom), area->axis(QCPAxis::atLeft)}) {
        axis->setLayer(QStringLiteral("axes"));
        axis->setBasePen(QPen(theme.getAxisColor()));
        axis->setTickPen(QPen(theme.getAxisColor()));
        axis->setTickLength(0, 4);
        axis->setSubTicks(false);
        axis->setNumberFormat(
            QStringLiteral("g")); // Omit "b", which reformats labels that resemble exponent notation.
        axis->setTickLabelFont(plot.font());
        axis->setLabelFont(plot.font());
        axis->setTickLabelColor(theme.getMutedTextColor());
        axis->setLabelColor(theme.getMutedTextColor());
        axis->grid()->setLayer(QStringLiteral("grid"));
        axis->grid()->setPen(QPen(theme.getGridColor()));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    return area;
}

PanelHeader::PanelHeader(QCustomPlot& plot, const Theme& theme, std::string title,
                         std::vector<LegendEntry> entries)
    : QCPLayoutElement(&plot)
    , m_theme(theme)
    , m_title(std::move(title))
    , m_entries(std::move(entries))
{
    plot.plotLayout()->addElement(plot.plotLayout()->rowCount(), 0, this);
}

Legend PanelHeader::makeLegend() const
{
    return {m_title, m_entries, parentPlot()->font(), parentPlot()->viewport().width() - 2 * headerInset};
}

QSize PanelHeader::minimumOuterSizeHint() const
{
    return {0, headerTop + makeLegend().getHeight()};
}

QSize PanelHeader::maximumOuterSizeHint() const
{
    return {QWIDGETSIZE_MAX, minimumOuterSizeHint().height()};
}

void PanelHeader::draw(QCPPainter* painter)
{
    makeLegend().draw(*painter, outerRect().topLeft() + QPoint(headerInset, headerTop), m_theme);
}

} // namespace gclens
