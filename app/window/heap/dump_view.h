#pragma once

#include "app/window/heap/dump_loader.h"
#include "app/window/heap/tree_rows.h"

#include <QWidget>

class QStackedWidget;
class QTabBar;
class QToolButton;

namespace gclens {

class ClassTable;
class InspectorPanel;
class StatusBanner;
class TreeTable;

/// All views of one heap dump, as tabs beside the object inspector. Only the histogram is available until the
/// analysis has finished.
class DumpView : public QWidget {
    Q_OBJECT

public:
    /// If there are `baselines`, the difference from the first is the initial tab.
    DumpView(DumpLoader& loader, QList<DumpLoader*> baselines);

    void showFinding(std::string_view findingId);

protected:
    bool event(QEvent* event) override;

private:
    enum class Tab : std::uint8_t {
        Suspects,
        Dominators,
        Histogram,
        Paths,
        Threads,
        Loaders,
        Waste,
        Difference,
        Query
    };

    void showLoaderState();
    void showAnalysis();
    void showTab(Tab tab);
    void showCurrentTab();
    QWidget* createTab(Tab tab);
    QWidget* createDominatorTab();
    void connectTables();
    TreeTable* findCurrentTable() const;
    void showRootPaths(const ObjectSelection& selection, const QString& description);

    DumpLoader& m_loader;
    QList<DumpLoader*> m_baselines;
    StatusBanner* m_banner;
    QTabBar* m_tabBar;
    QToolButton* m_pathsButton;
    QToolButton* m_exportButton;
    QStackedWidget* m_stack;
    QWidget* m_inspectorPane;
    ClassTable* m_histogram;
    InspectorPanel* m_inspector = nullptr;
    QList<QWidget*> m_tabs; ///< By Tab. Each is created when it is first shown.
};

} // namespace gclens
