#include "app/window/timeline/track_editor.h"

#include "app/window/widgets/styling.h"
#include "charts/gc/track_registry.h"

#include <QMenu>

namespace gclens {

TrackEditor::TrackEditor(ChartView& view)
    : QObject(&view)
    , m_view(view)
    , m_insertionLine(new QWidget(&view))
{
    m_insertionLine->setAutoFillBackground(true);
    m_insertionLine->setBackgroundRole(QPalette::Text);
    m_insertionLine->hide();
    view.installEventFilter(this);
}

void TrackEditor::applyLayout(TrackLayout layout, const std::string& currentTrackId)
{
    m_view.setTracks(std::move(layout));
    if (m_drag)
        return;
    m_view.setCurrentTrack(currentTrackId);
    emit layoutEdited();
}

void TrackEditor::addTrack(const std::string& id)
{
    TrackLayout layout = *m_view.getOptions().tracks;
    if (const auto track = std::ranges::find(layout, id, &TrackState::id); track != layout.end())
        track->isCollapsed = false;
    else
        layout.push_back({id});
    applyLayout(std::move(layout), id);
}

void TrackEditor::removeTrack(const std::string& id)
{
    TrackLayout layout = *m_view.getOptions().tracks;
    std::erase_if(layout, [&](const TrackState& track) { return track.id == id; });
    applyLayout(std::move(layout), {});
}

void TrackEditor::modifyTrack(const std::string& id, const std::function<void(TrackState&)>& mutator)
{
    TrackLayout layout = *m_view.getOptions().tracks;
    if (const auto track = std::ranges::find(layout, id, &TrackState::id); track != layout.end()) {
        mutator(*track);
        applyLayout(std::move(layout), id);
    }
}

void TrackEditor::toggleCollapsed(const std::string& id)
{
    modifyTrack(id, [](TrackState& track) { track.isCollapsed = !track.isCollapsed; });
}

void TrackEditor::moveTrack(const std::string& id, std::ptrdiff_t targetIndex)
{
    const std::vector<Timeline::Track>& tracks = m_view.getTimeline()->getTracks();
    if (targetIndex < 0 || targetIndex >= std::ssize(tracks) || !m_view.getTimeline()->findTrack(id))
        return;
    // The layout also holds tracks that this input has no data for.
    TrackLayout layout = *m_view.getOptions().tracks;
    const auto source = std::ranges::find(layout, id, &TrackState::id);
    const auto target
        = std::ranges::find(layout, tracks[static_cast<std::size_t>(targetIndex)].state.id, &TrackState::id);
    if (source < target)
        std::rotate(source, source + 1, target + 1);
    else
        std::rotate(target, source, source + 1);
    applyLayout(std::move(layout), id);
}

void TrackEditor::moveTrackBy(const std::string& id, int offset)
{
    if (const Timeline::Track* track = m_view.getTimeline()->findTrack(id))
        moveTrack(id, track - m_view.getTimeline()->getTracks().data() + offset);
}

void TrackEditor::resizeTrack(const std::string& id, int height)
{
    TrackLayout layout = *m_view.getOptions().tracks;
    for (TrackState& state : layout) {
        if (state.id == id) {
            state.height = std::clamp(height, 1, maxTrackHeight);
            applyLayout(std::move(layout), id);
            return;
        }
        // During a drag, the tracks above keep their heights, so that the edge follows the mouse.
        if (const Timeline::Track* track = m_view.getTimeline()->findTrack(state.id);
            m_drag && track && !state.isCollapsed && track->panel->unit != Unit::None)
            state.height = track->plotRect.height();
    }
}

void TrackEditor::resizeTrackBy(const std::string& id, int deltaPixels)
{
    if (const Timeline::Track* track = m_view.getTimeline()->findTrack(id);
        track && !track->state.isCollapsed)
        resizeTrack(id, track->plotRect.height() + deltaPixels);
}

void TrackEditor::fillTrackListMenu(QMenu& menu)
{
    menu.clear();
    for (const TrackDefinition& definition : getTrackDefinitions()) {
        const std::string id(definition.id);
        const bool isShown = m_view.getTimeline()->findTrack(id) != nullptr;
        if (!isShown && !m_view.getChartData().hasTrackContent(id))
            continue;
        QAction* action = menu.addAction(toQString(definition.title), this, [this, id](bool isChecked) {
            isChecked ? addTrack(id) : removeTrack(id);
        });
        action->setCheckable(true);
        action->setChecked(isShown);
    }
    menu.addSeparator();
    menu.addAction(tr("Restore default tracks"), this, &TrackEditor::resetRequested);
}

void TrackEditor::showTrackMenu(const Timeline::Track& track, QPoint position)
{
    auto* menu = new QMenu(&m_view);
    menu->setObjectName(QStringLiteral("trackMenu"));
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const std::string id = track.state.id;
    const auto addCheckableAction
        = [&](const QString& text, bool isChecked, const std::function<void(bool)>& callback) {
              QAction* action = menu->addAction(text, this, callback);
              action->setCheckable(true);
              action->setChecked(isChecked);
          };
    for (const Series& series : track.panel->series)
        addCheckableAction(
            toQString(series.name).replace(u'&', QStringLiteral("&&")),
            isSeriesVisible(series, m_view.getOptions()),
            [this, seriesId = series.id](bool isVisible) { m_view.setSeriesVisible(seriesId, isVisible); });
    menu->addSeparator();
    if (track.panel->unit == Unit::Seconds)
        addCheckableAction(
            tr("Lo&garithmic scale"), track.panel->logarithmic != track.state.isScaleToggled,
            [this, id](bool) {
                modifyTrack(id, [](TrackState& state) { state.isScaleToggled = !state.isScaleToggled; });
            });
    // The text after a tab is displayed as a shortcut. The keys are handled in handleKeyPress().
    menu->addAction(track.state.isCollapsed ? tr("E&xpand\tSpace") : tr("&Collapse\tSpace"), this,
                    [this, id] { toggleCollapsed(id); });
    menu->addAction(tr("Move &up\tCtrl+Up"), this, [this, id] { moveTrackBy(id, -1); });
    menu->addAction(tr("Move &down\tCtrl+Down"), this, [this, id] { moveTrackBy(id, 1); });
    menu->addAction(tr("&Increase height\tShift+Down"), this,
                    [this, id] { resizeTrackBy(id, heightStepPixels); });
    menu->addAction(tr("D&ecrease height\tShift+Up"), this,
                    [this, id] { resizeTrackBy(id, -heightStepPixels); });
    menu->addAction(tr("&Automatic height"), this,
                    [this, id] { modifyTrack(id, [](TrackState& state) { state.height = 0; }); })
        ->setEnabled(track.state.height > 0);
    menu->addAction(tr("&Remove\tDelete"), this, [this, id] { removeTrack(id); });
    menu->popup(m_view.mapToGlobal(position));
}

} // namespace gclens
