#pragma once

#include "charts/plot/plot_transform.h"

#include <QPixmap>
#include <QWidget>

namespace gclens {

class ChartView;

/// Shows the heap and the pauses of the whole log, and marks a timeline's visible range. Dragging the range
/// moves it, dragging its edges resizes it, and dragging elsewhere selects a new one.
class Minimap : public QWidget {
    Q_OBJECT

public:
    explicit Minimap(ChartView& timeline, QWidget* parent = nullptr);

    /// Shows the first series of a track that is already built, instead of the heap.
    void showTrack(std::string_view id);

    int toPixelX(double x) const { return qRound(getTransform().toPixelX(x)); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void changeEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct DragState {
        int startPixel = 0;
        /// The coordinate that stays fixed while the other end follows the mouse. If unset, the range moves.
        std::optional<double> anchorX;
        Interval startRange;
        bool hasMoved = false;
    };

    PlotTransform getTransform() const;
    std::optional<double> findAnchorX(int pixel) const;
    void invalidateImage();
    void renderImage();

    ChartView& m_timeline;
    std::string m_trackId;
    QPixmap m_image;
    std::optional<DragState> m_drag;
};

} // namespace gclens
