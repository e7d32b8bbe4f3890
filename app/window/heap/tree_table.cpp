#include "app/window/heap/tree_table.h"

#include "app/window/heap/tree_delegate.h"
#include "app/window/heap/tree_export.h"
#include "app/window/shell/main_window.h"
#include "app/window/widgets/code_line.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QMetaMethod>
#include <QPainter>
#include <QScopedValueRollback>

namespace gclens {

TreeTable::TreeTable(const char* objectName, const QString& accessibleName, std::vector<TreeColumn> columns)
    : m_model(new TreeModel({}, this))
{
    setObjectName(QLatin1String(objectName));
    setAccessibleName(accessibleName);
    setModel(m_model);
    setItemDelegate(new TreeDelegate(this));
    setSelectionMode(ExtendedSelection);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setAlternatingRowColors(true);
    setIndentation(14);
    setFrameShape(NoFrame);
    setHorizontalScrollMode(ScrollPerPixel);
    // If the header shared the selection model, each header repaint would query every selected row.
    header()->setSelectionModel(new QItemSelectionModel(m_model, header()));
    header()->setStretchLastSection(false);
    header()->setSectionsClickable(true);
    header()->setSortIndicatorShown(true);
    setColumns(std::move(columns));

    connect(header(), &QHeaderView::sortIndicatorChanged, m_model, &TreeModel::sort);
    connect(m_model, &TreeModel::modelReset, this, [this] { restoreRows({}, 0, m_model->rowCount() - 1); });
    connect(m_model, &TreeModel::rowsInserted, this, &TreeTable::restoreRows);
    for (const auto signal : {&QTreeView::expanded, &QTreeView::collapsed})
        connect(this, signal, this, [this](const QModelIndex& index) {
            m_expansionByPathKey[m_model->getPathKey(index)] = isExpanded(index);
        });
    connect(this, &QTreeView::clicked, m_model, &TreeModel::loadNextPage);
    connect(this, &QTreeView::doubleClicked, this, &TreeTable::activateRow);
}

void TreeTable::setColumns(std::vector<TreeColumn> columns)
{
    m_expansionByPathKey.clear();
    m_currentPathKey.reset();
    m_model->setColumns(std::move(columns));
    header()->setSortIndicator(-1, Qt::DescendingOrder);
    const int digitWidth = fontMetrics().horizontalAdvance(u'0');
    for (int index = 0; const TreeColumn& column : m_model->getColumns()) {
        constexpr int digitCountByKind[] = {30, 11, 16};
        setColumnWidth(
            index++,
            std::max((column.characterCount > 0 ? column.characterCount
                                                : digitCountByKind[std::to_underlying(column.kind)])
                         * digitWidth,
                     fontMetrics().horizontalAdvance(column.title) + 28));
    }
    fitColumns();
}

void TreeTable::setSource(RowSource source)
{
    m_model->setSource(std::move(source));
}

void TreeTable::setEmptyMessage(const QString& text)
{
    m_emptyMessage = text;
    viewport()->update();
}

void TreeTable::fitColumns()
{
    const auto stretchedColumn
        = std::ranges::find(m_model->getColumns(), TreeColumn::Kind::Text, &TreeColumn::kind);
    if (stretchedColumn == m_model->getColumns().end())
        return;
    const auto index = static_cast<int>(stretchedColumn - m_model->getColumns().begin());
    setColumnWidth(index,
                   std::max(26 * fontMetrics().horizontalAdvance(u'0'),
                            viewport()->width() - header()->length() + columnWidth(index)));
}

void TreeTable::revealRow(const std::vector<std::uint64_t>& keys)
{
    std::uint64_t pathKey = 0;
    for (const std::uint64_t key : keys) {
        m_expansionByPathKey[pathKey] = true;
        pathKey = TreeModel::extendPathKey(pathKey, key);
    }
    m_currentPathKey = pathKey;
    restoreRows({}, 0, m_model->rowCount() - 1);
}

void TreeTable::restoreRows(const QModelIndex& parent, int firstRow, int lastRow)
{
    const QScopedValueRollback isRestoring(m_isRestoring, true);
    for (int row = firstRow; row <= lastRow; ++row) {
        const QModelIndex index = m_model->index(row, 0, parent);
        const auto expansion = m_expansionByPathKey.find(m_model->getPathKey(index));
        if (expansion == m_expansionByPathKey.end() ? m_model->getRow(index)->isInitiallyExpanded
                                                    : expansion->second) {
            expand(index);
            m_model->fetchMore(index); // The view does not if a layout is pending.
            restoreRows(index, 0, m_model->rowCount(index) - 1);
        }
        if (m_model->getPathKey(index) == m_currentPathKey) {
            // After a sort, the view must stay at the top, where the requested rows are.
            const bool hadAutoScroll = hasAutoScroll();
            setAutoScroll(parent.isValid());
            selectionModel()->setCurrentIndex(
                index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
            setAutoScroll(hadAutoScroll);
        }
    }
}

void TreeTable::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTreeView::currentChanged(current, previous);
    if (!current.isValid() || m_isRestoring)
        return;
    m_currentPathKey = m_model->getPathKey(current);
    if (const std::optional<std::uint32_t> object = m_model->getRow(current)->object)
        emit objectSelected(*object);
}

void TreeTable::activateRow(const QModelIndex& index)
{
    m_model->loadNextPage(index);
    if (const std::optional<std::uint32_t> object = m_model->getRow(index)->object)
        emit objectActivated(*object);
}

void TreeTable::visitListedRows(const std::function<void(const QModelIndex&, int depth)>& visitor) const
{
    const auto visitChildren = [&](this const auto& self, const QModelIndex& parent, int depth) -> void {
        for (int row = 0; row < m_model->rowCount(parent); ++row) {
            const QModelIndex index = m_model->index(row, 0, parent);
            visitor(index, depth);
            if (m_model->rowCount(index) > 0 && isExpanded(index))
                self(index, depth + 1);
        }
    };
    visitChildren({}, 0);
}

std::vector<std::pair<TreeRowPtr, int>> TreeTable::collectSelectedRows() const
{
    ListedRows rows;
    visitListedRows([&](const QModelIndex& index, int depth) {
        if (selectionModel()->isSelected(index))
            rows.emplace_back(m_model->getRow(index), depth);
    });
    return rows;
}

void TreeTable::copyRows()
{
    runFallibleTask(
        this, {}, [rows = collectSelectedRows()] { return toQString(formatTabSeparatedRows(rows)); },
        [this](const std::expected<QString, QString>& text) {
            if (text && !text->isEmpty())
                copyToClipboard(this, *text);
        });
}

void TreeTable::exportRows()
{
    std::set<std::uint64_t> expandedPathKeys;
    visitListedRows([&](const QModelIndex& index, int) {
        if (isExpanded(index))
            expandedPathKeys.insert(m_model->getPathKey(index));
    });
    if (auto* mainWindow = qobject_cast<MainWindow*>(window()))
        mainWindow->exportTable([columns = m_model->getColumns(), source = m_model->getSource(),
                                 order = m_model->getOrder(), expandedPathKeys] {
            try {
                return formatCsvRows(columns, source, order, expandedPathKeys);
            } catch (const InputError& error) {
                throw OutputError(error.what());
            }
        });
}

void TreeTable::requestRootPaths()
{
    const ListedRows rows = collectSelectedRows();
    ObjectSelection selection;
    for (const auto& [row, depth] : rows) {
        selection.objects.append_range(row->group.objects);
        selection.classes.append_range(row->group.classes);
        if (row->object && row->group.empty())
            selection.objects.push_back(*row->object);
    }
    if (selection.empty()) {
        QStatusTipEvent tip(tr("Select objects or classes of a heap dump to see their paths to GC roots."));
        QCoreApplication::sendEvent(this, &tip);
        return;
    }
    emit rootPathsRequested(selection,
                            toQString(rows.size() == 1 ? rows.front().first->cells.front().text
                                                       : formatCount(rows.size(), "selected row")));
}

void TreeTable::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (m_model->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(palette().placeholderText().color());
    painter.drawText(viewport()->rect().marginsRemoved(QMargins() + spacing::large),
                     Qt::AlignCenter | Qt::TextWordWrap,
                     m_model->isLoading() ? tr("Loading…") : m_emptyMessage);
}

void TreeTable::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    fitColumns();
}

void TreeTable::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy))
        copyRows();
    else if (event->modifiers().testFlag(Qt::AltModifier))
        event->ignore(); // The inspector's back and forward.
    else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentIndex().isValid())
        activateRow(currentIndex());
    else if (event->key() != Qt::Key_Asterisk) // It would expand a cyclic graph without end.
        QTreeView::keyPressEvent(event);
}

void TreeTable::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const bool hasSelection = selectionModel()->hasSelection();
    if (isSignalConnected(QMetaMethod::fromSignal(&TreeTable::rootPathsRequested)))
        menu->addAction(tr("&Paths to GC roots"), this, &TreeTable::requestRootPaths)
            ->setEnabled(hasSelection);
    menu->addAction(tr("&Copy"), this, &TreeTable::copyRows)->setEnabled(hasSelection);
    menu->addAction(tr("&Export table…"), this, &TreeTable::exportRows);
    menu->popup(event->globalPos());
}

} // namespace gclens
