#include "app/window/gc/breakdown_table.h"

#include "app/window/widgets/styling.h"
#include "charts/theme.h"
#include "core/formatting.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <numeric>

namespace gclens {
namespace {

constexpr int barRatioRole = Qt::UserRole;
constexpr int barColorRole = Qt::UserRole + 1;
constexpr int eventRole = Qt::UserRole + 2;
constexpr int swatchColorRole = Qt::UserRole + 3;
constexpr int swatchSize = 9;
constexpr int cellPadding = 14;
constexpr int minBarWidth = 44;

int getRowHeight(const QFontMetrics& metrics)
{
    return metrics.height() + 5;
}

int getBarLabelWidth(const QFontMetrics& metrics)
{
    return metrics.horizontalAdvance(QStringLiteral("99.999 %")) + spacing::small;
}

/// Draws a bar to the right of the text of the cells that have a ratio.
class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {0, getRowHeight(option.fontMetrics)};
    }

    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        if (const QVariant color = index.data(swatchColorRole); color.isValid()) {
            QPixmap swatch(swatchSize, swatchSize);
            swatch.fill(
                Theme(getAppearance(option->palette)).getColor(static_cast<PaletteColor>(color.toInt())));
            option->features |= QStyleOptionViewItem::HasDecoration;
            option->icon = QIcon(swatch);
            option->decorationSize = swatch.size();
        }
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QVariant ratio = index.data(barRatioRole);
        if (!ratio.isValid()) {
            QStyledItemDelegate::paint(painter, option, index);
            return;
        }
        QStyleOptionViewItem background = option;
        initStyleOption(&background, index);
        const QString text = std::exchange(background.text, {});
        option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &background, painter, option.widget);
        const QRect label(option.rect.topLeft(),
                          QSize(getBarLabelWidth(option.fontMetrics), option.rect.height()));
        painter->setPen(option.palette.text().color());
        painter->drawText(label, Qt::AlignRight | Qt::AlignVCenter, text);
        const int inset = option.rect.height() / 4 + 1;
        QRect bar = option.rect.adjusted(label.width() + spacing::medium, inset, -spacing::small, -inset);
        if (const double length = std::min(ratio.toDouble(), 1.0); length > 0 && bar.width() > 0) {
            bar.setWidth(std::max(1, qRound(bar.width() * length)));
            painter->fillRect(bar,
                              Theme(getAppearance(option.palette))
                                  .getColor(static_cast<PaletteColor>(index.data(barColorRole).toInt())));
        }
    }
};

QString getItemPath(const QTreeWidgetItem* item)
{
    return item ? getItemPath(item->parent()) + u'\n' + item->text(0) : QString();
}

QString toCellText(std::string_view text)
{
    constexpr std::size_t maxTextLength = 300;
    return toQString(sanitizeText(text.substr(0, maxTextLength)));
}

} // namespace

BreakdownTable::BreakdownTable(QWidget* parent)
    : QTreeWidget(parent)
{
    setItemDelegate(new BarDelegate(this));
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    setFrameShape(NoFrame);
    setIndentation(fontMetrics().height());
    setExpandsOnDoubleClick(false);
    setVerticalScrollMode(ScrollPerPixel);
    header()->setStretchLastSection(false);
    header()->setSectionsMovable(false);
    header()->setMinimumSectionSize(0);
    const auto storeExpansion = [this](const QTreeWidgetItem* item) {
        m_expansionByPath[getItemPath(item)] = item->isExpanded();
        updateGeometry();
        emit sizeHintChanged();
    };
    connect(this, &QTreeWidget::itemExpanded, this, storeExpansion);
    connect(this, &QTreeWidget::itemCollapsed, this, storeExpansion);
    connect(this, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        if (const QVariant row = item->data(0, eventRole); row.isValid())
            emit eventRequested(row.toUInt());
    });
}

QTreeWidgetItem* BreakdownTable::addItem(const Breakdown::Row& row, const std::vector<std::size_t>& columns,
                                         QTreeWidgetItem* parentItem)
{
    auto* item = new QTreeWidgetItem;
    for (int column = 0; column < std::ssize(columns); ++column) {
        const auto index = static_cast<std::size_t>(column);
        const TextTable::Cell& cell = row.cells.at(columns[index]);
        item->setText(column, toCellText(cell.text));
        int textWidth = fontMetrics().horizontalAdvance(item->text(column)) + cellPadding;
        if (cell.sortKey && column != m_barColumn) {
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
            headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
        if (!cell.sortKey || !row.toolTip.empty())
            item->setToolTip(
                column,
                formatPlainToolTip(row.toolTip.empty() ? item->text(column) : toQString(row.toolTip)));
        if (column == m_barColumn) {
            item->setData(column, barRatioRole, std::isnan(row.barRatio) ? 0.0 : row.barRatio);
            item->setData(column, barColorRole, static_cast<int>(row.color));
            textWidth = getBarLabelWidth(fontMetrics()) + minBarWidth;
        } else if (column == 0) {
            textWidth += (rootIsDecorated() ? indentation() * (row.depth + 1) : 0)
                + (row.hasSwatch ? 2 * swatchSize : 0);
        }
        m_contentWidths[index] = std::max(m_contentWidths[index], textWidth);
    }
    if (row.hasSwatch)
        item->setData(0, swatchColorRole, static_cast<int>(row.color));
    if (row.event)
        item->setData(0, eventRole, *row.event);
    parentItem->addChild(item);
    return item;
}

void BreakdownTable::showBreakdown(const Breakdown& breakdown)
{
    const QString currentPath = getItemPath(currentItem());
    const int scrollPosition = verticalScrollBar()->value();
    QSignalBlocker blocker(this);
    clear();
    setObjectName(toQString(breakdown.id));
    setAccessibleName(toQString(breakdown.title));
    setRootIsDecorated(std::ranges::any_of(breakdown.rows, &Breakdown::Row::depth));

    std::vector<std::size_t> columns;
    QStringList titles;
    m_contentWidths.clear();
    m_barColumn = -1;
    for (std::size_t index = 0; index < breakdown.header.size(); ++index) {
        if (std::ranges::all_of(breakdown.rows,
                                [&](const Breakdown::Row& row) { return row.cells.at(index).text.empty(); }))
            continue;
        if (std::cmp_equal(index, breakdown.barColumn))
            m_barColumn = static_cast<int>(columns.size());
        columns.push_back(index);
        titles.append(toQString(breakdown.header[index]));
        m_contentWidths.push_back(header()->fontMetrics().horizontalAdvance(titles.back()) + cellPadding);
    }
    setHeaderItem(new QTreeWidgetItem(titles));
    setColumnCount(static_cast<int>(titles.size()));
    setHeaderHidden(titles.join(QString()).isEmpty());

    std::vector<QTreeWidgetItem*> ancestors{invisibleRootItem()};
    for (const Breakdown::Row& row : breakdown.rows) {
        ancestors.resize(std::min(ancestors.size(), static_cast<std::size_t>(row.depth) + 1));
        ancestors.push_back(addItem(row, columns, ancestors.back()));
        const QString path = getItemPath(ancestors.back());
        ancestors.back()->setExpanded(m_expansionByPath.value(path, row.isExpanded));
        if (path == currentPath && !currentItem())
            setCurrentItem(ancestors.back(), 0, QItemSelectionModel::NoUpdate);
    }
    fitColumns();
    if (scrollPosition > 0) {
        doItemsLayout();
        verticalScrollBar()->setValue(scrollPosition);
    }
    blocker.unblock();
    updateGeometry();
}

void BreakdownTable::fitColumns()
{
    if (m_contentWidths.empty())
        return;
    constexpr int maxBarGrowth = 160;
    std::vector<int> widths = m_contentWidths;
    int freeWidth = viewport()->width() - std::reduce(widths.begin(), widths.end());
    if (freeWidth < 0) {
        // The widest column is a name, which has a tooltip.
        int& maxWidth = *std::ranges::max_element(widths);
        maxWidth = std::max(maxWidth + freeWidth, std::min(maxWidth, 14 * fontMetrics().averageCharWidth()));
    } else {
        if (m_barColumn >= 0) {
            const int growth = std::min(freeWidth / 2, maxBarGrowth);
            widths[static_cast<std::size_t>(m_barColumn)] += growth;
            freeWidth -= growth;
        }
        for (int& columnWidth : widths)
            columnWidth += freeWidth / static_cast<int>(widths.size());
    }
    for (int column = 0; const int columnWidth : widths)
        setColumnWidth(column++, columnWidth);
}

QSize BreakdownTable::sizeHint() const
{
    int rowCount = 0;
    for (const QTreeWidgetItem* item = topLevelItem(0); item; item = itemBelow(item))
        ++rowCount;
    const int contentWidth = std::reduce(m_contentWidths.begin(), m_contentWidths.end());
    return {contentWidth + (rowCount > m_maxVisibleRowCount ? verticalScrollBar()->sizeHint().width() : 0),
            (isHeaderHidden() ? 0 : header()->sizeHint().height())
                + std::min(rowCount, m_maxVisibleRowCount) * getRowHeight(fontMetrics())};
}

void BreakdownTable::resizeEvent(QResizeEvent* event)
{
    QTreeWidget::resizeEvent(event);
    fitColumns();
}

void BreakdownTable::keyPressEvent(QKeyEvent* event)
{
    if (!event->matches(QKeySequence::Copy)) {
        QTreeWidget::keyPressEvent(event);
        return;
    }
    QString text;
    for (QTreeWidgetItemIterator item(this, QTreeWidgetItemIterator::Selected); *item; ++item) {
        for (int column = 0; column < columnCount(); ++column)
            text += toQString(escapeCsvFormula((*item)->text(column).simplified().toStdString()))
                + (column + 1 < columnCount() ? u'\t' : u'\n');
    }
    QGuiApplication::clipboard()->setText(text);
}

} // namespace gclens
