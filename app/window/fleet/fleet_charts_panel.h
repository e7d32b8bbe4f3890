#pragma once

#include "app/window/shell/background.h"
#include "charts/chart_options.h"
#include "workspace/fleet/fleet_series.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace gclens {

class FleetChart;
class FleetOverlay;

/// The pause heat map and the overlay chart of a fleet, on one time range.
class FleetChartsPanel : public QWidget {
    Q_OBJECT

public:
    explicit FleetChartsPanel(Appearance appearance, QWidget* parent = nullptr);

    void setFleet(std::shared_ptr<const Fleet> fleet);
    void setAppearance(Appearance appearance);
    /// The charts highlight this JVM while no other is hovered.
    void setSelectedJvm(std::optional<std::size_t> jvmIndex);

signals:
    void jvmActivated(std::size_t jvmIndex);

private:
    void setRange(std::optional<Interval> range);
    void highlightJvm(std::optional<std::size_t> hoveredJvmIndex);

    std::shared_ptr<const Fleet> m_fleet;
    std::optional<Interval> m_range;
    std::optional<std::size_t> m_selectedJvmIndex;
    FleetOverlay* m_overlay;
    std::array<FleetChart*, 2> m_charts;
    QComboBox* m_metricBox;
    QPushButton* m_showAllButton;
    LatestResultTask<std::shared_ptr<const FleetSeries>> m_seriesTask;
};

} // namespace gclens
