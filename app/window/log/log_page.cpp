#include "app/window/log/log_page.h"

#include "app/window/gc/event_details_panel.h"
#include "app/window/gc/phases_panel.h"
#include "app/window/log/events_panel.h"
#include "app/window/log/evidence_bar.h"
#include "app/window/log/findings_panel.h"
#include "app/window/log/jvm_findings.h"
#include "app/window/log/jvm_header.h"
#include "app/window/log/metrics_bar.h"
#include "app/window/log/page_stack.h"
#include "app/window/log/raw_log_panel.h"
#include "app/window/timeline/timeline_page.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/tabbed_pane.h"

#include <QBoxLayout>
#include <QScopedValueRollback>
#include <QTabBar>

namespace gclens {

LogPage::LogPage(DocumentPtr document, const ChartOptions& options, QWidget* parent)
    : QWidget(parent)
    , m_document(std::move(document))
    , m_jvmFindings(new JvmFindings(m_document, this))
    , m_timelinePage(new TimelinePage(getChartData(m_document), options))
    , m_timeline(&m_timelinePage->getView())
    , m_navigator(new LogNavigator(m_document, *m_timeline, this))
    , m_header(new JvmHeader(*m_jvmFindings))
    , m_pageTabs(new QTabBar)
    , m_metricsBar(new MetricsBar)
    , m_pages(new PageStack(*this))
    , m_sidePane(new TabbedPane("side-pane", tr("Side pane")))
    , m_bottomPane(new TabbedPane("bottom-pane", tr("Bottom pane")))
    , m_findings(new FindingsPanel(*m_jvmFindings, Qt::Vertical))
    , m_events(new EventsPanel)
    , m_eventDetails(new EventDetailsPanel)
    , m_phases(new PhasesPanel)
    , m_rawLog(new RawLogPanel(m_document))
{
    m_pages->addWidget(m_timelinePage); // It must have a parent even if its page is never shown.
    m_sidePane->addTab(m_findings, tr("Findings"));
    m_sidePane->addTab(m_eventDetails, tr("Selection"));
    m_sidePane->setMinimumWidth(240);
    m_bottomPane->setMinimumHeight(190);
    m_bottomPane->addTab(m_events, tr("Events"));
    m_bottomPane->addTab(m_phases, tr("Phases"));
    m_bottomPane->addTab(m_rawLog, tr("Raw log"));
    m_panes = new PaneLayout(makeHeader(), m_pages, m_sidePane, m_bottomPane);
    setBackground(this, QPalette::Base);
    makeBoxLayout(Qt::Vertical, this)->addWidget(m_panes);

    m_pageTabs->setCurrentIndex(std::to_underlying(selectInitialPage(*m_document)));
    setFocusProxy(getCurrentPageId() == PageId::Timeline ? static_cast<QWidget*>(m_timeline) : m_pageTabs);
    showDocument();
    showCurrentPage();
    showComputedRange();
    connectViews();
}

QWidget* LogPage::makeHeader()
{
    m_pageTabs->setObjectName(QStringLiteral("pages"));
    m_pageTabs->setAccessibleName(tr("Pages"));
    m_pageTabs->setDocumentMode(true);
    m_pageTabs->setExpanding(false);
    m_pageTabs->setFont(scaleFont(font(), fontScale::heading));
    for (const PageDefinition& definition : getPageDefinitions())
        m_pageTabs->addTab(tr(definition.title));
    auto* header = new QWidget;
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, header);
    columnLayout->addWidget(m_header);
    columnLayout->addWidget(m_metricsBar);
    columnLayout->addWidget(m_pageTabs);
    return header;
}

void LogPage::connectViews()
{
    connect(m_navigator, &LogNavigator::rangeComputed, this, &LogPage::showComputedRange);
    connect(m_navigator, &LogNavigator::messageRequested, this, &LogPage::messageRequested);
    connect(m_pageTabs, &QTabBar::currentChanged, this, &LogPage::showCurrentPage);
    connect(m_header, &JvmHeader::findingsRequested, this, &LogPage::showFindings);
    connect(&m_header->getEvidenceBar(), &EvidenceBar::evidenceRequested, this, &LogPage::showEvidence);
    connect(&m_header->getEvidenceBar(), &EvidenceBar::captureRequested, this, &LogPage::captureRequested);
    connect(m_timeline, &ChartView::eventSelected, this, &LogPage::showSelectedEvent);
    connect(m_events, &EventsPanel::eventSelected, m_timeline, &ChartView::selectEvent);
    connect(m_rawLog, &RawLogPanel::eventSelected, m_timeline, &ChartView::selectEvent);
    connect(m_phases, &PhasesPanel::eventRequested, m_timeline, &ChartView::selectEvent);
    connect(m_findings, &FindingsPanel::findingClicked, this, &LogPage::showEvidence);
    connect(m_findings, &FindingsPanel::findingActivated, this, &LogPage::showEvidence);
    connect(m_findings, &FindingsPanel::eventRequested, this, &LogPage::showCitedEvent);
    for (const auto& [widget, pane] : {std::pair(m_sidePane, Pane::Side), {m_bottomPane, Pane::Bottom}}) {
        widget->addCloseButton();
        connect(widget, &TabbedPane::closeRequested, this, [this, pane] { m_panes->togglePane(pane); });
    }
}

void LogPage::setDocument(DocumentPtr document)
{
    m_document = std::move(document);
    m_jvmFindings->setDocument(m_document);
    m_rawLog->setDocument(m_document);
    m_navigator->setDocument(m_document);
    showDocument();
}

void LogPage::showDocument()
{

    m_metricsBar->setHidden(!m_document->hasEvents());

    m_events->populateKindFilter(m_document->view);
    const std::size_t flagChangeCount = m_document->diagnosis.flagChanges.size();
    m_pageTabs->setTabText(std::to_underlying(PageId::Flags),
                           flagChangeCount == 0 ? tr("Flags") : tr("Flags (%1)").arg(flagChangeCount));
}

void LogPage::showComputedRange()
{
    const LogNavigator::VisibleRange& range = m_navigator->getComputedRange();
    m_metricsBar->showStatistics(*range.document, range.statistics);
    m_events->setView(range.view);
    m_phases->setView(range.view);
    m_pages->invalidatePages();
    emit metricsChanged();
}

PageId LogPage::getCurrentPageId() const
{
    return static_cast<PageId>(m_pageTabs->currentIndex());
}

void LogPage::showPage(PageId id)
{
    m_pageTabs->setCurrentIndex(std::to_underlying(id));
}

void LogPage::showCurrentPage()
{
    const PageId id = getCurrentPageId();
    const bool hadFocus = m_pages->isAncestorOf(window()->focusWidget());
    m_pages->showPage(id);
    if (hadFocus)
        m_pages->currentWidget()->setFocus();
    const PageDefinition& definition = getPageDefinitions()[std::to_underlying(id)];
    m_panes->setPageFollowsSelection(definition.followsSelection);
    // Hiding the current tab selects another, so Findings is selected again unless there is an event to show.
    m_sidePane->setTabVisible(m_sidePane->indexOf(m_findings), !definition.repeatsFindings);
    if (!definition.repeatsFindings && !m_timeline->getSelectedEvent())
        m_sidePane->setCurrentWidget(m_findings);
}

ChartOptions LogPage::getCurrentChartOptions() const
{
    ChartOptions options = m_timeline->getOptions();
    if (getCurrentPageId() == PageId::Sizing)
        options.kind = ChartKind::Sizing;
    else if (getCurrentPageId() == PageId::Heap && !m_document->log.histograms.empty())
        options.kind = ChartKind::Classes;
    else if (getCurrentPageId() == PageId::Summary && m_document->charts.hasContent(ChartKind::Histogram))
        options.kind = ChartKind::Histogram;
    return options;
}

void LogPage::revealPanel(QWidget* panel)
{
    const bool isInSidePane = m_sidePane->indexOf(panel) >= 0;
    (isInSidePane ? m_sidePane : m_bottomPane)->setCurrentWidget(panel);
    m_panes->revealPane(isInSidePane ? Pane::Side : Pane::Bottom);
}

void LogPage::goToTime(const QString& text)
{
    try {
        m_navigator->goToTime(text);
        if (getCurrentPageId() != PageId::Gc)
            showPage(PageId::Timeline);
        m_timeline->setFocus();
    } catch (const SelectionError& error) {
        emit messageRequested(toQString(error.what()));
    }
}

void LogPage::showFindings()
{
    if (!getPageDefinitions()[std::to_underlying(getCurrentPageId())].followsSelection) {
        showPage(PageId::Summary);
        return;
    }
    revealPanel(m_findings);
    m_findings->setFocus();
}

void LogPage::showSelectedEvent(EventIndex row)
{
    m_eventDetails->setEvent(makeLogView(m_document, std::nullopt), row);
    if (!m_isShowingEvidence)
        revealPanel(m_eventDetails);
    m_rawLog->showEventLine(row);
    m_events->highlightEvent(row);
}

void LogPage::showEvidence(const Finding& finding, const Artifact* origin)
{
    if (origin) {
        const PageId id = findArtifactPage(origin->getKind()).value_or(PageId::Summary);
        showPage(id);
        if (const auto showFinding = getPageDefinitions()[std::to_underlying(id)].showFinding)
            showFinding(*m_pages->currentWidget(), *origin, finding);
        return;
    }
    const QScopedValueRollback isShowingEvidence(m_isShowingEvidence, true);
    std::vector<EventIndex> events;
    for (const Evidence& evidence : finding.evidence) {
        if (evidence.itemIndex && (finding.isEvidenceSequence || events.empty()))
            events.push_back(*evidence.itemIndex);
    }
    if (!events.empty()) {
        showPage(PageId::Timeline);
        m_timeline->zoomToEvents(events);
    } else if (!finding.evidence.empty()) {
        m_rawLog->showLine(finding.evidence.front().location, tr("Evidence of the selected finding"));
        revealPanel(m_rawLog);
    }
}

void LogPage::showCitedEvent(EventIndex row)
{
    const QScopedValueRollback isShowingEvidence(m_isShowingEvidence, getCurrentPageId() != PageId::Summary);
    showPage(PageId::Timeline);
    revealPanel(m_rawLog);
    m_timeline->zoomToEvents({row});
}

void LogPage::listPausesByDuration(double minSeconds, double maxSecondsExclusive)
{
    revealPanel(m_events);
    m_events->filterByDuration(Duration::fromSeconds(minSeconds), Duration::fromSeconds(maxSecondsExclusive));
}

void LogPage::showNextUnrecognisedLine()
{
    const std::vector<LineCounts::UnrecognisedLine>& lines = m_document->log.lineCounts.unrecognisedLines;
    if (lines.empty()) {
        emit messageRequested(tr("The log has no unrecognised lines."));
        return;
    }
    const std::size_t index = m_nextUnrecognisedIndex++ % lines.size();
    revealPanel(m_rawLog);
    m_rawLog->showLine(lines[index].location,
                       tr("Unrecognised line %1 of %2: it resembles GC output, but could not be parsed.")
                           .arg(index + 1)
                           .arg(m_document->log.lineCounts.unrecognisedLineCount));
}

} // namespace gclens
