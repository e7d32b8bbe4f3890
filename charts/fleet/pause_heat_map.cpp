#include "charts/fleet/pause_heat_map.h"

#include "core/formatting.h"

#include <QPainter>

namespace gclens {
namespace {

constexpr int heatMapLabelGap = 8;

double toScaleRatio(double seconds, Interval scale)
{
    return std::clamp(std::log(seconds / scale.from) / std::log(scale.to / scale.from), 0.0, 1.0);
}

} // namespace

QMargins PauseHeatMap::computeMargins() const
{
    // Measuring text is too slow for a call per frame, so estimate the width of the first names.
    constexpr std::size_t maxLabelCount = 60;
    const std::vector<FleetMember>& jvms = getSeries()->fleet->jvms;
    std::size_t maxNameLength = jvms.size() > 12 ? 10 : 4;
    for (const FleetMember& jvm : std::span(jvms).first(std::min(jvms.size(), maxLabelCount)))
        maxNameLength = std::max(maxNameLength, jvm.getName().size());
    const int labelWidth
        = static_cast<int>(std::min(maxNameLength, 100UZ) + 1) * fontMetrics().horizontalAdvance(u'0');
    return {std::min(labelWidth, width() / 3) + heatMapLabelGap, fontMetrics().height() + 8, 0, 0};
}

std::vector<PauseHeatMap::Row> PauseHeatMap::layOutRows() const
{
    constexpr int minRowHeight = 2;
    const QRect plot = getPlotRect();
    const Fleet& fleet = *getSeries()->fleet;
    const std::size_t jvmCount = fleet.jvms.size();
    std::vector<Row> rows;
    const auto appendRows = [&](Range<std::size_t> jvmIndexes, int top, int height, bool hasLabels) {
        const auto rowCount
            = std::min(jvmIndexes.getLength(), static_cast<std::size_t>(std::max(height / minRowHeight, 1)));
        const auto getTop = [&](std::size_t index) {
            return top + height * static_cast<int>(index) / static_cast<int>(rowCount);
        };
        const auto getFirstJvm
            = [&](std::size_t index) { return jvmIndexes.from + jvmIndexes.getLength() * index / rowCount; };
        for (std::size_t index = 0; index < rowCount; ++index)
            rows.push_back({{getFirstJvm(index), getFirstJvm(index + 1)},
                            getTop(index),
                            getTop(index + 1) - getTop(index),
                            hasLabels});
    };
    const int labelHeight = fontMetrics().ascent();
    const auto maxLabelCount = static_cast<std::size_t>(std::max(plot.height() / labelHeight, 0));
    if (jvmCount <= maxLabelCount) {
        appendRows({0, jvmCount}, plot.top(), plot.height(), true);
        return rows;
    }
    const std::size_t labelCount = std::min(fleet.outlierCount, maxLabelCount / 2);
    const int labelledHeight = static_cast<int>(labelCount) * (labelHeight + 2);
    appendRows({0, labelCount}, plot.top(), labelledHeight, true);
    appendRows({labelCount, jvmCount}, plot.top() + labelledHeight, plot.height() - labelledHeight, false);
    return rows;
}

std::size_t PauseHeatMap::findWorstJvm(const Row& row, std::size_t bucket) const
{
    const std::vector<std::vector<double>>& values = getValues().valuesByJvm;
    std::size_t worstIndex = row.jvmIndexes.from;
    for (std::size_t index = worstIndex + 1; index < row.jvmIndexes.to; ++index) {
        if (std::isnan(values[worstIndex][bucket]) || values[index][bucket] > values[worstIndex][bucket])
            worstIndex = index;
    }
    return worstIndex;
}

/// The scale reaches far above the typical pause, so a fleet of equal JVMs has no warm colour.
Interval PauseHeatMap::computeScale() const
{
    const FleetMetricSeries& values = getValues();
    return {values.medianPositiveValue / 3, std::max(values.maxValue, 30 * values.medianPositiveValue)};
}

QColor PauseHeatMap::computeColor(double ratio) const
{
    using Stops = std::array<QRgb, 5>;
    const Stops stops = getTheme().getBackgroundColor().lightness() < 128
        ? Stops{0x263342, 0x2d5578, 0xa8822f, 0xff6e3a, 0xffe0bd}
        : Stops{0xe6f0f9, 0xb3d3ec, 0xf5c451, 0xdd4f12, 0x7a1238};
    const double position = ratio * (stops.size() - 1);
    const std::size_t index = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    const auto blend = [&](int (*getChannel)(QRgb)) {
        return qRound(std::lerp(getChannel(stops.at(index)), getChannel(stops.at(index + 1)),
                                position - static_cast<double>(index)));
    };
    return {blend(qRed), blend(qGreen), blend(qBlue)};
}

void PauseHeatMap::drawContent(QPainter& painter) const
{
    constexpr int minCellSizeForGap = 7;
    const FleetSeries& series = *getSeries();
    const FleetMetricSeries& values = getValues();
    const Interval scale = computeScale();
    std::vector<int> edges;
    for (std::size_t bucket = 0; bucket <= series.bucketCount; ++bucket)
        edges.push_back(qRound(toPixelX(series.getBucketStart(bucket))));
    const std::vector<Row> rows = layOutRows();
    const bool hasWideCells
        = (edges.back() - edges.front()) / static_cast<int>(series.bucketCount) >= minCellSizeForGap;
    for (const Row& row : rows) {
        const int rowGap = row.height >= minCellSizeForGap ? 1 : 0;
        for (std::size_t bucket = 0; bucket < series.bucketCount; ++bucket) {
            const double seconds = values.valuesByJvm[findWorstJvm(row, bucket)][bucket];
            if (!std::isnan(seconds))
                painter.fillRect(
                    edges[bucket], row.top, edges[bucket + 1] - edges[bucket] - (hasWideCells ? rowGap : 0),
                    row.height - rowGap,
                    seconds > 0 ? computeColor(toScaleRatio(seconds, scale)) : getTheme().getGridColor());
        }
    }
    drawLabels(painter, rows);
    drawColorScale(painter);
}

void PauseHeatMap::drawLabels(QPainter& painter, const std::vector<Row>& rows) const
{
    const QRect plot = getPlotRect();
    const Fleet& fleet = *getSeries()->fleet;
    const int labelWidth = plot.left() - heatMapLabelGap - 4;
    for (const Row& row : rows) {
        const bool isOutlier = row.hasLabel && fleet.jvms[row.jvmIndexes.from].isOutlier();
        QFont labelFont = font();
        labelFont.setBold(isOutlier);
        painter.setFont(labelFont);
        painter.setPen(isOutlier ? getTheme().getTextColor() : getTheme().getMutedTextColor());
        if (!row.hasLabel) {
            const std::size_t jvmCount = fleet.jvms.size() - row.jvmIndexes.from;
            painter.drawText(
                QRect(4, row.top, labelWidth, plot.bottom() - row.top),
                Qt::AlignRight | Qt::AlignVCenter | Qt::TextWordWrap,
                QString::fromStdString(formatCount(jvmCount, row.jvmIndexes.from > 0 ? "other JVM" : "JVM")));
            break;
        }
        painter.drawText(
            QRect(4, row.top, labelWidth, row.height), Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
            painter.fontMetrics().elidedText(getJvmName(row.jvmIndexes.from), Qt::ElideMiddle, labelWidth));
    }
    painter.setFont(font());
}

void PauseHeatMap::drawColorScale(QPainter& painter) const
{
    const QRect plot = getPlotRect();
    const Interval scale = computeScale();
    const QFontMetrics metrics = fontMetrics();
    const auto formatSeconds
        = [](double seconds) { return QString::fromStdString(formatValue(Unit::Seconds, seconds)); };
    const int baseline = 2 + metrics.ascent();
    const int barWidth = std::min(120, plot.width() / 3);
    const int barLeft = plot.right() - metrics.horizontalAdvance(formatSeconds(scale.to)) - 6 - barWidth;
    for (int x = 0; x < barWidth; ++x)
        painter.fillRect(barLeft + x, baseline - 9, 1, 9, computeColor(static_cast<double>(x) / barWidth));
    painter.setPen(getTheme().getMutedTextColor());
    painter.drawText(barLeft + barWidth + 6, baseline, formatSeconds(scale.to));
    const int scaleLeft = barLeft - 6 - metrics.horizontalAdvance(formatSeconds(scale.from));
    painter.drawText(scaleLeft, baseline, formatSeconds(scale.from));
    painter.drawText(
        12, baseline,
        metrics.elidedText(QStringLiteral("Max pause per ") + formatSeconds(getSeries()->getBucketSeconds()),
                           Qt::ElideRight, scaleLeft - 24));
}

void PauseHeatMap::drawHighlight(QPainter& painter, std::size_t jvmIndex) const
{
    const std::vector<Row> rows = layOutRows();
    const Row& row = *std::ranges::upper_bound(rows, jvmIndex, {},
                                               [](const Row& candidate) { return candidate.jvmIndexes.to; });
    painter.setPen(getTheme().getTextColor());
    painter.drawRect(getPlotRect().left() - 1, row.top - 1, getPlotRect().width(),
                     row.height + (row.hasLabel ? 0 : 1));
}

std::optional<std::size_t> PauseHeatMap::findJvmAt(QPoint position) const
{
    for (const Row& row : layOutRows()) {
        if (position.y() >= row.top && position.y() < row.top + row.height
            && (row.hasLabel || getPlotRect().contains(position)))
            return findWorstJvm(row, findBucketAt(position));
    }
    return std::nullopt;
}

} // namespace gclens
