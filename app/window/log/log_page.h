#pragma once

#include "app/window/log/page_registry.h"
#include "app/window/log/pane_layout.h"

#include <QWidget>

class QTabBar;

namespace gclens {

namespace live {
enum class CaptureKind : std::uint8_t;
}

class ChartView;
class EventDetailsPanel;
class EventsPanel;
class FindingsPanel;
class JvmFindings;
class JvmHeader;
class MetricsBar;
class PageStack;
class PhasesPanel;
class RawLogPanel;
class TabbedPane;
class TimelinePage;

/// Contains all views of one JVM. They are synchronised to the timeline's visible range and selection.
class LogPage : public QWidget {
    Q_OBJECT

public:
    LogPage(DocumentPtr document, const ChartOptions& options, QWidget* parent = nullptr);

    const DocumentPtr& getDocument() const { return m_document; }
    /// Replaces the document after the log has grown. Preserves the zoom, the selection and input field text.
    void setDocument(DocumentPtr document);
    JvmFindings& getFindings() const { return *m_jvmFindings; }
    TimelinePage& getTimelinePage() const { return *m_timelinePage; }
    ChartView& getTimeline() const { return *m_timeline; }
    LogNavigator& getNavigator() const { return *m_navigator; }
    PaneLayout& getPanes() const { return *m_panes; }
    EventsPanel& getEventsPanel() const { return *m_events; }
    RawLogPanel& getRawLogPanel() const { return *m_rawLog; }
    /// Returns the options of the displayed chart, including its visible range.
    ChartOptions getCurrentChartOptions() const;

    PageId getCurrentPageId() const;
    void showPage(PageId id);
    /// Opens the pane that contains `panel`, and selects its tab.
    void revealPanel(QWidget* panel);
    /// See LogNavigator::goToTime().
    void goToTime(const QString& text);
    void showFindings();
    /// `origin` is the artifact that has the finding, or null for the GC log.
    void showEvidence(const Finding& finding, const Artifact* origin);
    void showCitedEvent(EventIndex row);
    void listPausesByDuration(double minSeconds, double maxSecondsExclusive);
    void showNextUnrecognisedLine();

signals:
    void metricsChanged();
    void captureRequested(gclens::live::CaptureKind kind);
    void messageRequested(const QString& text);

private:
    QWidget* makeHeader();
    void connectViews();
    void showDocument();
    void showCurrentPage();
    void showComputedRange();
    void showSelectedEvent(EventIndex row);

    DocumentPtr m_document;
    JvmFindings* m_jvmFindings;
    TimelinePage* m_timelinePage;
    ChartView* m_timeline;
    LogNavigator* m_navigator;
    JvmHeader* m_header;
    QTabBar* m_pageTabs;
    MetricsBar* m_metricsBar;
    PageStack* m_pages;
    TabbedPane* m_sidePane;
    TabbedPane* m_bottomPane;
    FindingsPanel* m_findings;
    EventsPanel* m_events;
    EventDetailsPanel* m_eventDetails;
    PhasesPanel* m_phases;
    RawLogPanel* m_rawLog;
    PaneLayout* m_panes = nullptr;
    bool m_isShowingEvidence = false; ///< The selection then must not replace the finding in the side pane.
    std::size_t m_nextUnrecognisedIndex = 0;
};

} // namespace gclens
