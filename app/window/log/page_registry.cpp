#include "app/window/log/page_registry.h"

#include "app/window/gc/gc_page.h"
#include "app/window/heap/heap_page.h"
#include "app/window/log/artifact_tabs.h"
#include "app/window/log/crash_view.h"
#include "app/window/log/events_panel.h"
#include "app/window/log/findings_panel.h"
#include "app/window/log/flags_panel.h"
#include "app/window/log/log_page.h"
#include "app/window/log/native_memory_view.h"
#include "app/window/profile/profile_page.h"
#include "app/window/sizing/sizing_page.h"
#include "app/window/summary/summary_page.h"
#include "app/window/threads/threads_page.h"
#include "app/window/timeline/timeline_page.h"
#include "app/window/widgets/styling.h"
#include "charts/chart_view.h"
#include "workspace/importers/jfr_importer.h"
#include "workspace/importers/thread_dump_importer.h"

namespace gclens {
namespace {

using VisibleRange = LogNavigator::VisibleRange;

QWidget* createSummaryPage(LogPage& owner)
{
    auto* page = new SummaryPage(owner.getFindings(), getAppearance(owner.palette()));
    QObject::connect(&page->getFindingsPanel(), &FindingsPanel::findingActivated, &owner,
                     &LogPage::showEvidence);
    QObject::connect(&page->getFindingsPanel(), &FindingsPanel::eventRequested, &owner,
                     &LogPage::showCitedEvent);
    QObject::connect(&page->getHistogram(), &ChartView::barClicked, &owner, &LogPage::listPausesByDuration);
    return page;
}

QWidget* createGcPage(LogPage& owner)
{
    auto* page = new GcPage;
    QObject::connect(page, &GcPage::eventRequested, &owner,
                     [&owner](EventIndex row) { owner.getTimeline().selectEvent(row); });
    return page;
}

void updateArtifactTabs(QWidget& page, const VisibleRange& range)
{
    static_cast<ArtifactTabs&>(page).showDocument(*range.document);
}

void showArtifactTab(QWidget& page, const Artifact& artifact, const Finding& /*finding*/)
{
    static_cast<ArtifactTabs&>(page).showArtifact(artifact);
}

constexpr PageDefinition pageDefinitions[] = {
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Summary"),
     .create = createSummaryPage,
     .update =
         [](QWidget& page, const VisibleRange& range) {
             static_cast<SummaryPage&>(page).showRange(range.document, range.view, range.statistics);
         },
     .repeatsFindings = true},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Timeline"),
     .create = [](LogPage& owner) -> QWidget* { return &owner.getTimelinePage(); },
     .missingEventsText
     = QT_TRANSLATE_NOOP("gclens::LogPage", "The timeline requires a GC log or jstat output."),
     .followsSelection = true},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "GC"),
     .create = createGcPage,
     .update
     = [](QWidget& page, const VisibleRange& range) { static_cast<GcPage&>(page).setView(range.view); },
     .missingEventsText
     = QT_TRANSLATE_NOOP("gclens::LogPage", "Pause causes, phases and tenuring require a GC log."),
     .followsSelection = true},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Sizing"),
     .create = [](LogPage& owner) -> QWidget* {
         return new SizingPage(owner.getDocument(), getAppearance(owner.palette()));
     },
     .update = [](QWidget& page,
                  const VisibleRange& range) { static_cast<SizingPage&>(page).setDocument(range.document); },
     .missingEventsText
     = QT_TRANSLATE_NOOP("gclens::LogPage", "Heap sizing requires a GC log of a representative load.")},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Flags"),
     .create = [](LogPage&) -> QWidget* { return new FlagsPanel; },
     .update = [](QWidget& page,
                  const VisibleRange& range) { static_cast<FlagsPanel&>(page).showFlags(range.document); },
     .repeatsFindings = true,
     .artifactKind = "jvm-flags"},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Heap"),
     .create = [](LogPage& owner) -> QWidget* { return new HeapPage(owner.getFindings()); },
     .update = [](QWidget& page,
                  const VisibleRange& range) { static_cast<HeapPage&>(page).showDocument(range.document); },
     .artifactKind = "heap-dump",
     .showFinding
     = [](QWidget& page, const Artifact& dump,
          const Finding& finding) { static_cast<HeapPage&>(page).showFinding(dump, finding.id); },
     .precedesTimeline = true},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Threads"),
     .create = [](LogPage&) -> QWidget* { return new ThreadsPage; },
     .update =
         [](QWidget& page, const VisibleRange& range) {
             static_cast<ThreadsPage&>(page).showAnalyses(
                 findThreadAnalyses(range.document->getInstance().artifacts));
         },
     .artifactKind = ThreadDumpArtifact::kind,
     .createMissingPage = ThreadsPage::makeMissingPage,
     .showFinding =
         [](QWidget& page, const Artifact& dumps, const Finding& finding) {
             static_cast<ThreadsPage&>(page).showFinding(
                 static_cast<const ThreadDumpArtifact&>(dumps).analysis, finding);
         }},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Profile"),
     .create = [](LogPage& owner) -> QWidget* { return new ProfilePage(owner.getTimeline()); },
     .update
     = [](QWidget& page, const VisibleRange& range) { static_cast<ProfilePage&>(page).showRange(range); },
     .artifactKind = RecordingArtifact::kind,
     .createMissingPage = ProfilePage::makeMissingPage,
     .showFinding = [](QWidget& page, const Artifact&,
                       const Finding& finding) { static_cast<ProfilePage&>(page).showFinding(finding); }},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Native"),
     .create = [](LogPage&) -> QWidget* { return new ArtifactTabs("native-memory", createNativeMemoryView); },
     .update = updateArtifactTabs,
     .artifactKind = "native-memory",
     .createMissingPage = createMissingNativeMemoryPage,
     .showFinding = showArtifactTab,
     .precedesTimeline = true},
    {.title = QT_TRANSLATE_NOOP("gclens::LogPage", "Crash"),
     .create = [](LogPage&) -> QWidget* { return new ArtifactTabs("crash-report", createCrashView); },
     .update = updateArtifactTabs,
     .artifactKind = "crash-report",
     .createMissingPage = createMissingCrashPage,
     .showFinding = showArtifactTab,
     .precedesTimeline = true},
};

} // namespace

PageId selectInitialPage(const Document& document)
{
    std::vector<PageId> ids;
    for (const PageDefinition& definition : pageDefinitions) {
        if (!definition.artifactKind.empty() && document.hasArtifact(definition.artifactKind)
            && (definition.precedesTimeline || !document.hasEvents()))
            ids.push_back(static_cast<PageId>(&definition - std::begin(pageDefinitions)));
    }
    if (!ids.empty())
        return ids.size() == 1 ? ids.front() : PageId::Summary;
    if (document.hasEvents())
        return PageId::Timeline;
    return document.log.histograms.empty() ? PageId::Summary : PageId::Heap;
}

std::optional<PageId> findArtifactPage(std::string_view artifactKind)
{
    const auto* definition = std::ranges::find(pageDefinitions, artifactKind, &PageDefinition::artifactKind);
    if (definition == std::end(pageDefinitions))
        return std::nullopt;
    return static_cast<PageId>(definition - std::begin(pageDefinitions));
}

std::span<const PageDefinition> getPageDefinitions()
{
    return pageDefinitions;
}

} // namespace gclens
