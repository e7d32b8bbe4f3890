#pragma once

#include "app/window/compare/compare_page.h"
#include "workspace/fleet/fleet.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTextBrowser;

namespace gclens {

class FleetChartsPanel;
class FleetTable;

/// Shows the JVMs that were opened together: a table, the outliers with their reasons, a pause heat map and
/// an overlay chart. Each index is one in Fleet::jvms.
class FleetPage : public QWidget {
    Q_OBJECT

public:
    FleetPage(std::shared_ptr<const Fleet> fleet, Appearance appearance, QWidget* parent = nullptr);

    /// Replaces the fleet after a followed log has grown. Preserves the sort order and the selection.
    void setFleet(std::shared_ptr<const Fleet> fleet);
    void setAppearance(Appearance appearance);
    /// Returns the JVM that was selected last or, without a selection, the worst one.
    std::size_t getSelectedJvm() const;

signals:
    /// The user clicked a JVM, or pressed Enter on it.
    void jvmActivated(std::size_t jvmIndex);
    /// Both views share ownership of the fleet.
    void comparisonRequested(const gclens::ComparePage::Side& before, const gclens::ComparePage::Side& after);

private:
    void updateTexts();
    void updateSelection();
    void requestComparison();

    std::shared_ptr<const Fleet> m_fleet;
    Appearance m_appearance;
    QLabel* m_verdictLabel;

    QPushButton* m_compareButton;
    FleetTable* m_table;
    QTextBrowser* m_outlierList;
    FleetChartsPanel* m_charts;
};

} // namespace gclens
