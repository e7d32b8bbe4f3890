#pragma once

#include "app/window/shell/document.h"

#include <QWidget>

class QComboBox;
class QStackedWidget;

namespace gclens {

class DumpLoader;
class DumpProgressBar;
class HistogramSeriesView;
class DumpView;
class JvmFindings;
class StatusLabel;

/// Shows heap dumps and class histograms, one at a time, or how to record them.
class HeapPage : public QWidget {
    Q_OBJECT

public:
    /// Shows the last dump of `findings`, which must outlive the page. The first is its baseline.
    explicit HeapPage(const JvmFindings& findings);

    /// Adds the new dumps, and adds or updates the class histograms of `document`.
    void showDocument(const DocumentPtr& document);
    /// Shows the suspects and findings of `dump`.
    void showFinding(const Artifact& dump, std::string_view findingId);

private:
    void addNewDumps();
    DumpLoader* getCurrentLoader() const;
    void showCurrentItem();
    void showDescription();
    void selectLaterDump();

    const JvmFindings& m_findings;
    QList<DumpLoader*> m_loaders;
    QList<DumpView*> m_dumpViews; ///< Parallel to `m_loaders`. Each is created when it is first shown.
    HistogramSeriesView* m_series = nullptr;
    QWidget* m_header;
    StatusLabel* m_title;
    QComboBox* m_itemChoice; ///< The dumps, and then the class histograms.
    StatusLabel* m_description;
    DumpProgressBar* m_progress;
    QStackedWidget* m_stack;
    bool m_isOrderChecked = false;
};

} // namespace gclens
