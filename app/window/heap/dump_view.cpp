#include "app/window/heap/dump_view.h"

#include "app/window/heap/class_rows.h"
#include "app/window/heap/difference_view.h"
#include "app/window/heap/dump_tables.h"
#include "app/window/heap/inspector_panel.h"
#include "app/window/heap/merged_paths_view.h"
#include "app/window/heap/object_rows.h"
#include "app/window/heap/query_view.h"
#include "app/window/heap/suspect_list.h"
#include "app/window/heap/tree_table.h"
#include "app/window/heap/treemap_view.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "heapdump/inspection/object_lists.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace gclens {
namespace {

QToolButton* makeTableButton(const char* objectName, const QString& text, const QString& toolTip)
{
    auto* button = new QToolButton;
    button->setObjectName(QLatin1String(objectName));
    button->setText(text);
    button->setToolTip(toolTip);
    button->setAutoRaise(true);
    return button;
}

/// Returns noObject if the dump has no suspect.
ObjectIndex findFirstSuspect(const heapdump::HeapDump& dump)
{
    return dump.suspects.empty() ? noObject : dump.suspects.front().object;
}

} // namespace

DumpView::DumpView(DumpLoader& loader, QList<DumpLoader*> baselines)
    : m_loader(loader)
    , m_baselines(std::move(baselines))
    , m_banner(new StatusBanner("heap-warning"))
    , m_tabBar(new QTabBar)
    , m_pathsButton(makeTableButton("heap-show-paths", tr("Paths to GC roots"),
                                    tr("Merge the paths to the selected objects or classes")))
    , m_exportButton(makeTableButton("heap-export", tr("Export…"),
                                     tr("Save all rows as CSV, with those below the expanded rows")))
    , m_stack(new QStackedWidget)
    , m_inspectorPane(new QWidget)
    , m_histogram(new ClassTable("heap-histogram", makeHistogramColumns(), ClassSelection::Grouping::Loader))
{
    m_tabBar->setObjectName(QStringLiteral("heap-tabs"));
    m_tabBar->setAccessibleName(tr("Views of the heap dump"));
    m_tabBar->setDocumentMode(true);
    m_tabBar->setDrawBase(false);
    m_tabBar->setExpanding(false);
    for (const QString& title : {tr("Suspects"), tr("Dominators"), tr("Histogram"), tr("Paths"),
                                 tr("Threads"), tr("Loaders"), tr("Waste"), tr("Difference"), tr("Query")})
        m_tabBar->addTab(title);
    for (int index = 0; index < m_tabBar->count(); ++index)
        m_tabBar->setTabEnabled(index, static_cast<Tab>(index) == Tab::Histogram);
    m_tabs.resize(m_tabBar->count());
    m_tabs[std::to_underlying(Tab::Histogram)] = m_histogram;
    m_stack->addWidget(m_histogram);
    m_inspectorPane->hide();

    QBoxLayout* bannerLayout = makeBoxLayout(Qt::Vertical);
    bannerLayout->setContentsMargins(spacing::large, 0, spacing::large, 0);
    bannerLayout->addWidget(m_banner);
    QBoxLayout* tabLayout = makeBoxLayout(Qt::Horizontal);
    tabLayout->setContentsMargins(0, 0, spacing::medium, 0);
    tabLayout->addWidget(m_tabBar, 1);
    tabLayout->addWidget(m_pathsButton);
    tabLayout->addWidget(m_exportButton);
    QBoxLayout* columnLayout = makeBoxLayout(Qt::Vertical, this);
    columnLayout->addLayout(bannerLayout);
    columnLayout->addLayout(tabLayout);
    columnLayout->addWidget(makeSeparator(Qt::Horizontal));
    columnLayout->addWidget(
        new StoredSplitter("heap-inspector", Qt::Horizontal, m_stack, m_inspectorPane, {6600, 3400}), 1);
    setFocusProxy(m_tabBar);

    connect(m_tabBar, &QTabBar::currentChanged, this, &DumpView::showCurrentTab);
    connect(m_pathsButton, &QToolButton::clicked, this, [this] { findCurrentTable()->requestRootPaths(); });
    connect(m_exportButton, &QToolButton::clicked, this, [this] { findCurrentTable()->exportRows(); });
    connect(&m_loader, &DumpLoader::stateChanged, this, &DumpView::showLoaderState);
    showTab(Tab::Histogram);
    showLoaderState();
}

void DumpView::showFinding(std::string_view findingId)
{
    constexpr std::string_view wasteIds[]
        = {"direct-buffers", "duplicate-strings", "duplicate-arrays", "sparse-collections", "boxed-values"};
    showTab(findingId == "class-loader-leak"                 ? Tab::Loaders
                : std::ranges::contains(wasteIds, findingId) ? Tab::Waste
                                                             : Tab::Suspects);
}

void DumpView::showLoaderState()
{
    const HistogramPtr& histogram = m_loader.getHistogram();
    const DumpPtr& dump = m_loader.getDump();
    QStringList messages;
    if (!m_loader.getError().isEmpty())
        messages.append(m_loader.getError());
    if (histogram) {
        for (const std::string& warning : dump ? dump->graph.getWarnings() : histogram->warnings)
            messages.append(toQString(warning));
        m_histogram->setRowBuilder(std::bind_front(buildHistogramRows, histogram, dump));
    }
    m_histogram->getTable().setEmptyMessage(histogram                  ? tr("No class matches.")
                                                : m_loader.isLoading() ? tr("Reading the dump…")
                                                                       : QString());
    m_banner->showStatus(m_loader.getError().isEmpty() ? Health::Warning : Health::Critical,
                         messages.join(u'\n'));
    m_banner->setHidden(messages.isEmpty());
    if (dump && !m_inspector)
        showAnalysis();
    showCurrentTab();
}

void DumpView::showAnalysis()
{
    m_inspector = new InspectorPanel(m_loader.getDump());
    makeBoxLayout(Qt::Vertical, m_inspectorPane)->addWidget(m_inspector);
    m_inspectorPane->show();
    if (const ObjectIndex object = findFirstSuspect(*m_loader.getDump()); object != noObject)
        m_inspector->showObject(object);
    for (const TreeTable* table : m_inspector->findChildren<TreeTable*>())
        connect(table, &TreeTable::rootPathsRequested, this, &DumpView::showRootPaths);
    connectTables();
    for (int index = 0; index < m_tabBar->count(); ++index)
        m_tabBar->setTabEnabled(index, true);
    if (!m_histogram->hasUserInput())
        showTab(m_baselines.isEmpty() ? Tab::Suspects : Tab::Difference);
}

void DumpView::showTab(Tab tab)
{
    m_tabBar->setCurrentIndex(std::to_underlying(tab));
}

void DumpView::showCurrentTab()
{
    const auto tab = static_cast<Tab>(m_tabBar->currentIndex());
    QWidget*& widget = m_tabs[std::to_underlying(tab)];
    if (!widget) {
        widget = createTab(tab);
        m_stack->addWidget(widget);
        connectTables();
    }
    m_stack->setCurrentWidget(widget);
    m_pathsButton->setEnabled(findCurrentTable() && m_inspector);
    m_exportButton->setEnabled(findCurrentTable() && m_loader.getHistogram());
}

QWidget* DumpView::createTab(Tab tab)
{
    const DumpPtr& dump = m_loader.getDump();
    switch (tab) {
    case Tab::Suspects: return makeSuspectOverview(m_loader);
    case Tab::Dominators: return createDominatorTab();
    case Tab::Paths: return new MergedPathsView(dump);
    case Tab::Threads: return makeThreadTable(dump);
    case Tab::Loaders: return makeLoaderTable(dump);
    case Tab::Waste: return makeWasteTable(dump);
    case Tab::Difference: return new DifferenceView(dump, m_baselines);
    case Tab::Query: return new QueryView(dump);
    case Tab::Histogram: break;
    }
    return m_histogram;
}

QWidget* DumpView::createDominatorTab()
{
    const DumpPtr& dump = m_loader.getDump();
    auto* table = new TreeTable("heap-dominators", tr("Dominator tree"), makeObjectColumns(tr("Object")));
    auto* treemap = new TreemapView(dump);
    const auto revealObject = [table, dump](ObjectIndex object) {
        constexpr std::size_t maxRevealedDepth = 40;
        const std::vector<ObjectIndex> chain = heapdump::findDominatorChain(*dump, object, maxRevealedDepth);
        table->revealRow({chain.begin(), chain.end()});
    };
    table->setSource(makeDominatorSource(dump, {}, noObject));
    if (const ObjectIndex object = findFirstSuspect(*dump); object != noObject)
        revealObject(object);
    connect(table, &TreeTable::objectSelected, treemap, &TreemapView::highlightObject);
    connect(treemap, &TreemapView::objectSelected, table, revealObject);
    connect(treemap, &TreemapView::objectSelected, m_inspector, &InspectorPanel::showObject);
    return new StoredSplitter("heap-dominator-panes", Qt::Vertical, table, treemap, {5200, 4800});
}

void DumpView::connectTables()
{
    for (const TreeTable* table : m_stack->findChildren<TreeTable*>()) {
        connect(table, &TreeTable::objectSelected, m_inspector, &InspectorPanel::showObject,
                Qt::UniqueConnection);
        connect(table, &TreeTable::rootPathsRequested, this, &DumpView::showRootPaths, Qt::UniqueConnection);
    }
    for (const SuspectList* list : m_stack->findChildren<SuspectList*>())
        connect(list, &SuspectList::objectActivated, m_inspector, &InspectorPanel::showObject,
                Qt::UniqueConnection);
}

TreeTable* DumpView::findCurrentTable() const
{
    auto* table = qobject_cast<TreeTable*>(m_stack->currentWidget());
    return table ? table : m_stack->currentWidget()->findChild<TreeTable*>();
}

void DumpView::showRootPaths(const ObjectSelection& selection, const QString& description)
{
    showTab(Tab::Paths);
    qobject_cast<MergedPathsView*>(m_stack->currentWidget())->showPaths(selection, description);
}

bool DumpView::event(QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
        return QWidget::event(event);
    // Alt+Left is also the window's shortcut for the previous zoom, which a QShortcut would make ambiguous.
    const auto& keyEvent = static_cast<const QKeyEvent&>(*event);
    const int offset = keyEvent.key() == Qt::Key_Left ? -1 : keyEvent.key() == Qt::Key_Right ? 1 : 0;
    if (offset == 0 || keyEvent.modifiers() != Qt::AltModifier || !m_inspector)
        return QWidget::event(event);
    if (event->type() == QEvent::KeyPress)
        m_inspector->moveInHistory(offset);
    event->accept();
    return true;
}

} // namespace gclens
