#pragma once

#include "app/window/shell/cancellable_task.h"
#include "charts/chart_view.h"

namespace gclens {

class Minimap;
class TrackEditor;

/// The minimap, the tracks and their controls. Its view owns the data, the visible range and the selected
/// event. Tracks are built off the GUI thread, also after ChartView::setChartData().
class TimelinePage : public QWidget {
    Q_OBJECT

public:
    /// The tracks are those that the user chose for this type of input, or else the default ones.
    TimelinePage(std::shared_ptr<const ChartData> charts, ChartOptions options, QWidget* parent = nullptr);

    /// ChartView::getOptions() includes the tracks, so an export with those options matches the screen.
    ChartView& getView() const { return *m_view; }
    /// Shows the track `id` of the track registry, and scrolls to it.
    void addTrack(const std::string& id);

private:
    void showStoredTracks();
    void buildPendingTracks();

    ChartView* m_view;
    TrackEditor* m_editor;
    Minimap* m_minimap;
    bool m_usesDefaultTracks = true;
    CancellableTask<std::monostate> m_buildTask{this, [this](std::monostate) {
                                                    m_view->showBuiltTracks();
                                                    buildPendingTracks();
                                                }};
};

} // namespace gclens
