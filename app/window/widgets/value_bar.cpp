#include "app/window/widgets/value_bar.h"

#include "app/window/widgets/styling.h"

#include <QEvent>

#include <numeric>

namespace gclens {

ValueBar::ValueBar(double valueFontScale, QWidget* parent)
    : QWidget(parent)
    , m_valueFontScale(valueFontScale)
{
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    setContentsMargins(spacing::large, 6, 0, 6);
}

StatusLabel* ValueBar::addColumn(const QString& caption, std::string_view name, const QString& sampleValue)
{
    auto* captionLabel = new StatusLabel(fontScale::caption);
    captionLabel->setText(caption);
    captionLabel->setForegroundRole(QPalette::PlaceholderText);
    auto* valueLabel = new StatusLabel(m_valueFontScale, true);
    valueLabel->setObjectName(toQString(name));
    valueLabel->setAccessibleDescription(caption);
    captionLabel->setParent(this);
    valueLabel->setParent(this);
    m_columns.emplace_back(captionLabel, valueLabel,
                           valueLabel->fontMetrics().horizontalAdvance(sampleValue));
    layOutColumns();
    return valueLabel;
}

void ValueBar::removeColumns()
{
    for (const ValueColumn& column : std::exchange(m_columns, {})) {
        delete column.caption;
        delete column.value;
    }
}

QSize ValueBar::sizeHint() const
{
    return QSize(0,
                 QFontMetrics(scaleFont(font(), fontScale::caption)).height()
                     + QFontMetrics(scaleFont(font(), m_valueFontScale, true)).height() + 2)
        .grownBy(contentsMargins());
}

bool ValueBar::event(QEvent* event)
{
    // A label requests a layout when its text changes.
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show
        || event->type() == QEvent::LayoutRequest)
        layOutColumns();
    return QWidget::event(event);
}

void ValueBar::layOutColumns()
{
    constexpr int maxExtraWidth = 48;
    const QRect area = contentsRect();
    std::vector<int> widths;
    std::vector<int> stableWidths;
    for (const ValueColumn& column : m_columns) {
        widths.push_back(std::max(column.caption->getTextWidth(), column.value->getTextWidth())
                         + spacing::large);
        stableWidths.push_back(std::max(widths.back(), column.sampleWidth + spacing::large));
    }
    if (std::reduce(stableWidths.begin(), stableWidths.end()) <= area.width())
        widths = stableWidths;
    while (!widths.empty() && std::reduce(widths.begin(), widths.end()) > area.width())
        widths.pop_back();
    const int freeWidth = area.width() - std::reduce(widths.begin(), widths.end());
    const int extraWidth = std::min(maxExtraWidth, freeWidth / std::max(static_cast<int>(widths.size()), 1));

    int x = area.left();
    for (std::size_t index = 0; const ValueColumn& column : m_columns) {
        const int columnWidth = index < widths.size() ? widths[index] + extraWidth : 0;
        const int captionHeight = column.caption->fontMetrics().height();
        column.caption->setGeometry(x, area.top(), columnWidth, captionHeight);
        column.value->setGeometry(x, area.top() + captionHeight, columnWidth, area.height() - captionHeight);
        column.caption->setVisible(columnWidth > 0);
        column.value->setVisible(columnWidth > 0);
        x += columnWidth;
        ++index;
    }
}

} // namespace gclens
