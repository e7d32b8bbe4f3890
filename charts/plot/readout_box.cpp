#include "charts/plot/readout_box.h"

namespace gclens {
namespace {

constexpr int readoutPadding = 8;
constexpr int readoutSwatchWidth = 19;
constexpr int readoutColumnGap = 16;

/// The title of a track, or one of its values.
struct ReadoutRow {
    QString name;
    const TrackReadout::Value* value = nullptr;
};

struct ReadoutColumn {
    std::vector<ReadoutRow> rows;
    int width = 0;
};

/// A track is split only if it has more rows than a column.
std::vector<ReadoutColumn> splitIntoColumns(const std::vector<TrackReadout>& tracks, std::size_t maxRowCount,
                                            const QFontMetrics& metrics)
{
    std::vector<ReadoutColumn> columns;
    const auto addRow = [&](const std::string& name, const TrackReadout::Value* value,
                            std::size_t neededRowCount) {
        if (columns.empty()
            || columns.back().rows.size() + std::min(neededRowCount, maxRowCount) > maxRowCount)
            columns.emplace_back();
        const QString text
            = metrics.elidedText(QString::fromStdString(name), Qt::ElideRight, metrics.height() * 16);
        const int valueWidth = value ? readoutSwatchWidth + readoutColumnGap
                + metrics.horizontalAdvance(QString::fromStdString(value->text))
                                     : 0;
        columns.back().rows.push_back({text, value});
        columns.back().width = std::max(columns.back().width, metrics.horizontalAdvance(text) + valueWidth);
    };
    for (const TrackReadout& track : tracks) {
        addRow(track.title, nullptr, track.values.size() + 1);
        for (const TrackReadout::Value& value : track.values)
            addRow(value.name, &value, 1);
    }
    return columns;
}

void drawReadoutRow(QPainter& painter, const ReadoutRow& row, QRect rect, const Theme& theme)
{
    constexpr int flags = Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip;
    if (!row.value) {
        painter.setPen(theme.getMutedTextColor());
        painter.drawText(rect, flags, row.name);
        return;
    }
    drawSwatch(painter, QPointF(rect.left() + 7, rect.center().y() + 1), row.value->style, theme);
    painter.setPen(theme.getTextColor());
    painter.drawText(rect.adjusted(readoutSwatchWidth, 0, 0, 0), flags, row.name);
    painter.drawText(rect, flags | Qt::AlignRight, QString::fromStdString(row.value->text));
}

} // namespace

QString Readout::toPlainText() const
{
    QStringList lines{headline};
    if (!paragraph.isEmpty())
        lines.append(paragraph);
    for (const TrackReadout& track : tracks) {
        for (const TrackReadout::Value& value : track.values)
            lines.append(
                QString::fromStdString(value.text.empty() ? value.name : value.name + ": " + value.text));
    }
    return lines.join(u'\n');
}

void drawReadoutBox(QPainter& painter, const Readout& readout, QPoint anchor, const QRect& bounds,
                    const Theme& theme)
{
    constexpr int anchorOffset = 16;
    const QFont font = painter.font();
    QFont boldFont = font;
    boldFont.setBold(true);
    const QFontMetrics metrics(font);
    const int rowHeight = metrics.height() + 1;
    const QRect maxTextRect(0, 0, std::min(rowHeight * 26, bounds.width() / 2), 0);
    const QSize headlineSize
        = QFontMetrics(boldFont).boundingRect(maxTextRect, Qt::TextWordWrap, readout.headline).size();
    const QSize paragraphSize = readout.paragraph.isEmpty()
        ? QSize(0, 0)
        : metrics.boundingRect(maxTextRect, Qt::TextWordWrap, readout.paragraph).size();
    const int textHeight = headlineSize.height() + paragraphSize.height() + 3;
    const std::vector<ReadoutColumn> columns
        = splitIntoColumns(readout.tracks,
                           static_cast<std::size_t>(std::max(
                               (bounds.height() - textHeight - 2 * readoutPadding - 4) / rowHeight, 2)),
                           metrics);
    QSize tableSize(-readoutColumnGap, 0);
    for (const ReadoutColumn& column : columns)
        tableSize = {tableSize.width() + column.width + readoutColumnGap,
                     std::max(tableSize.height(), static_cast<int>(column.rows.size()) * rowHeight)};
    const int width = std::max({headlineSize.width(), paragraphSize.width(), tableSize.width()});

    QRect box(anchor + QPoint(anchorOffset, anchorOffset),
              QSize(width + 2 * readoutPadding, textHeight + tableSize.height() + 2 * readoutPadding));
    if (box.right() > bounds.right())
        box.moveLeft(std::max(anchor.x() - anchorOffset - box.width(), bounds.left()));
    box.moveTop(std::max(std::min(box.top(), bounds.bottom() - box.height() - 1), bounds.top() + 1));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.getAxisColor());
    painter.setBrush(theme.getHeaderColor());
    painter.drawRoundedRect(QRectF(box).translated(0.5, 0.5), 4, 4);

    const QRect content(box.topLeft() + QPoint(readoutPadding, readoutPadding), QSize(width, box.height()));
    painter.setPen(theme.getTextColor());
    painter.setFont(boldFont);
    painter.drawText(content, Qt::TextWordWrap, readout.headline);
    painter.setFont(font);
    painter.drawText(content.adjusted(0, headlineSize.height(), 0, 0), Qt::TextWordWrap, readout.paragraph);
    int left = content.left();
    for (const ReadoutColumn& column : columns) {
        QRect rowRect(left, content.top() + textHeight, columns.size() == 1 ? width : column.width,
                      rowHeight);
        for (const ReadoutRow& row : column.rows) {
            drawReadoutRow(painter, row, rowRect, theme);
            rowRect.translate(0, rowHeight);
        }
        left += column.width + readoutColumnGap;
    }
}

} // namespace gclens
