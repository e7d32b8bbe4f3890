#pragma once

#include <QStyledItemDelegate>

namespace gclens {

/// Returns the offset of the simple name in "java.util.HashMap", or 0 if `text` is not a qualified name.
qsizetype findSimpleNameOffset(const QString& text);

/// Draws `text`, elided if necessary, at the left of `rect`, and removes its width from `rect`.
void drawTextPart(QPainter& painter, QRect& rect, const QString& text, const QColor& color);

/// Paints the cells of a TreeModel: the parts of a row's label in their colours, and bars.
class TreeDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace gclens
