#include "app/window/profile/profile_page.h"

#include "app/report/flame_graph_svg.h"
#include "app/report/profile_report.h"
#include "app/window/profile/flame_graph_view.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/stored_splitter.h"
#include "app/window/welcome/logging_help.h"
#include "app/window/widgets/labels.h"
#include "app/window/widgets/styling.h"
#include "charts/jfr/recording_tracks.h"
#include "charts/minimap.h"
#include "core/formatting.h"
#include "jfr/diagnosis/recording_diagnosis.h"
#include "jfr/recorded_run.h"
#include "workspace/importers/jfr_importer.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace gclens {
namespace {

bool hasRecordedSamples(const jfr::RecordingSlices& slices, jfr::ProfileKind kind)
{
    return std::ranges::any_of(slices, [kind](const jfr::RecordingSlice& slice) {
        return !slice.recording->getBlocks(selectSampleSource(*slice.recording, kind)).empty();
    });
}

} // namespace

ProfilePage::ProfilePage(ChartView& timeline)
    : m_kind(new QComboBox)
    , m_search(new QLineEdit)
    , m_inverted(new QCheckBox(tr("Inverted")))
    , m_differential(new QCheckBox(tr("Differential")))
    , m_firstSamples(new QCheckBox(tr("Include first samples")))
    , m_clearFilterButton(new QPushButton(tr("Clear filter")))
    , m_rangeSelector(new Minimap(timeline))
    , m_summary(new StatusLabel)
    , m_frameLabel(new StatusLabel(fontScale::caption))
    , m_graph(new FlameGraphView)
    , m_tables(new ProfileTables)
{
    m_rangeSelector->setObjectName(QStringLiteral("profile-range"));
    m_rangeSelector->setToolTip(
        tr("The samples over time, and pauses above the goal. Drag to select a range."));
    m_summary->setObjectName(QStringLiteral("profile-summary"));
    m_frameLabel->setObjectName(QStringLiteral("profile-frame"));
    m_frameLabel->setContentsMargins(spacing::medium, 2, spacing::medium, 2);
    m_frameLabel->setForegroundRole(QPalette::PlaceholderText);
    m_clearFilterButton->setObjectName(QStringLiteral("profile-clear-filter"));
    m_clearFilterButton->hide();
    m_summary->setMinimumHeight(
        m_clearFilterButton->sizeHint().height()); // The graph must not move with the button.
    m_firstSamples->setToolTip(
        tr("The first sample of a thread can include all that it allocated before the recording."));
    m_firstSamples->hide();

    QBoxLayout* summaryLayout = makeBoxLayout(Qt::Horizontal);
    summaryLayout->setSpacing(spacing::medium);
    summaryLayout->addWidget(m_summary, 1);
    summaryLayout->addWidget(m_firstSamples);
    summaryLayout->addWidget(m_clearFilterButton);
    QBoxLayout* headerLayout = makeBoxLayout(Qt::Vertical);
    headerLayout->setContentsMargins(spacing::medium, spacing::medium, spacing::medium, 2);
    headerLayout->setSpacing(spacing::small);
    headerLayout->addLayout(makeControls());
    headerLayout->addWidget(m_rangeSelector);
    headerLayout->addLayout(summaryLayout);
    auto* graphPanel = new QWidget;
    QBoxLayout* graphLayout = makeBoxLayout(Qt::Vertical, graphPanel);
    graphLayout->addWidget(m_graph, 1);
    graphLayout->addWidget(m_frameLabel);
    QBoxLayout* pageLayout = makeBoxLayout(Qt::Vertical, this);
    pageLayout->addLayout(headerLayout);
    pageLayout->addWidget(
        new StoredSplitter("profile-page", Qt::Vertical, graphPanel, m_tables, {6200, 3800}), 1);
    setFocusProxy(m_graph);
    connectViews();
}

QWidget* ProfilePage::makeMissingPage()
{
    return makeMissingArtifactPage(
        tr("Profiles require a flight recording"),
        {{tr("Record a running JVM for a minute:"),
          "jcmd PID JFR.start settings=profile duration=60s filename=recording.jfr"},
         {tr("Or record from its start:"),
          "-XX:StartFlightRecording=settings=profile,maxsize=250m,dumponexit=true,filename=recording.jfr"},
         {tr("Then open the file, alone or together with the GC log."), nullptr}});
}

QLayout* ProfilePage::makeControls()
{
    m_kind->setObjectName(QStringLiteral("profile-kind"));
    m_kind->setAccessibleName(tr("Profile kind"));
    m_kind->addItems({tr("Allocation"), tr("CPU"), tr("Lock waits")});
    m_search->setObjectName(QStringLiteral("profile-search"));
    m_search->setAccessibleName(tr("Search methods"));
    m_search->setPlaceholderText(tr("Search methods"));
    m_search->setClearButtonEnabled(true);
    m_inverted->setObjectName(QStringLiteral("profile-inverted"));
    m_inverted->setToolTip(tr("Start at the top frames, with their callers below them"));
    m_differential->setObjectName(QStringLiteral("profile-differential"));
    m_differential->setToolTip(
        tr("Colour each frame by its change from the baseline: red has grown, and blue has shrunk"));
    auto* baselineButton = new QPushButton(tr("Set as baseline"));
    baselineButton->setObjectName(QStringLiteral("profile-baseline"));
    baselineButton->setToolTip(tr("Compare another range, or another recording, with this range"));
    connect(baselineButton, &QPushButton::clicked, this, [this] {
        if (auto* mainWindow = qobject_cast<MainWindow*>(window()))
            mainWindow->setBaseline();
        m_differential->setChecked(true);
        computeContent();
    });
    auto* exportButton = new QPushButton(tr("Export"));
    auto* exportMenu = new QMenu(exportButton);
    exportMenu->addAction(tr("&Flame graph as SVG…"), this, [this] { exportProfile(true); });
    exportMenu->addAction(tr("&Collapsed stacks…"), this, [this] { exportProfile(false); });
    exportButton->setMenu(exportMenu);

    QBoxLayout* controlLayout = makeBoxLayout(Qt::Horizontal);
    controlLayout->setSpacing(spacing::medium);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_kind, m_search, m_inverted, m_differential,
                                                           baselineButton, exportButton})
        controlLayout->addWidget(widget, widget == m_search ? 1 : 0);
    return controlLayout;
}

void ProfilePage::connectViews()
{
    connect(m_kind, &QComboBox::currentIndexChanged, this, [this] {
        m_filter.classes.clear();
        computeContent();
    });
    for (const QCheckBox* checkBox : {m_inverted, m_differential, m_firstSamples})
        connect(checkBox, &QCheckBox::toggled, this, &ProfilePage::computeContent);
    connect(m_search, &QLineEdit::textChanged, m_tables, &ProfileTables::setSearchText);
    connect(m_search, &QLineEdit::textChanged, this, &ProfilePage::startSearch);
    connect(m_clearFilterButton, &QPushButton::clicked, this, [this] {
        m_filter = {};
        m_tables->clearFilterSelection();
        computeContent();
    });
    const auto selectMethod = [this](const std::string& method) {
        m_graph->setSelectedMethod(method);
        m_tables->selectMethod(method);
    };
    connect(m_graph, &FlameGraphView::methodSelected, this, selectMethod);
    connect(m_tables, &ProfileTables::methodSelected, this, selectMethod);
    connect(m_tables, &ProfileTables::nameSelected, this, &ProfilePage::selectName);
    connect(m_graph, &FlameGraphView::frameDescribed, this, &ProfilePage::updateSummary);
}

void ProfilePage::showRange(const LogNavigator::VisibleRange& range)
{
    const bool isFirstRange = !std::exchange(m_document, range.document);
    m_slices = findRecordingSlices(m_document->getInstance(), *range.view);
    if (isFirstRange && !hasRecordedSamples(m_slices, jfr::ProfileKind::Allocation))
        m_kind->setCurrentIndex(std::to_underlying(jfr::ProfileKind::Cpu));
    computeContent();
}

void ProfilePage::showFinding(const Finding& finding)
{
    m_kind->setCurrentIndex(std::to_underlying(finding.id == jfr::freezeFindingId ? jfr::ProfileKind::Lock
                                                   : finding.id == jfr::hotMethodFindingId
                                                   ? jfr::ProfileKind::Cpu
                                                   : jfr::ProfileKind::Allocation));
}

void ProfilePage::selectName(ProfileTables::NameList list, const std::string& name, bool isToggle)
{
    std::vector<std::string>& names = m_filter.*list;
    if (!isToggle)
        names = {name};
    else if (std::erase(names, name) == 0)
        names.push_back(name);
    computeContent();
}

void ProfilePage::computeContent()
{
    m_filter.kind = static_cast<jfr::ProfileKind>(m_kind->currentIndex());
    m_filter.excludesInflatedSamples = !m_firstSamples->isChecked();
    std::optional<jfr::RecordingSlices> baselineSlices;
    m_baselineText.clear();
    if (const auto* mainWindow = qobject_cast<MainWindow*>(window());
        mainWindow && m_differential->isChecked()) {
        const std::optional<ComparePage::Side>& side = mainWindow->getBaseline();
        if (jfr::RecordingSlices slices
            = side ? jfr::selectRecordingSlices(*side->view) : jfr::RecordingSlices();
            !slices.empty())
            baselineSlices = std::move(slices);
        m_baselineText = baselineSlices
            ? tr("baseline: %1").arg(side->name)
            : tr("no baseline: select a range of a recording, then \"Set as baseline\"");
    }
    m_contentTask.start([document = m_document, slices = m_slices, baselineSlices, filter = m_filter,
                         isInverted = m_inverted->isChecked()] {
        document->charts.getTrack(getSampleTrackId(filter.kind)); // For the range selector.
        return makeSharedWithAsyncDelete<ProfileContent>(slices, baselineSlices, filter,
                                                         isInverted ? jfr::CallDirection::BottomUp
                                                                    : jfr::CallDirection::TopDown);
    });
}

void ProfilePage::showContent(ProfileContentPtr content)
{
    m_content = std::move(content);
    const jfr::ProfileKind kind = m_content->profile.kind;
    m_graph->setTree({m_content, &m_content->tree},
                     m_slices.empty() || hasRecordedSamples(m_slices, kind)
                         ? tr("No samples in this range.")
                         : toQString(jfr::describeMissingSamples(kind)));
    m_tables->showContent(m_content);
    m_rangeSelector->showTrack(getSampleTrackId(kind));
    m_rangeSelector->setVisible(m_document->charts.hasTrackContent(getSampleTrackId(kind)));
    m_firstSamples->setVisible(m_content->profile.inflated.sampleCount > 0);
    m_clearFilterButton->setVisible(!m_content->filter.threads.empty() || !m_content->filter.classes.empty());
    startSearch();
}

void ProfilePage::startSearch()
{
    m_matchText.clear();
    if (m_content && !m_search->text().isEmpty()) {
        m_searchTask.start([content = m_content, text = m_search->text().toStdString()] {
            return SearchResult{content, content->tree.findMatches(text)};
        });
    } else {
        m_graph->setMatches({});
    }
    updateSummary();
}

void ProfilePage::showSearchResult(SearchResult result)
{
    if (result.content != m_content || m_search->text().isEmpty())
        return;
    m_matchText = tr("matched: %1")
                      .arg(toQString(formatPercent(m_content->profile.computeRatio(result.matches.weight))));
    m_graph->setMatches(std::move(result.matches.isNameMatched));
    updateSummary();
}

void ProfilePage::updateSummary()
{
    if (!m_content)
        return;
    QStringList parts{toQString(describeProfileTotals(m_content->profile))};
    for (const auto& [label, names] : {std::pair(tr("thread: %1"), &m_content->filter.threads),
                                       {tr("class: %1"), &m_content->filter.classes}}) {
        if (!names->empty())
            parts.append(
                label.arg(toQString(names->front())
                          + (names->size() > 1 ? tr(" and %1 more").arg(names->size() - 1) : QString())));
    }
    parts << m_matchText << m_baselineText;
    parts.removeAll(QString());
    m_summary->setText(parts.join(QStringLiteral("  ·  ")));

    QStringList notes;
    for (const std::string& warning : m_content->warnings)
        notes.append(toQString(warning));
    const QString frameText = m_graph->accessibleDescription();
    m_frameLabel->setText(!frameText.isEmpty()   ? frameText
                              : !notes.isEmpty() ? notes.join(u' ')
                                                 : tr("Click a frame to zoom in. Escape zooms out."));
}

void ProfilePage::exportProfile(bool isSvg)
{
    auto* mainWindow = qobject_cast<MainWindow*>(window());
    if (!mainWindow || !m_content)
        return;
    const std::string title = tr("%1 of %2")
                                  .arg(toQString(getProfileTitle(m_content->profile.kind)), m_document->name)
                                  .toStdString();
    mainWindow->exportText(tr("Export profile"), isSvg ? tr("SVG (*.svg)") : tr("Collapsed stacks (*.txt)"),
                           [isSvg, title, content = m_content, focus = m_graph->getFocusNode(),
                            appearance = getAppearance(palette())] {
                               return isSvg ? renderFlameGraphSvg(content->tree, focus, title, appearance)
                                            : content->tree.formatCollapsedStacks();
                           });
}

} // namespace gclens
