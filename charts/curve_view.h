#pragma once

#include "charts/chart_options.h"
#include "charts/data/panel.h"

#include <QWidget>

namespace gclens {

class Chart;

/// Shows CurvePanels, with a handle on the size axis that the mouse and the arrow keys move.
class CurveView : public QWidget {
    Q_OBJECT

public:
    explicit CurveView(Appearance appearance, QWidget* parent = nullptr);
    ~CurveView() override;
    Q_DISABLE_COPY_MOVE(CurveView)

    void setPanels(CurvePanels panels);
    void setAppearance(Appearance appearance);

    Bytes getHandleSize() const { return m_handleSize; }
    /// Clamps `size` to the axis. Does not emit handleMoved().
    void setHandleSize(Bytes size);
    int toPixelX(Bytes size) const;

signals:
    /// The user has moved the handle.
    void handleMoved();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void rebuildChart();
    void moveHandle(double size);
    void drawHandle(QPainter& painter) const;

    CurvePanels m_panels;
    Appearance m_appearance;
    Bytes m_handleSize;
    std::unique_ptr<Chart> m_chart;
};

} // namespace gclens
