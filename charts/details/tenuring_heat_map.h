#pragma once

#include "charts/theme.h"
#include "logparse/details/detail_statistics.h"

#include <QWidget>

namespace gclens {

/// Shows the size of each age over time as a colour, with the tenuring threshold as a line. A click shows a
/// GC.
class TenuringHeatMap : public QWidget {
    Q_OBJECT

public:
    explicit TenuringHeatMap(QWidget* parent = nullptr);

    /// `history` must be that of a view of `log`.
    void showHistory(TenuringHistory history, const GcLog& log);
    QSize sizeHint() const override { return {420, 230}; }

signals:
    void eventRequested(gclens::EventIndex row);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF getPlotRect() const;
    QRectF getCellRect(std::size_t intervalIndex, double age) const;
    std::optional<std::size_t> findIntervalAt(QPointF position) const;
    QString formatToolTip(std::size_t intervalIndex, double y) const;
    void drawAxes(QPainter& painter, const Theme& theme) const;
    void drawLegend(QPainter& painter, const Theme& theme) const;

    TenuringHistory m_history;
    QStringList m_timeLabels; ///< For each interval.
    int m_minAge = 1;
    int m_maxAge = 1;
    double m_maxBytes = 0;
};

} // namespace gclens
