#pragma once

#include "app/window/shell/background.h"
#include "app/window/shell/document.h"
#include "core/diagnosis/report.h"

#include <QWidget>

namespace gclens {

class ChartView;
class FindingsPanel;
class JvmFindings;
class TabbedPane;

/// Shows the findings of a JVM, above the tables and the pause histogram of the visible range, and a tab for
/// each other artifact.
class SummaryPage : public QWidget {
    Q_OBJECT

public:
    SummaryPage(const JvmFindings& findings, Appearance appearance);

    FindingsPanel& getFindingsPanel() const { return *m_findings; }
    ChartView& getHistogram() const { return *m_histogram; }
    void showRange(const DocumentPtr& document, const ViewPtr& view, const Statistics& statistics);

private:
    void showDocument(const DocumentPtr& document);
    void showDigests(const JvmFindings& findings);
    void computeTable();

    DocumentPtr m_document;
    ArtifactList m_shownArtifacts; ///< Those with a tab.
    ViewPtr m_view;
    Statistics m_statistics;
    FindingsPanel* m_findings;
    TabbedPane* m_tables;
    TabbedPane* m_charts;
    ChartView* m_histogram;
    ChartView* m_heapSpaces;
    LatestResultTask<std::pair<int, TextTable>> m_tableTask;
};

} // namespace gclens
