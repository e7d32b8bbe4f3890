#pragma once

#include "app/window/heap/dump_loader.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace gclens {

class PathView;
class StatusLabel;
class TabbedPane;
class TreeTable;

/// Shows one object: its sizes, its fields or contents, its referrers and its path from a GC root.
class InspectorPanel : public QWidget {
    Q_OBJECT

public:
    explicit InspectorPanel(DumpPtr dump);

    /// Also appends `object` to the history.
    void showObject(heapdump::ObjectIndex object);
    /// `offset` is -1 for the previous object, and 1 for the next.
    void moveInHistory(int offset);

private:
    void showCurrentObject();
    void loadCurrentTab();

    DumpPtr m_dump;
    QList<heapdump::ObjectIndex> m_history;
    qsizetype m_historyIndex = -1;
    QToolButton* m_backButton;
    QToolButton* m_forwardButton;
    StatusLabel* m_title;
    QLabel* m_description;
    QLabel* m_value;
    TabbedPane* m_tabs;
    TreeTable* m_members;
    TreeTable* m_referrers;
    PathView* m_path;
    std::array<bool, 3> m_isTabLoaded{};
    TaskCanceller m_valueTask;
    TaskCanceller m_pathTask;
};

} // namespace gclens
