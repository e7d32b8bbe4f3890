#include "app/window/summary/summary_page.h"

#include "app/report/tables.h"
#include "app/window/log/findings_panel.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/widgets/report_text_view.h"
#include "app/window/widgets/styling.h"
#include "app/window/widgets/tabbed_pane.h"
#include "app/window/widgets/table_view.h"
#include "charts/chart_view.h"

#include <QBoxLayout>

namespace gclens {
namespace {

struct SummaryTable {
    const char* title;
    TextTable (*build)(const LogView& view, const Statistics& statistics);
    bool isPropertyList = true; ///< Otherwise it has a header, and can be sorted.
};

constexpr SummaryTable summaryTables[] = {
    {QT_TRANSLATE_NOOP("gclens::SummaryPage", "Metrics"), buildMetricTable},
    {QT_TRANSLATE_NOOP("gclens::SummaryPage", "JVM"),
     [](const LogView& view, const Statistics&) { return buildJvmTable(view); }},
    {QT_TRANSLATE_NOOP("gclens::SummaryPage", "Runs"),
     [](const LogView& view, const Statistics&) { return buildRunTable(view); }, false},
};

void showSummaryTable(QWidget* widget, TextTable table)
{
    if (auto* tableView = qobject_cast<TableView*>(widget)) {
        tableView->showTable(table);
        return;
    }
    table.header.clear();
    qobject_cast<ReportTextView*>(widget)->showBlocks(
        {table.rows.empty() ? ReportBlock(ReportParagraph{.text = table.emptyMessage}) : table});
}

bool mayHaveFindings(const JvmFindings& findings)
{
    return !findings.getDiagnosis().findings.empty()
        || findings.getDocument()->getInstance().artifacts.size() > 1;
}

} // namespace

SummaryPage::SummaryPage(const JvmFindings& findings, Appearance appearance)
    : m_findings(new FindingsPanel(findings, Qt::Horizontal))
    , m_tables(new TabbedPane("summary-tables", tr("Tables")))
    , m_charts(new TabbedPane("summary-charts", tr("Charts")))
    , m_histogram(new ChartView(getChartData(findings.getDocument()),
                                {.kind = ChartKind::Histogram, .appearance = appearance}))
    , m_heapSpaces(new ChartView(getChartData(findings.getDocument()),
                                 {.kind = ChartKind::Spaces, .appearance = appearance}))
    , m_tableTask(this, [this](const std::pair<int, TextTable>& indexAndTable) {
        showSummaryTable(m_tables->widget(indexAndTable.first), indexAndTable.second);
    })
{
    for (const SummaryTable& table : summaryTables)
        m_tables->addTab(table.isPropertyList ? static_cast<QWidget*>(new ReportTextView(tr(table.title)))
                                              : new TableView(tr(table.title)),
                         tr(table.title));
    m_histogram->setObjectName(QStringLiteral("histogram"));
    m_histogram->setAccessibleName(tr("Pause histogram"));
    m_charts->addTab(m_histogram, tr("Pause histogram"));
    m_charts->addTab(m_heapSpaces, tr("Heap spaces"));

    auto* details = new StoredSplitter("details", Qt::Horizontal, m_tables, m_charts, {4000, 6000});
    makeBoxLayout(Qt::Vertical, this)
        ->addWidget(new StoredSplitter("side", Qt::Vertical, m_findings, details,
                                       mayHaveFindings(findings) ? QList{4500, 5500} : QList{2000, 8000}));
    setFocusProxy(m_findings);
    connect(m_tables, &QTabWidget::currentChanged, this, &SummaryPage::computeTable);
    connect(&findings, &JvmFindings::diagnosisChanged, this, [this, &findings] { showDigests(findings); });
    showDigests(findings);
}

void SummaryPage::showDigests(const JvmFindings& findings)
{
    constexpr int logTabCount = std::size(summaryTables);
    ArtifactList artifacts;
    for (const ArtifactDigest& digest : findings.getDigests())
        artifacts.push_back(digest.artifact);
    if (std::exchange(m_shownArtifacts, artifacts) != artifacts) {
        while (m_tables->count() > logTabCount)
            delete m_tables->widget(logTabCount);
        for (const ArtifactDigest& digest : findings.getDigests()) {
            if (digest.sections.empty())
                continue;
            const QString title = toQString(digest.artifact->formatFileNames());
            auto* view = new ReportTextView(title);
            view->setObjectName(QStringLiteral("artifact-summary"));
            view->showSections(digest.sections);
            m_tables->addTab(view, escapeMnemonics(title));
        }
    }
    const bool isLogReported = findings.getDocument()->isLogReported();
    for (int index = 0; index < logTabCount; ++index)
        m_tables->setTabVisible(index, isLogReported);
    if (!isLogReported && m_tables->currentIndex() < logTabCount)
        m_tables->setCurrentIndex(logTabCount);
    m_charts->setHidden(!isLogReported);
}

void SummaryPage::showRange(const DocumentPtr& document, const ViewPtr& view, const Statistics& statistics)
{
    if (document != m_document)
        showDocument(document);
    m_view = view;
    m_statistics = statistics;
    m_histogram->setHistogram(statistics.histogram);
    computeTable();
}

void SummaryPage::showDocument(const DocumentPtr& document)
{
    m_document = document;

    for (ChartView* chart : {m_histogram, m_heapSpaces})
        chart->setChartData(getChartData(document));
    const bool hasHeapSpaces = document->charts.hasContent(ChartKind::Spaces);
    m_charts->setTabVisible(m_charts->indexOf(m_heapSpaces), hasHeapSpaces);
    m_charts->setTabVisible(m_charts->indexOf(m_histogram),
                            document->charts.hasContent(ChartKind::Histogram) || !hasHeapSpaces);
}

void SummaryPage::computeTable()
{
    if (!m_view || m_tables->currentIndex() < 0 || m_tables->currentIndex() >= std::ssize(summaryTables))
        return;
    m_tableTask.start([view = m_view, statistics = m_statistics, index = m_tables->currentIndex()] {
        return std::pair(index, summaryTables[index].build(*view, statistics));
    });
}

} // namespace gclens
