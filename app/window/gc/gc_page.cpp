#include "app/window/gc/gc_page.h"

#include "app/window/gc/breakdown_table.h"
#include "app/window/gc/breakdowns.h"
#include "app/window/gc/card_grid.h"
#include "app/window/widgets/styling.h"
#include "charts/details/tenuring_heat_map.h"

namespace gclens {
namespace {

constexpr std::string_view heatMapId = "tenuring-history";

} // namespace

GcPage::GcPage(QWidget* parent)
    : QScrollArea(parent)
    , m_cards(new CardGrid)
    , m_heatMap(new TenuringHeatMap(m_cards))
{
    setAccessibleName(tr("GC"));
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(
        Qt::ScrollBarAlwaysOn); // Otherwise it could change the layout that requires it.
    setWidget(m_cards);
    m_heatMap->hide();
    m_heatMap->setObjectName(toQString(heatMapId));
    m_heatMap->setAccessibleName(tr("Tenuring distribution over time"));
    connect(m_heatMap, &TenuringHeatMap::eventRequested, this, &GcPage::eventRequested);
    Card& placeholder = m_cards->findOrAddCard("placeholder");
    placeholder.setTexts(tr("Parsing the collector's details…"), {});
    m_cards->showCards({&placeholder});
}

void GcPage::setView(const ViewPtr& view)
{
    m_task.computeResult(
        view, [view](const LogView&, const LogDetails& details) { return buildContent(view, details); });
}

GcPage::Content GcPage::buildContent(const ViewPtr& view, const LogDetails& details)
{
    Content content{view, {}, computeTenuringHistory(*view, details)};
    std::vector<Breakdown>& sections = content.sections;
    if (!details.error.empty())
        sections.push_back(
            {"detail-error", "Sub-phases, threads and other details are unavailable", details.error});
    const bool isConcurrent = std::ranges::any_of(view->getRuns(), [](const Run* run) {
        return run->jvm.collector == Collector::Zgc || run->jvm.collector == Collector::Shenandoah;
    });
    if (isConcurrent) {
        sections.append_range(std::array{buildStallBreakdown(*view, details), buildCycleBreakdown(*view),
                                         buildCycleSizeBreakdown(*view, details),
                                         buildPhaseBreakdown(*view, details), buildPercentileBreakdown(*view),
                                         buildMmuBreakdown(*view), buildBucketBreakdown(*view)});
    } else {
        sections.append_range(std::array{buildPhaseBreakdown(*view, details), buildPercentileBreakdown(*view),
                                         buildBucketBreakdown(*view), buildCauseBreakdown(*view),
                                         buildCycleBreakdown(*view), buildRegionBreakdown(*view, details),
                                         buildMmuBreakdown(*view)});
    }
    if (!content.tenuring.intervals.empty())
        sections.push_back({std::string(heatMapId), "Tenuring distribution over time"});
    sections.append_range(std::array{buildAgeBreakdown(*view, content.tenuring),
                                     buildReferenceBreakdown(*view, details), buildSafepointBreakdown(*view),
                                     buildJvmBreakdown(*view)});
    // Instructions for missing data go last. That no thread has stalled is a result.
    std::ranges::stable_partition(sections, [](const Breakdown& section) {
        return !section.rows.empty() || section.header.empty() || section.id == "stalls";
    });
    return content;
}

void GcPage::showContent(const Content& content)
{
    std::vector<Card*> cards;
    for (const Breakdown& section : content.sections) {
        const bool isHeatMap = section.id == heatMapId;
        if (section.rows.empty() && section.note.empty() && !isHeatMap)
            continue;
        Card& card = m_cards->findOrAddCard(section.id);
        cards.push_back(&card);
        card.setTexts(toQString(section.title), toQString(section.note));
        if (isHeatMap) {
            m_heatMap->showHistory(content.tenuring, content.view->getLog());
            card.setBody(m_heatMap);
            m_heatMap->show();
            continue;
        }
        auto* table = qobject_cast<BreakdownTable*>(card.getBody());
        if (!table) {
            table = new BreakdownTable;
            card.setBody(table);
            connect(table, &BreakdownTable::eventRequested, this, &GcPage::eventRequested);
            connect(table, &BreakdownTable::sizeHintChanged, m_cards, &CardGrid::arrangeCards);
        }
        table->setMaxVisibleRowCount(section.id == "phases" ? 60 : 16);
        table->showBreakdown(section);
        table->setHidden(section.rows.empty());
    }
    m_cards->showCards(std::move(cards));
}

} // namespace gclens
