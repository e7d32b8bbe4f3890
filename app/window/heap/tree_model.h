#pragma once

#include "app/window/heap/fallible_task.h"
#include "app/window/heap/tree_rows.h"

#include <QAbstractItemModel>

namespace gclens {

using TreeRowPtr = std::shared_ptr<const TreeRow>;

/// Loads the rows of a RowSource, and their children on demand, off the GUI thread. An incomplete list ends
/// in a row that loads the next page.
class TreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    TreeModel(std::vector<TreeColumn> columns, QObject* parent);

    const std::vector<TreeColumn>& getColumns() const { return m_columns; }
    /// Removes all rows.
    void setColumns(std::vector<TreeColumn> columns);
    /// The current rows stay until those of `source` have loaded.
    void setSource(RowSource source);
    const RowSource& getSource() const { return m_source; }
    const RowRequest& getOrder() const { return m_order; }
    bool isLoading() const { return m_root.state == LoadState::Loading; }

    const TreeRowPtr& getRow(const QModelIndex& index) const { return getNode(index).row; }
    /// Returns a hash of the keys of the row and its ancestors.
    std::uint64_t getPathKey(const QModelIndex& index) const { return getNode(index).pathKey; }
    static std::uint64_t extendPathKey(std::uint64_t parentPathKey, std::uint64_t key);
    /// Returns true for an error message and for the row that loads the next page.
    bool isPlaceholder(const QModelIndex& index) const { return getNode(index).isPlaceholder; }
    /// Does nothing unless `index` is a placeholder.
    void loadNextPage(const QModelIndex& index);

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    bool hasChildren(const QModelIndex& parent) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    enum class LoadState : std::uint8_t { Unloaded, Loading, Loaded };

    struct Node {
        TreeRowPtr row;
        Node* parent = nullptr;
        int rowIndex = 0;
        std::uint64_t pathKey = 0;
        bool isPlaceholder = false;
        LoadState state = LoadState::Unloaded;
        std::vector<std::unique_ptr<Node>> children = {};
    };
    using LoadResult = std::expected<std::shared_ptr<const RowPage>, QString>;

    Node& getNode(const QModelIndex& index) const;
    QModelIndex getIndex(const Node& node) const;
    void startLoad(const RowSource& source, RowRequest request,
                   const std::function<void(LoadResult)>& onResult);
    void loadRoot();
    void loadChildren(Node& node);
    static void appendChildren(Node& node, const LoadResult& result);

    std::vector<TreeColumn> m_columns;
    RowSource m_source;
    RowRequest m_order;
    mutable Node m_root{.state = LoadState::Loaded};
    TaskCanceller m_rootLoad;
    TaskCanceller
        m_childLoads; ///< They point to nodes, so they are cancelled whenever the nodes are replaced.
};

} // namespace gclens
