#pragma once

#include "logparse/analysis/health.h"

#include <QTreeWidget>

namespace gclens {

/// A row of the sidebar.
struct SidebarEntry {
    enum class Kind : std::uint8_t { Section, Group, Jvm, Comparison, File, Recent, RunningJvm };

    Kind kind = Kind::Section;
    QString title;
    QString toolTip = {};
    Health health = Health::Unrated;
    bool isLive = false;
    QWidget* view = nullptr; ///< The open source or comparison that the row belongs to.
    QString jvmName = {}; ///< Set for the members of a group, and for their files.
    QStringList recentPaths = {};
    int pid = 0; ///< Of a RunningJvm.
    std::vector<SidebarEntry> children = {};

    bool operator==(const SidebarEntry&) const = default;
};

QIcon makeEntryIcon(const SidebarEntry& entry);

/// Lists the open groups, JVMs, files and comparisons, the running JVMs and the recent files.
class SourcesSidebar : public QTreeWidget {
    Q_OBJECT

public:
    explicit SourcesSidebar(QWidget* parent = nullptr);

    /// Preserves the scroll position and which rows are expanded.
    void setEntries(std::vector<SidebarEntry> openEntries, std::vector<SidebarEntry> runningEntries,
                    std::vector<SidebarEntry> recentEntries);
    /// Emits no signal.
    void selectEntry(const QWidget* view, const QString& jvmName);

signals:
    void sourceSelected(QWidget* view, const QString& jvmName);
    void closeRequested(QWidget* view);
    void recentActivated(const QStringList& paths);
    void attachRequested(int pid);

protected:
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    const SidebarEntry& getEntry(const QModelIndex& index) const;
    void addItem(QTreeWidgetItem* parentItem, const SidebarEntry& entry);
    bool isClosable(const QModelIndex& index) const;

    std::vector<SidebarEntry> m_entries;
    std::vector<std::pair<QTreeWidgetItem*, const SidebarEntry*>> m_items; ///< Each item stores its index.
    std::map<std::pair<const QWidget*, QString>, bool> m_expansionOverrides;
    bool m_isUpdating = false;
};

} // namespace gclens
