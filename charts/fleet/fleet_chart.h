#pragma once

#include "charts/data/ticks.h"
#include "charts/theme.h"
#include "workspace/fleet/fleet_series.h"

#include <QPixmap>
#include <QWidget>

namespace gclens {

/// The time axis, the mouse handling and the cache that the charts of a fleet share. Each index is one in
/// Fleet::jvms. A drag selects a time range, and a click activates a JVM.
class FleetChart : public QWidget {
    Q_OBJECT

public:
    explicit FleetChart(Appearance appearance, QWidget* parent = nullptr);

    void setSeries(std::shared_ptr<const FleetSeries> series);
    const FleetSeries* getSeries() const { return m_series.get(); }
    void setAppearance(Appearance appearance);
    void setHighlightedJvm(std::optional<std::size_t> jvmIndex);

    /// The next two methods require a series.
    QRect getPlotRect() const;
    /// Returns the tooltip as plain text, or an empty string if no JVM is at `position`.
    QString formatHoverText(QPoint position) const;

signals:
    void jvmActivated(std::size_t jvmIndex);
    void jvmHovered(std::optional<std::size_t> jvmIndex);
    void rangeSelected(gclens::Interval range);

protected:
    virtual FleetMetric getMetric() const = 0;
    /// The space for the labels of the y axis and for the legend.
    virtual QMargins computeMargins() const = 0;
    /// Its result is cached until invalidateCache().
    virtual void drawContent(QPainter& painter) const = 0;
    virtual void drawHighlight(QPainter& painter, std::size_t jvmIndex) const = 0;
    virtual std::optional<std::size_t> findJvmAt(QPoint position) const = 0;

    const Theme& getTheme() const { return m_theme; }
    const FleetMetricSeries& getValues() const { return m_series->getMetric(getMetric()); }
    Unit getUnit() const;
    QString getJvmName(std::size_t jvmIndex) const;
    double toPixelX(double coordinate) const;
    std::size_t findBucketAt(QPoint position) const
    {
        return m_series->findBucket(toCoordinate(position.x()));
    }
    void invalidateCache();

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    bool hasContent() const { return m_series && getValues().maxValue > 0; }
    double toCoordinate(int pixelX) const;
    std::string formatTime(double coordinate, double step) const;
    void drawTimeAxis(QPainter& painter) const;
    void updateCache();

    std::shared_ptr<const FleetSeries> m_series;
    Theme m_theme;
    QPixmap m_cache;
    std::optional<std::size_t> m_highlightedJvm;
    std::optional<int> m_pressX;
    std::optional<int> m_dragX;
};

} // namespace gclens
