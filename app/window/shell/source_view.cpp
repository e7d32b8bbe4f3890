#include "app/window/shell/source_view.h"

#include "app/report/fleet_report.h"
#include "app/window/fleet/fleet_page.h"
#include "app/window/log/jvm_findings.h"
#include "app/window/log/log_navigator.h"
#include "app/window/log/log_page.h"
#include "app/window/shell/group_diagnoser.h"
#include "app/window/shell/live_updater.h"
#include "app/window/widgets/styling.h"

#include <QApplication>
#include <QFileInfo>

namespace gclens {
namespace {

SidebarEntry makeJvmEntry(const FleetMember& jvm, QWidget* view, const QString& jvmName)
{
    const JvmAnalysis& analysis = *jvm.analysis;
    SidebarEntry entry{.kind = SidebarEntry::Kind::Jvm,
                       .title = jvmName,
                       .toolTip
                       = toQString(jvm.isOutlier() ? jvm.reasons.front() : jvm.getDiagnosis().verdict),
                       .health = evaluateJvmHealth(jvm),
                       .view = view,
                       .jvmName = jvmName};
    if (!analysis.instance.runIndexes.empty())
        return entry; // The files belong to the group.
    QStringList paths;
    for (const SourceInfo& file : analysis.view.getLog().sources)
        paths.append(toQString(file.name));
    for (const auto& artifact : analysis.instance.artifacts) {
        for (const std::string& name : artifact->getSourceNames())
            paths.append(toQString(name));
    }
    paths.removeDuplicates();
    for (const QString& path : std::as_const(paths))
        entry.children.push_back({.kind = SidebarEntry::Kind::File,
                                  .title = QFileInfo(path).fileName(),
                                  .toolTip = path,
                                  .view = view,
                                  .jvmName = jvmName});
    return entry;
}

SidebarEntry makeSourceEntry(const LoadedSource& source, QWidget* view)
{
    if (!source.isGroup()) {
        SidebarEntry entry = makeJvmEntry(source.fleet.jvms.front(), view, {});
        entry.title = source.title;
        return entry;
    }
    SidebarEntry group{
        .kind = SidebarEntry::Kind::Group,
        .title = QStringLiteral("%1 (%2)").arg(source.title, QString::number(source.fleet.jvms.size())),
        .toolTip = toQString(source.fleet.verdict),
        .view = view};
    for (const FleetMember& jvm : source.fleet.jvms)
        group.children.push_back(makeJvmEntry(jvm, view, toQString(jvm.getName())));
    return group;
}

} // namespace

SourceView::SourceView(SourcePtr source, QWidget* parent)
    : QStackedWidget(parent)
    , m_source(std::move(source))
    , m_documentTask(this,
                     [this](const DocumentPtr& document) {
                         if (document->name == m_currentJvmName)
                             showDocument(document->name, document);
                     })
    , m_groupDiagnoser(std::make_shared<GroupDiagnoser>())
    , m_groupDiagnosisTask(this, std::bind_front(&SourceView::replaceSource, this))
{
    if (m_source->mayGrow)
        startFollowing();
    showSource();
    if (GroupDiagnoser::isApplicable(*m_source))
        setSource(m_source);
}

SourceView::~SourceView()
{
    m_stopSource.request_stop();
}

void SourceView::setSource(SourcePtr source)
{
    if (!GroupDiagnoser::isApplicable(*source)) {
        replaceSource(std::move(source));
        return;
    }
    m_groupDiagnosisTask.start([diagnoser = m_groupDiagnoser, source, stop = m_stopSource.get_token()] {
        return diagnoser->diagnoseSource(*source, stop);
    });
}

void SourceView::replaceSource(SourcePtr source)
{
    m_source = std::move(source);
    showSource();
    // A truncated last record is expected while the log is still growing, so do not warn about it.
    const bool isComplete = m_source->fleet.jvms.front().analysis->view.getLog().isComplete();
    const QString warnings = m_source->mayGrow && isComplete ? QString() : formatWarnings();
    if (std::exchange(m_liveWarnings, warnings) != warnings)
        emit warningChanged(warnings);
}

void SourceView::showSource()
{
    m_sidebarEntry = makeSourceEntry(*m_source, this);
    showJvm(m_currentJvmName);
}

LogPage* SourceView::getCurrentPage() const
{
    return qobject_cast<LogPage*>(currentWidget());
}

void SourceView::showJvm(const QString& jvmName)
{
    // A JVM's name can change when a followed log reveals another JVM.
    const FleetMember* jvm = m_source->isGroup() ? m_source->findJvm(jvmName) : nullptr;
    m_currentJvmName = jvm ? jvmName : QString();
    if (!m_source->isGroup()) {
        showDocument({}, m_source->soleDocument);
    } else if (!jvm) {
        showFleet();
    } else {
        const auto page = m_logPages.find(m_currentJvmName);
        if (page == m_logPages.end() || page->second->getDocument()->analysis != jvm->analysis)
            m_documentTask.start([source = m_source, jvm] { return source->buildDocument(*jvm); });
        if (page != m_logPages.end())
            showPage(page->second);
    }
}

void SourceView::showFleet()
{
    const std::shared_ptr<const Fleet> fleet(m_source, &m_source->fleet);
    if (!m_fleetPage) {
        m_fleetPage = new FleetPage(fleet, getAppearance(palette()));
        connect(m_fleetPage, &FleetPage::jvmActivated, this, [this](std::size_t jvmIndex) {
            showJvm(toQString(m_fleetPageSource->fleet.jvms[jvmIndex].getName()));
        });
        connect(m_fleetPage, &FleetPage::comparisonRequested, this, &SourceView::comparisonRequested);
        addWidget(m_fleetPage);
    } else if (m_fleetPageSource != m_source) {
        m_fleetPage->setFleet(fleet);
    }
    m_fleetPageSource = m_source;
    showPage(m_fleetPage);
}

void SourceView::showDocument(const QString& jvmName, const DocumentPtr& document)
{
    LogPage*& page = m_logPages[jvmName];
    if (!page) {
        page = new LogPage(document, {.appearance = getAppearance(palette())});
        connect(page, &LogPage::messageRequested, this, &SourceView::messageRequested);
        connect(page, &LogPage::captureRequested, this, &SourceView::captureRequested);
        connect(page, &LogPage::metricsChanged, this, &SourceView::stateChanged);
        connect(&page->getFindings(), &JvmFindings::diagnosisChanged, this, &SourceView::stateChanged);
        connect(&page->getFindings(), &JvmFindings::diagnosisChanged, this,
                [this, findings = &page->getFindings()] { addArtifactWarnings(findings->listWarnings()); });
        connect(&page->getPanes(), &PaneLayout::panesChanged, this, &SourceView::stateChanged);
        addWidget(page);
    } else if (page->getDocument() != document) {
        page->setDocument(document);
    }
    showPage(page);
}

void SourceView::addArtifactWarnings(const QStringList& warnings)
{
    const qsizetype previousCount = m_artifactWarnings.size();
    m_artifactWarnings.append(warnings);
    m_artifactWarnings.removeDuplicates();
    if (m_artifactWarnings.size() > previousCount)
        emit warningChanged(formatWarnings());
}

void SourceView::showPage(QWidget* page)
{
    const bool shouldMoveFocus = page != currentWidget() && isAncestorOf(QApplication::focusWidget());
    setCurrentWidget(page);
    setFocusProxy(page);
    if (shouldMoveFocus)
        page->setFocus();
    setWindowTitle(getCurrentPage() ? getCurrentPage()->getDocument()->name : m_source->title);
    emit stateChanged();
}

const FleetMember& SourceView::getSelectedJvm() const
{
    const FleetMember* jvm = nullptr;
    if (getCurrentPage())
        jvm = m_source->findJvm(getCurrentPage()->getDocument()->name);
    else if (m_fleetPage)
        jvm = m_source->findJvm(
            toQString(m_fleetPageSource->fleet.jvms[m_fleetPage->getSelectedJvm()].getName()));
    return jvm ? *jvm : m_source->fleet.jvms.front();
}

ComparePage::Side SourceView::makeComparisonSide(const Goals& goals) const
{
    const QString name = m_source->getDisplayName(getSelectedJvm());
    if (!getCurrentPage())
        return {name, ViewPtr(m_source, &getSelectedJvm().analysis->view), goals};
    const LogNavigator& navigator = getCurrentPage()->getNavigator();
    return {navigator.getRange() ? tr("%1, %2").arg(name, navigator.formatRange()) : name,
            navigator.getVisibleView(), goals};
}

SidebarEntry SourceView::getSidebarEntry() const
{
    SidebarEntry entry = m_sidebarEntry;
    entry.isLive = isFollowing();
    // The page of a sole JVM analyses its other artifacts.
    if (const LogPage* page = getCurrentPage();
        page && !m_source->isGroup() && page->getDocument()->getInstance().artifacts.size() > 1) {
        const Diagnosis& diagnosis = page->getFindings().getDiagnosis();
        entry.health = evaluateHealth(diagnosis);
        entry.toolTip = toQString(diagnosis.verdict);
    }
    return entry;
}

bool SourceView::isFollowing() const
{
    return m_updater && m_source->mayGrow;
}

void SourceView::toggleFollowing()
{
    if (m_updater) {
        delete m_updater;
    } else {
        startFollowing();
        m_updater->forceNextUpdate();
    }
    emit stateChanged();
}

void SourceView::startFollowing()
{
    m_updater = new LiveUpdater(this);
    connect(m_updater, &LiveUpdater::failed, this, [this](const QString& message) {
        std::exchange(m_updater, nullptr)->deleteLater();
        emit warningChanged(message);
        emit stateChanged();
    });
}

QString SourceView::formatWarnings() const
{
    constexpr qsizetype maxWarningCount = 5;
    const QStringList allWarnings = m_source->warnings + m_artifactWarnings;
    QStringList warnings = allWarnings.mid(0, maxWarningCount);
    if (const qsizetype omittedCount = allWarnings.size() - maxWarningCount; omittedCount > 0)
        warnings.append(
            tr("Additional warnings: %1. Run \"gclens summary\" to list them.").arg(omittedCount));
    return warnings.join(u'\n');
}

} // namespace gclens
