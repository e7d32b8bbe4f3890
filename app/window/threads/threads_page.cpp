#include "app/window/threads/threads_page.h"

#include "app/window/heap/tree_table.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/threads/lock_graph_view.h"
#include "app/window/threads/stack_panel.h"
#include "app/window/threads/state_views.h"
#include "app/window/welcome/logging_help.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "core/formatting.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace gclens {
namespace {

/// Formats its rows on demand, as a series can have 100,000 dumps.
class DumpListModel : public QAbstractListModel {
public:
    DumpListModel(threads::ThreadAnalysisPtr analysis, QObject* parent)
        : QAbstractListModel(parent)
        , m_analysis(std::move(analysis))
    {
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_analysis->series.dumps.size());
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role != Qt::DisplayRole || !index.isValid())
            return {};
        const threads::ThreadDump& dump = *m_analysis->series.dumps[static_cast<std::size_t>(index.row())];
        return ThreadsPage::tr("Dump %1 of %2").arg(index.row() + 1).arg(rowCount({}))
            + (dump.time.hasValue() ? toQString(", " + formatDate(dump.time)) : QString());
    }

private:
    threads::ThreadAnalysisPtr m_analysis;
};

} // namespace

ThreadsPage::ThreadsPage()
    : m_jvmBox(new QComboBox)
    , m_dumpBox(new QComboBox)
    , m_searchField(new QLineEdit)
    , m_legend(new ThreadStateLegend)
    , m_warningBanner(new StatusBanner("threads-warning"))
    , m_tabBar(new QTabBar)
    , m_views(new QStackedWidget)
    , m_tables{new TreeTable("hot-threads", tr("Hot threads"), makeHotThreadColumns()),
               new TreeTable("stack-groups", tr("Stacks"), makeStackGroupColumns()),
               new TreeTable("thread-list", tr("All threads"), makeThreadHistoryColumns(1)),
               new TreeTable("contended-locks", tr("Locks"), makeContendedLockColumns())}
    , m_lockGraph(new LockGraphView)
    , m_stackPanel(new ThreadStackPanel)
{
    m_jvmBox->setObjectName(QStringLiteral("threads-jvm"));
    m_jvmBox->setAccessibleName(tr("JVM process"));
    m_dumpBox->setObjectName(QStringLiteral("threads-dump"));
    m_dumpBox->setAccessibleName(tr("Thread dump"));
    for (QComboBox* box : {m_jvmBox, m_dumpBox}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(box == m_dumpBox ? 24 : 14);
    }
    m_searchField->setObjectName(QStringLiteral("threads-search"));
    m_searchField->setAccessibleName(tr("Search threads"));
    m_searchField->setPlaceholderText(tr("Search names, frames, states, locks and native ids"));
    m_searchField->setClearButtonEnabled(true);
    m_tabBar->setObjectName(QStringLiteral("threads-tabs"));
    m_tabBar->setAccessibleName(tr("Views of the thread dumps"));
    m_tabBar->setDocumentMode(true);
    m_tabBar->setDrawBase(false);
    m_tabBar->setExpanding(false);
    m_tabBar->setUsesScrollButtons(false);
    for (TreeTable* table : m_tables) {
        m_tabBar->addTab(table->accessibleName());
        table->setEmptyMessage(tr("No thread matches."));
    }
    getTable(View::Locks)->setEmptyMessage({});
    getTable(View::HotThreads)->setRootIsDecorated(false);
    getTable(View::Threads)->setRootIsDecorated(false);
    layOutWidgets();
    connectWidgets();
}

void ThreadsPage::layOutWidgets()
{
    for (const View view : {View::HotThreads, View::Stacks, View::Threads})
        m_views->addWidget(getTable(view));
    m_views->addWidget(
        new StoredSplitter("threads-locks", Qt::Vertical, m_lockGraph, getTable(View::Locks), {7500, 2500}));
    auto* exportButton = new QToolButton;
    exportButton->setText(tr("Export…"));
    exportButton->setToolTip(tr("Save all rows as CSV"));
    exportButton->setAutoRaise(true);
    connect(exportButton, &QToolButton::clicked, this, [this] { getTable(getView())->exportRows(); });

    QBoxLayout* controlLayout = makeBoxLayout(Qt::Horizontal);
    controlLayout->setSpacing(spacing::large);
    controlLayout->addWidget(m_jvmBox);
    controlLayout->addWidget(m_dumpBox);
    controlLayout->addWidget(m_legend, 1);
    QBoxLayout* headerLayout = makeBoxLayout(Qt::Vertical);
    headerLayout->setContentsMargins(spacing::large, spacing::medium, spacing::large, spacing::small);
    headerLayout->setSpacing(spacing::medium);
    headerLayout->addLayout(controlLayout);
    headerLayout->addWidget(m_warningBanner);
    QBoxLayout* tabLayout = makeBoxLayout(Qt::Horizontal);
    tabLayout->setContentsMargins(0, 0, spacing::medium, 0);
    tabLayout->setSpacing(spacing::large);
    tabLayout->addWidget(m_tabBar);
    tabLayout->addWidget(m_searchField, 1);
    tabLayout->addWidget(exportButton);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(headerLayout);
    columnLayout->addLayout(tabLayout);
    columnLayout->addWidget(makeSeparator(Qt::Horizontal));
    columnLayout->addWidget(
        new StoredSplitter("threads-stack", Qt::Horizontal, m_views, m_stackPanel, {6400, 3600}), 1);
    setFocusProxy(m_tabBar);
}

void ThreadsPage::connectWidgets()
{
    auto* stateDelegate = new ThreadStateDelegate(m_query, this);
    getTable(View::Threads)->setItemDelegateForColumn(threadStatesColumn, stateDelegate);
    connect(stateDelegate, &ThreadStateDelegate::dumpClicked, m_dumpBox, &QComboBox::setCurrentIndex);
    connect(m_jvmBox, &QComboBox::currentIndexChanged, this, &ThreadsPage::showAnalysis);
    connect(m_dumpBox, &QComboBox::currentIndexChanged, this, &ThreadsPage::showDump);
    connect(m_searchField, &QLineEdit::textChanged, this, &ThreadsPage::reloadView);
    connect(m_tabBar, &QTabBar::currentChanged, this, &ThreadsPage::reloadView);
    connect(m_lockGraph, &LockGraphView::threadClicked, this, [this](std::size_t index) {
        if (index < m_query.getDump().threads.size())
            showThread(m_query.dumpIndex, &m_query.getDump().threads[index]);
    });
    for (TreeTable* table : m_tables) {
        connect(table, &TreeTable::objectSelected, this, &ThreadsPage::showCurrentRow);
        connect(table->model(), &QAbstractItemModel::modelReset, this, [this, table] {
            if (table != getTable(getView()))
                return;
            if (!table->currentIndex().isValid())
                table->setCurrentIndex(table->model()->index(0, 0));
            showCurrentRow();
        });
    }
}

QWidget* ThreadsPage::makeMissingPage()
{
    return makeMissingArtifactPage(
        tr("No thread dumps"),
        {{tr("Thread dumps show deadlocks, contended locks, hot and stuck threads, and thread leaks. Take a "
             "series:"),
          "gclens capture PID threads -o threads.txt"},
         {tr("Or use the JDK, three times and several seconds apart:"), "jstack -l PID >> threads.txt"},
         {tr("To include virtual threads:"), "jcmd PID Thread.dump_to_file -format=json threads.json"}});
}

ThreadsPage::View ThreadsPage::getView() const
{
    return static_cast<View>(m_tabBar->currentIndex());
}

void ThreadsPage::showAnalyses(std::vector<threads::ThreadAnalysisPtr> analyses)
{
    if (analyses == m_analyses)
        return;
    m_analyses = std::move(analyses);
    const QSignalBlocker blocker(m_jvmBox);
    m_jvmBox->clear();
    for (const threads::ThreadAnalysisPtr& analysis : m_analyses)
        m_jvmBox->addItem(toQString(sanitizeText(analysis->series.name)));
    m_jvmBox->setCurrentIndex(m_jvmBox->count() - 1);
    m_jvmBox->setHidden(m_jvmBox->count() == 1);
    showAnalysis();
}

void ThreadsPage::showAnalysis()
{
    const threads::ThreadAnalysisPtr analysis
        = m_analyses[static_cast<std::size_t>(m_jvmBox->currentIndex())];
    const threads::DumpSeries& series = analysis->series;
    m_query = {analysis, series.dumps.size() - 1};
    for (TreeTable* table : m_tables)
        table->removeRows();
    getTable(View::Threads)->setColumns(makeThreadHistoryColumns(series.dumps.size()));
    getTable(View::HotThreads)
        ->setEmptyMessage(analysis->cpuUsage ? tr("No thread matches, or none used the CPU.")
                                             : tr("CPU use needs two dumps of JDK 11 or later, or a dump and "
                                                  "the output of top -H -b -n 2 -p PID."));
    m_warningBanner->setHidden(series.warnings.empty());
    if (!series.warnings.empty())
        m_warningBanner->showStatus(Health::Warning,
                                    toQString(sanitizeText(series.warnings.front()))
                                        + (series.warnings.size() > 1
                                               ? tr(" (and %1 more)").arg(series.warnings.size() - 1)
                                               : QString()));
    {
        const QSignalBlocker dumpBlocker(m_dumpBox);
        const QSignalBlocker tabBlocker(m_tabBar);
        m_dumpBox->setModel(new DumpListModel(analysis, m_dumpBox));
        m_dumpBox->setCurrentIndex(m_dumpBox->count() - 1);
        m_tabBar->setCurrentIndex(std::to_underlying(View::Stacks));
    }
    showDump();
    // A hot thread is what a capture is most often for, so only a deadlock precedes it.
    const Diagnosis& diagnosis = analysis->diagnosis;
    for (const std::string_view id :
         {"deadlock", "hot-thread", "lock-contention", "stuck-threads", "thread-leak"}) {
        if (const Finding* finding = diagnosis.find(id); finding && finding->severity > Severity::Note) {
            showFinding(analysis, *finding);
            break;
        }
    }
}

void ThreadsPage::showFinding(const threads::ThreadAnalysisPtr& analysis, const Finding& finding)
{
    if (const auto position = std::ranges::find(m_analyses, analysis); position != m_analyses.end())
        m_jvmBox->setCurrentIndex(static_cast<int>(position - m_analyses.begin()));
    if (analysis != m_query.analysis)
        return;
    const View view = finding.id == "hot-thread" ? View::HotThreads
        : finding.id == "stuck-threads"          ? View::Stacks
        : finding.id == "thread-leak"            ? View::Threads
                                                 : View::Locks;
    const threads::ThreadHistory::Sample sample = analysis->findCitedThread(finding.evidence.front());
    m_searchField->setText(view == View::Threads ? toQString(threads::buildNamePattern(sample.thread->name))
                                                 : QString());
    m_dumpBox->setCurrentIndex(static_cast<int>(sample.dumpIndex));
    m_tabBar->setCurrentIndex(std::to_underlying(view));
    if (view == View::Stacks)
        getTable(view)->revealRow({getStackGroupKey(*sample.thread)});
    showThread(sample.dumpIndex, sample.thread);
}

void ThreadsPage::showDump()
{
    m_query.dumpIndex = static_cast<std::size_t>(m_dumpBox->currentIndex());
    m_legend->showCounts(threads::countStates(m_query.getDump()));
    const std::size_t lockCount = m_query.getLockGraph().locks.size();
    m_tabBar->setTabText(std::to_underlying(View::Locks),
                         lockCount == 0 ? tr("Locks") : tr("Locks (%1)").arg(lockCount));
    reloadView();
}

void ThreadsPage::reloadView()
{
    constexpr RowSource (*makeRows[])(const ThreadQuery&)
        = {makeHotThreadRows, makeStackGroupRows, makeThreadHistoryRows, makeContendedLockRows};
    m_query.searchText = m_searchField->text().toStdString();
    m_views->setCurrentIndex(m_tabBar->currentIndex());
    getTable(getView())->setSource(makeRows[m_tabBar->currentIndex()](m_query));
    if (getView() == View::Locks)
        m_lockGraph->showQuery(m_query);
}

void ThreadsPage::showCurrentRow()
{
    const TreeTable* table = getTable(getView());
    const auto& model = static_cast<const TreeModel&>(*table->model());
    if (model.isLoading()) // The rows are those of the previous dump.
        return;
    const std::optional<std::uint32_t> index
        = table->currentIndex().isValid() ? model.getRow(table->currentIndex())->object : std::nullopt;
    if (!index) {
        showThread(m_query.dumpIndex, nullptr);
    } else if (getView() == View::HotThreads) {
        const threads::ThreadHistory::Sample sample = m_query.analysis->getHotThreads()[*index].sample;
        showThread(sample.dumpIndex, sample.thread);
    } else if (getView() == View::Threads) {
        const threads::ThreadHistory& history = m_query.analysis->histories[*index];
        const threads::Thread* thread = history.findThread(m_query.dumpIndex);
        showThread(thread ? m_query.dumpIndex : history.samples.back().dumpIndex,
                   thread ? thread : &history.getLatestThread());
    } else {
        showThread(m_query.dumpIndex, &m_query.getDump().threads[*index]);
    }
}

void ThreadsPage::showThread(std::size_t dumpIndex, const threads::Thread* thread)
{
    const ThreadQuery query{m_query.analysis, dumpIndex};
    m_stackPanel->showThread(query, thread);
    if (thread)
        m_lockGraph->markThread(static_cast<threads::ThreadIndex>(thread - query.getDump().threads.data()));
}

} // namespace gclens
