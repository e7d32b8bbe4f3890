#pragma once

#include "charts/chart_view.h"

class QMenu;
class QMouseEvent;

namespace gclens {

/// Lets the user add, remove, reorder, resize and collapse the tracks of a ChartView. It filters the events
/// of the view, whose options must have `tracks`.
class TrackEditor : public QObject {
    Q_OBJECT

public:
    static constexpr int maxTrackHeight = 2000;

    explicit TrackEditor(ChartView& view);

    /// Appends the track `id` unless it is in the layout, expands it and makes it the current track.
    void addTrack(const std::string& id);
    void removeTrack(const std::string& id);
    /// Replaces the actions of `menu` with a checkable one for each track that has content.
    void fillTrackListMenu(QMenu& menu);

signals:
    /// The user has changed the layout. During a drag, it is emitted only at the end.
    void layoutEdited();
    void resetRequested();
    void trackListRequested();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    static constexpr int heightStepPixels = 24;

    struct DragState {
        std::string trackId;
        bool isResize = false;
        int startY = 0;
        int startHeight = 0;
        bool hasMoved = false;
    };

    void applyLayout(TrackLayout layout, const std::string& currentTrackId);
    void modifyTrack(const std::string& id, const std::function<void(TrackState&)>& mutator);
    void toggleCollapsed(const std::string& id);
    /// `targetIndex` counts the displayed tracks.
    void moveTrack(const std::string& id, std::ptrdiff_t targetIndex);
    void moveTrackBy(const std::string& id, int offset);
    void resizeTrack(const std::string& id, int height);
    void resizeTrackBy(const std::string& id, int deltaPixels);
    void showTrackMenu(const Timeline::Track& track, QPoint position);

    const Timeline::Track* findHeaderAt(QPoint position) const;
    const Timeline::Track* findBottomEdgeAt(QPoint position) const;
    std::ptrdiff_t findInsertionIndex(int y) const;
    QString findToolTip(QPoint position) const;
    bool handleKeyPress(const QKeyEvent& event);
    bool handleMousePress(const QMouseEvent& event);
    bool handleMouseMove(const QMouseEvent& event);
    bool handleMouseRelease(const QMouseEvent& event);

    ChartView& m_view;
    QWidget* m_insertionLine;
    std::optional<DragState> m_drag;
};

} // namespace gclens
