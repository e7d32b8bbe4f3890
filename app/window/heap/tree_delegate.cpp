#include "app/window/heap/tree_delegate.h"

#include "app/window/heap/tree_model.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"

#include <QPainter>

namespace gclens {
namespace {

/// The package is omitted if the label does not fit with it.
void drawRowLabel(QPainter& painter, QRect rect, const QPalette& palette, const TreeRow& row)
{
    const QFontMetrics metrics = painter.fontMetrics();
    const auto toDisplayText = [](const std::string& text) {
        return toQString(sanitizeText(text.substr(0, TreeCell::maxDisplayedLength))).simplified();
    };
    const auto drawPart = [&](const QString& text, const QBrush& brush, int gap) {
        drawTextPart(painter, rect, text, brush.color());
        rect.setLeft(rect.left() + (text.isEmpty() ? 0 : gap));
    };
    const QString name = toDisplayText(row.cells.front().text);
    const QString detail = toDisplayText(row.detail);
    const qsizetype nameOffset = findSimpleNameOffset(name);
    drawPart(toDisplayText(row.prefix), palette.link(), spacing::medium);
    if (metrics.horizontalAdvance(name + detail.left(24)) + spacing::medium <= rect.width())
        drawPart(name.left(nameOffset), palette.placeholderText(), 0);
    drawPart(name.mid(nameOffset), palette.text(), spacing::medium);
    drawPart(detail, palette.placeholderText(), 0);
}

void drawRatioBar(QPainter& painter, const QRect& rect, const QPalette& palette, const TreeCell& cell)
{
    const int textWidth = painter.fontMetrics().horizontalAdvance(QStringLiteral("< 0.1 %"));
    painter.setPen(palette.text().color());
    painter.drawText(QRect(rect.topLeft(), QSize(textWidth, rect.height())),
                     Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, toQString(cell.text));
    constexpr int barHeight = 8;
    const int maxWidth = rect.width() - textWidth - spacing::medium;
    if (cell.value > 0 && maxWidth > 0)
        painter.fillRect(rect.left() + textWidth + spacing::medium, rect.center().y() - barHeight / 2 + 1,
                         std::clamp(qRound(std::min(cell.value, 1.0) * maxWidth), 1, maxWidth), barHeight,
                         palette.link());
}

} // namespace

void drawTextPart(QPainter& painter, QRect& rect, const QString& text, const QColor& color)
{
    if (text.isEmpty() || rect.width() <= 0)
        return;
    const QFontMetrics metrics = painter.fontMetrics();
    painter.setPen(color);
    painter.drawText(rect, Qt::AlignVCenter | Qt::TextSingleLine,
                     metrics.elidedText(text, Qt::ElideRight, rect.width() + 1));
    rect.setLeft(rect.left() + metrics.horizontalAdvance(text));
}

qsizetype findSimpleNameOffset(const QString& text)
{
    const qsizetype parenthesis = text.indexOf(u'(');
    QStringView name = QStringView(text).left(parenthesis);
    if (name.isEmpty() || !name.front().isLetter() || name.contains(u' '))
        return 0;
    if (parenthesis >= 0)
        name = name.left(name.lastIndexOf(u'.')); // A method keeps its class.
    return name.lastIndexOf(u'.') + 1;
}

QSize TreeDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const
{
    return {0, option.fontMetrics.height() + spacing::medium};
}

void TreeDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const
{
    const auto& model = static_cast<const TreeModel&>(*index.model());
    const auto column = static_cast<std::size_t>(index.column());
    const TreeRow& row = *model.getRow(index);
    const TreeColumn::Kind kind = model.getColumns()[column].kind;
    QStyleOptionViewItem cellOption = option;
    if (model.isPlaceholder(index))
        cellOption.palette.setBrush(QPalette::Text, option.palette.link());
    const bool isLabel = column == 0 && kind == TreeColumn::Kind::Text && !model.isPlaceholder(index);
    if (!isLabel && (kind != TreeColumn::Kind::Bar || column >= row.cells.size())) {
        QStyledItemDelegate::paint(painter, cellOption, index);
        return;
    }
    option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
    const QRect contentRect = option.rect.adjusted(6, 0, -6, 0);
    painter->save();
    if (isLabel)
        drawRowLabel(*painter, contentRect, option.palette, row);
    else
        drawRatioBar(*painter, contentRect, option.palette, row.cells[column]);
    painter->restore();
}

} // namespace gclens
