#include "charts/chart_export.h"

#include "charts/gc/histogram_chart.h"
#include "charts/plot/chart.h"
#include "charts/plot/timeline.h"
#include "core/formatting.h"
#include "logparse/analysis/input_warnings.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace gclens {
namespace {

constexpr int pixelsPerInch = 96;

std::string formatCaption(const GcLog& log)
{
    const QString name = QFileInfo(QString::fromStdString(log.sources.front().name)).fileName();
    return sanitizeText(name.toStdString()) + formatOtherSourcesSuffix(log);
}

ChartContent prepareContent(const ChartData& data, const ChartOptions& options)
{
    if (options.kind != ChartKind::Histogram || !options.range)
        return data.getContent(options);
    return buildHistogramPanel(
        computePauseHistogram(LogView(data.getLog(), data.getAxis().computeSlices(*options.range))));
}

void paintOnDevice(const PreparedChart& chart, QPaintDevice& device, double scale = 1)
{
    QPainter painter(&device);
    painter.scale(scale, scale);
    drawChart(painter, QRect({}, chart.size), chart);
}

} // namespace

PreparedChart::PreparedChart(std::shared_ptr<const ChartData> chartData, ChartOptions chartOptions,
                             QSize imageSize)
    : data(std::move(chartData))
    , options(std::move(chartOptions))
    , size(imageSize)
    , content(prepareContent(*data, options))
    , caption(data->isOverlay() ? "Before and after" : formatCaption(data->getLog()))
{
}

void drawChart(QPainter& painter, const QRectF& target, const PreparedChart& chart)
{
    const Theme theme(chart.options.appearance);
    const double scale = std::min(target.width() / chart.size.width(), target.height() / chart.size.height());
    QRect bounds({}, chart.size);
    painter.save();
    painter.translate(target.topLeft());
    painter.scale(scale, scale);
    painter.fillRect(bounds, theme.getBackgroundColor());
    if (!chart.caption.empty()) {
        constexpr QPoint inset(12, 6);
        const Legend caption(chart.caption, {}, getExportFont(), bounds.width() - 2 * inset.x());
        caption.draw(painter, inset, theme);
        bounds.setTop(caption.getHeight() + 2 * inset.y());
    }
    if (const auto* panels = std::get_if<TimelinePanels>(&chart.content))
        Timeline(*panels, chart.data->getAxis(), chart.options, getExportFont(), bounds,
                 Timeline::Mode::Export)
            .draw(painter);
    else
        Chart(chart.content, chart.options.appearance).draw(painter, bounds);
    painter.restore();
}

QImage renderChartImage(const PreparedChart& chart, double scale)
{
    QImage image((chart.size * scale).expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    image.fill(Theme(chart.options.appearance).getBackgroundColor());
    paintOnDevice(chart, image, scale);
    return image;
}

QByteArray toPng(const QImage& image)
{
    constexpr int pngQuality = 70; // A higher PNG quality value compresses less and is faster.
    QBuffer buffer;
    if (!buffer.open(QIODevice::WriteOnly) || !image.save(&buffer, "PNG", pngQuality))
        throw std::bad_alloc();
    return buffer.data();
}

QByteArray renderSvg(QSize size, const std::function<void(QPainter&)>& paint)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(pixelsPerInch); // The default is 72 DPI.
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setTitle(QStringLiteral("gclens chart"));
    QPainter painter(&svg);
    paint(painter);
    painter.end();
    return buffer.data();
}

QByteArray renderChart(const PreparedChart& chart, ImageFormat format)
{
    if (format == ImageFormat::Png)
        return toPng(renderChartImage(chart));
    const QSize size = chart.size;
    if (format == ImageFormat::Svg)
        return renderSvg(size, [&](QPainter& painter) { drawChart(painter, QRect({}, size), chart); });
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setResolution(pixelsPerInch);
    pdf.setCreator(QStringLiteral("gclens"));
    pdf.setPageSize(QPageSize(QSizeF(size) / pixelsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOnDevice(chart, pdf);
    return buffer.data();
}

} // namespace gclens
