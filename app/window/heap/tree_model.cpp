#include "app/window/heap/tree_model.h"

#include "app/window/shell/background.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"

namespace gclens {

TreeModel::TreeModel(std::vector<TreeColumn> columns, QObject* parent)
    : QAbstractItemModel(parent)
    , m_columns(std::move(columns))
{
}

void TreeModel::setColumns(std::vector<TreeColumn> columns)
{
    m_rootLoad.cancelTask();
    m_childLoads.renewToken();
    beginResetModel();
    m_columns = std::move(columns);
    m_source = nullptr;
    m_order = {};
    m_root = {.state = LoadState::Loaded};
    endResetModel();
}

void TreeModel::setSource(RowSource source)
{
    m_source = std::move(source);
    loadRoot();
}

void TreeModel::sort(int column, Qt::SortOrder order)
{
    m_order = {.sortColumn = column, .isDescending = order == Qt::DescendingOrder};
    if (m_source)
        loadRoot();
}

void TreeModel::startLoad(const RowSource& source, RowRequest request,
                          const std::function<void(LoadResult)>& onResult)
{
    request.sortColumn = m_order.sortColumn;
    request.isDescending = m_order.isDescending;
    const auto loadPage = [source, request] {
        RowPage page = source(request);
        for (TreeRow& row : page.rows)
            row.key = row.getKey();
        return makeSharedWithAsyncDelete<RowPage>(std::move(page));
    };
    runFallibleTask(this, request.stopToken, loadPage, onResult);
}

void TreeModel::loadRoot()
{
    m_root.state = LoadState::Loading;
    startLoad(m_source, {.stopToken = m_rootLoad.renewToken()}, [this](const LoadResult& result) {
        m_childLoads.renewToken();
        beginResetModel();
        m_root = {};
        appendChildren(m_root, result);
        endResetModel();
    });
}

void TreeModel::loadChildren(Node& node)
{
    node.state = LoadState::Loading;
    const std::size_t offset = node.children.empty() ? 0 : node.children.size() - 1;
    const auto insertPage = [this, &node, firstRow = static_cast<int>(offset)](const LoadResult& result) {
        if (!node.children.empty()) {
            beginRemoveRows(getIndex(node), firstRow, firstRow);
            node.children.pop_back();
            endRemoveRows();
        }
        const auto addedCount = static_cast<int>(
            result ? (*result)->rows.size() + ((*result)->remainingCount == 0 ? 0 : 1) : 1);
        if (addedCount == 0) {
            node.state = LoadState::Loaded;
            emit dataChanged(getIndex(node), getIndex(node)); // It loses its expander.
            return;
        }
        beginInsertRows(getIndex(node), firstRow, firstRow + addedCount - 1);
        appendChildren(node, result);
        endInsertRows();
    };
    startLoad(node.row ? node.row->getChildren : m_source,
              {.offset = offset, .stopToken = m_childLoads.getToken()}, insertPage);
}

void TreeModel::appendChildren(Node& node, const LoadResult& result)
{
    const auto appendNode = [&](TreeRowPtr row, bool isPlaceholder) {
        const std::uint64_t pathKey = extendPathKey(node.pathKey, row->key.value_or(node.children.size()));
        node.children.push_back(std::make_unique<Node>(
            std::move(row), &node, static_cast<int>(node.children.size()), pathKey, isPlaceholder));
    };
    const auto appendPlaceholder = [&](const QString& text) {
        appendNode(std::make_shared<const TreeRow>(std::vector<TreeCell>{{text.toStdString()}}), true);
    };
    node.state = LoadState::Loaded;
    if (!result) {
        appendPlaceholder(result.error());
        return;
    }
    for (const TreeRow& row : (*result)->rows)
        appendNode({*result, &row}, false);
    if (const Count count = (*result)->remainingCount; count != 0)
        appendPlaceholder(count.hasValue() ? tr("%1 more…").arg(toQString(formatCount(count))) : tr("More…"));
}

void TreeModel::loadNextPage(const QModelIndex& index)
{
    if (const Node& node = getNode(index); node.isPlaceholder && node.parent->state == LoadState::Loaded)
        loadChildren(*node.parent);
}

std::uint64_t TreeModel::extendPathKey(std::uint64_t parentPathKey, std::uint64_t key)
{
    return qHashMulti(1, qHash(parentPathKey, 1), key);
}

TreeModel::Node& TreeModel::getNode(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<Node*>(index.internalPointer()) : m_root;
}

QModelIndex TreeModel::getIndex(const Node& node) const
{
    return node.parent ? createIndex(node.rowIndex, 0, &node) : QModelIndex();
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent)
        ? createIndex(row, column, getNode(parent).children[static_cast<std::size_t>(row)].get())
        : QModelIndex();
}

QModelIndex TreeModel::parent(const QModelIndex& index) const
{
    return index.isValid() ? getIndex(*getNode(index).parent) : QModelIndex();
}

int TreeModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : static_cast<int>(getNode(parent).children.size());
}

int TreeModel::columnCount(const QModelIndex& /*parent*/) const
{
    return static_cast<int>(m_columns.size());
}

bool TreeModel::hasChildren(const QModelIndex& parent) const
{
    const Node& node = getNode(parent);
    return rowCount(parent) > 0
        || (parent.column() == 0 && node.row->getChildren && node.state != LoadState::Loaded);
}

bool TreeModel::canFetchMore(const QModelIndex& parent) const
{
    return getNode(parent).state == LoadState::Unloaded && hasChildren(parent);
}

void TreeModel::fetchMore(const QModelIndex& parent)
{
    if (canFetchMore(parent))
        loadChildren(getNode(parent));
}

QVariant TreeModel::data(const QModelIndex& index, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return headerData(index.column(), Qt::Horizontal, role);
    const auto column = static_cast<std::size_t>(index.column());
    if (!index.isValid() || column >= getRow(index)->cells.size()
        || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const TreeCell& cell = getRow(index)->cells[column];
    const QString text = toQString(sanitizeText(
        (column == 0 ? getRow(index)->getLabel() : cell.text).substr(0, TreeCell::maxDisplayedLength)));
    if (role == Qt::DisplayRole)
        return text;
    return m_columns[column].kind == TreeColumn::Kind::Text ? formatPlainToolTip(text) : QString();
}

QVariant TreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    const TreeColumn& column = m_columns[static_cast<std::size_t>(section)];
    if (role == Qt::InitialSortOrderRole)
        return column.kind == TreeColumn::Kind::Text ? Qt::AscendingOrder : Qt::DescendingOrder;
    if (role == Qt::TextAlignmentRole)
        return ((column.kind == TreeColumn::Kind::Number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter)
            .toInt();
    return role == Qt::DisplayRole ? column.title : QVariant();
}

} // namespace gclens
