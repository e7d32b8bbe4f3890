#include "charts/gc/chart_data.h"

#include "charts/gc/chart_registry.h"
#include "charts/gc/overlay_chart.h"
#include "charts/gc/track_registry.h"
#include "logparse/details/log_details.h"

namespace gclens {

ChartData::ChartData(const LogView& view, const Statistics& statistics, const GcDiagnosis& diagnosis)
    : m_view(&view)
    , m_axis(std::make_unique<TimeAxis>(view))
    , m_histogram(statistics.histogram)
    , m_leaks(diagnosis.leaks)
    , m_heapModel(diagnosis.heapModel)
    , m_goals(diagnosis.goals)
    , m_collector(statistics.collector)
    , m_tracks(getTrackDefinitions().size())
    , m_charts(chartRegistry.size())
{
    for (const Finding& finding : diagnosis.findings)
        m_findingIds.emplace_back(finding.id);
    parallelFor(m_tracks.size(), view.shouldParallelize(), [&](std::size_t index) {
        const TrackDefinition& definition = getTrackDefinitions()[index];
        m_tracks[index].hasContent
            = definition.hasContent ? definition.hasContent(*this) : !getTrack(definition.id)->isEmpty();
    });
}

ChartData::ChartData(const LogView& before, const LogView& after)
    : m_view(TimeAxis(before).getFullRange().getLength() > TimeAxis(after).getFullRange().getLength()
                 ? &before
                 : &after)
    , m_axis(std::make_unique<OverlayAxis>(*m_view))
    , m_isOverlay(true)
    , m_overlayPanels(buildOverlayChart(before, after, *m_axis))
    , m_tracks(getTrackDefinitions().size())
{
}

const ChartData::CachedTrack& ChartData::getCachedTrack(std::string_view id) const
{
    const auto definitions = getTrackDefinitions();
    return m_tracks.at(static_cast<std::size_t>(std::ranges::find(definitions, id, &TrackDefinition::id)
                                                - definitions.begin()));
}

std::shared_ptr<const Panel> ChartData::getTrack(std::string_view id, const std::stop_token& stop) const
{
    const CachedTrack& track = getCachedTrack(id);
    const TrackDefinition& definition = *findTrackDefinition(id);
    if (definition.needsDetails && definition.needsDetails(*this))
        loadDetails(getLog(), stop);
    const std::scoped_lock lock(track.mutex);
    if (!track.panel) {
        Panel panel = definition.build(*this);
        panel.id = id;
        track.panel = std::make_shared<const Panel>(std::move(panel));
        track.isBuilt = true;
    }
    return track.panel;
}

std::shared_ptr<const Panel> ChartData::findBuiltTrack(std::string_view id) const
{
    const CachedTrack& track = getCachedTrack(id);
    return track.isBuilt ? track.panel : nullptr;
}

bool ChartData::hasTrackContent(std::string_view id) const
{
    return findTrackDefinition(id) && getCachedTrack(id).hasContent;
}

TrackLayout ChartData::getDefaultTracks() const
{
    TrackLayout layout;
    for (const TrackDefinition& definition : getTrackDefinitions()) {
        if (definition.isDefault && definition.isDefault(*this))
            layout.push_back({std::string(definition.id)});
    }
    return layout;
}

std::vector<std::string> ChartData::selectTrackIds(const ChartOptions& options) const
{
    std::vector<std::string> ids;
    if (options.kind == ChartKind::Overview) {
        // The empty pause track says how to log pauses. Counters replace it.
        const bool showsEmptyPauses = !hasTrackContent("counts")
            && (getLog().events.size() > 0 || !(hasTrackContent("spaces") || hasTrackContent("classes")));
        for (const TrackState& track : options.tracks ? *options.tracks : getDefaultTracks()) {
            if (hasTrackContent(track.id) || (track.id == "pauses" && showsEmptyPauses))
                ids.push_back(track.id);
        }
        return ids;
    }
    if (hasTrackContent("markers") && options.kind != ChartKind::Spaces && options.kind != ChartKind::Classes)
        ids.emplace_back("markers");
    for (const std::string_view id : chartRegistry.at(std::to_underlying(options.kind)).trackIds) {
        if (!id.empty())
            ids.emplace_back(id);
    }
    return ids;
}

ChartContent ChartData::getContent(const ChartOptions& options) const
{
    if (m_isOverlay)
        return m_overlayPanels;
    const std::size_t index = std::to_underlying(options.kind);
    if (const auto build = chartRegistry.at(index).build) {
        const CachedChart& chart = m_charts[index];
        const std::scoped_lock lock(chart.mutex);
        return chart.content ? *chart.content : chart.content.emplace(build(*this));
    }
    TimelinePanels panels;
    for (const std::string& id : selectTrackIds(options))
        panels.push_back(getTrack(id));
    return panels;
}

TimelinePanels ChartData::getPanels(ChartKind kind) const
{
    const ChartContent content = getContent(kind);
    const auto* panels = std::get_if<TimelinePanels>(&content);
    return panels ? *panels : TimelinePanels();
}

bool ChartData::hasContent(ChartKind kind) const
{
    if (m_isOverlay)
        return kind == ChartKind::Overview;
    const ChartDefinition& definition = chartRegistry.at(std::to_underlying(kind));
    const auto hasTrack = [this](std::string_view id) { return hasTrackContent(id); };
    if (kind == ChartKind::Overview)
        return std::ranges::any_of(selectTrackIds({}), hasTrack);
    return definition.build ? definition.hasContent(*this)
                            : std::ranges::any_of(definition.trackIds, hasTrack);
}

} // namespace gclens
