#pragma once

#include "app/window/threads/thread_rows.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QStackedWidget;
class QTabBar;

namespace gclens {

class LockGraphView;
class StatusBanner;
class ThreadStackPanel;
class ThreadStateLegend;
class TreeTable;

/// The thread dumps of a JVM.
class ThreadsPage : public QWidget {
    Q_OBJECT

public:
    ThreadsPage();

    /// Creates the replacement of this page for a JVM without thread dumps.
    static QWidget* makeMissingPage();

    /// There is one analysis for each process, and at least one. Keeps the view if they are unchanged.
    void showAnalyses(std::vector<threads::ThreadAnalysisPtr> analyses);
    /// Shows the view, the dump and the thread that support `finding`.
    void showFinding(const threads::ThreadAnalysisPtr& analysis, const Finding& finding);

private:
    /// In the order of the tabs.
    enum class View : std::uint8_t { HotThreads, Stacks, Threads, Locks };

    void layOutWidgets();
    void connectWidgets();
    TreeTable* getTable(View view) const { return m_tables[std::to_underlying(view)]; }
    View getView() const;
    void showAnalysis();
    void showDump();
    void reloadView();
    void showCurrentRow();
    void showThread(std::size_t dumpIndex, const threads::Thread* thread);

    std::vector<threads::ThreadAnalysisPtr> m_analyses;
    ThreadQuery m_query;
    QComboBox* m_jvmBox;
    QComboBox* m_dumpBox;
    QLineEdit* m_searchField;
    ThreadStateLegend* m_legend;
    StatusBanner* m_warningBanner;
    QTabBar* m_tabBar;
    QStackedWidget* m_views;
    std::array<TreeTable*, 4> m_tables;
    LockGraphView* m_lockGraph;
    ThreadStackPanel* m_stackPanel;
};

} // namespace gclens
