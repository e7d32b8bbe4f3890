#include "app/window/widgets/table_view.h"

#include "app/window/widgets/styling.h"
#include "core/formatting.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QStandardItemModel>
#include <numeric>

namespace gclens {

TableView::TableView(const QString& name, QWidget* parent)
    : QTableView(parent)
{
    setAccessibleName(name);
    setSelectionBehavior(SelectRows);
    setEditTriggers(NoEditTriggers);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setFrameShape(NoFrame);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + spacing::medium);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder); // Unsorted until a header is clicked.
}

void TableView::setModel(QAbstractItemModel* model)
{
    QTableView::setModel(model);
    // If the header shared the table's selection model, each header repaint would query every selected row.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(model, horizontalHeader()));
}

void TableView::setEmptyMessage(const QString& text)
{
    m_emptyMessage = text;
    viewport()->update();
}

void TableView::showTable(const TextTable& table)
{
    if (!m_items) {
        m_items = new QStandardItemModel(this);
        m_items->setSortRole(Qt::UserRole);
        setModel(m_items);
        setSortingEnabled(true);
    }
    m_items->setRowCount(0);
    QStringList header;
    for (const std::string& title : table.header)
        header.append(toQString(title));
    m_items->setHorizontalHeaderLabels(header);
    for (const std::vector<TextTable::Cell>& row : table.rows) {
        QList<QStandardItem*> items;
        for (const TextTable::Cell& cell : row) {
            items.append(new QStandardItem(toQString(cell.text)));
            items.back()->setData(cell.sortKey ? QVariant(*cell.sortKey) : toQString(cell.text),
                                  Qt::UserRole);
            items.back()->setTextAlignment((cell.sortKey ? Qt::AlignRight : Qt::AlignLeft)
                                           | Qt::AlignVCenter);
        }
        m_items->appendRow(items);
    }
    if (horizontalHeader()->sortIndicatorSection() >= 0)
        m_items->sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
    fitColumns(table);
    setEmptyMessage(toQString(table.emptyMessage));
}

void TableView::fitColumns(const TextTable& table)
{

    for (int column = 0; column < m_items->columnCount(); ++column) {
        const auto index = static_cast<std::size_t>(column);
        const auto firstFilledRow
            = std::ranges::find_if(table.rows, [&](const std::vector<TextTable::Cell>& row) {
                  return index < row.size() && !row[index].text.empty();
              });
        setColumnHidden(column, firstFilledRow == table.rows.end());
        if (isColumnHidden(column))
            continue;
        const bool isText = !(*firstFilledRow)[index].sortKey;
        m_items->setHeaderData(column, Qt::Horizontal,
                               ((isText ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter).toInt(),
                               Qt::TextAlignmentRole);
    }
    resizeColumnsToContents();
}

void TableView::paintEvent(QPaintEvent* event)
{
    QTableView::paintEvent(event);
    if (model() && model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().placeholderText().color());
    painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     m_emptyMessage);
}

void TableView::keyPressEvent(QKeyEvent* event)
{
    if (!event->matches(QKeySequence::Copy) || !model()) {
        QTableView::keyPressEvent(event);
        return;
    }
    QItemSelection ranges = selectionModel()->selection();
    std::ranges::sort(ranges, {}, &QItemSelectionRange::top);
    constexpr int maxCopiedRowCount = 50'000;
    if (std::transform_reduce(ranges.begin(), ranges.end(), 0, std::plus(),
                              std::mem_fn(&QItemSelectionRange::height))
        > maxCopiedRowCount) {
        QStatusTipEvent tip(QCoreApplication::translate(
            "TableView",
            "Cannot copy more than 50,000 rows. Use File > Export listed events, which has no limit."));
        QCoreApplication::sendEvent(this, &tip);
        return;
    }
    QString text;
    for (const QItemSelectionRange& range : std::as_const(ranges)) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            for (int column = 0; column < model()->columnCount(); ++column) {
                const QString cell = model()->index(row, column).data().toString().simplified();
                text += toQString(escapeCsvFormula(cell.toStdString()))
                    + (column + 1 < model()->columnCount() ? u'\t' : u'\n');
            }
        }
    }
    QGuiApplication::clipboard()->setText(text);
}

} // namespace gclens
