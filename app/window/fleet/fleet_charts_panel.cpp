#include "app/window/fleet/fleet_charts_panel.h"

#include "app/window/widgets/styling.h"
#include "charts/fleet/fleet_overlay.h"
#include "charts/fleet/pause_heat_map.h"

#include <QComboBox>
#include <QGridLayout>
#include <QPushButton>

namespace gclens {
namespace {

/// Returns the metric that best shows how the worst outlier differs.
FleetMetric chooseOverlayMetric(const Fleet& fleet)
{
    const FleetMember& worst = fleet.jvms.front();
    if (!worst.isOutlier() || worst.analysis->diagnosis.findLeak(MemoryPool::Heap))
        return FleetMetric::HeapAfterGc;
    if (std::ranges::any_of(worst.deviatingMetricIds,
                            [](std::string_view id) { return id.starts_with("pause_"); }))
        return FleetMetric::MaxPause;
    return std::ranges::contains(worst.deviatingMetricIds, "paused_pct") ? FleetMetric::GcOverhead
                                                                         : FleetMetric::HeapAfterGc;
}

} // namespace

FleetChartsPanel::FleetChartsPanel(Appearance appearance, QWidget* parent)
    : QWidget(parent)
    , m_overlay(new FleetOverlay(appearance))
    , m_charts{new PauseHeatMap(appearance), m_overlay}
    , m_metricBox(new QComboBox)
    , m_showAllButton(new QPushButton(tr("Show all")))
    , m_seriesTask(this, [this](const std::shared_ptr<const FleetSeries>& series) {
        for (FleetChart* chart : m_charts)
            chart->setSeries(series);
    })
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    m_charts[0]->setObjectName(QStringLiteral("fleetHeatMap"));
    m_charts[0]->setAccessibleName(tr("Pause heat map"));
    m_overlay->setObjectName(QStringLiteral("fleetOverlay"));
    m_overlay->setAccessibleName(tr("JVMs overlaid"));
    for (FleetChart* chart : m_charts) {
        connect(chart, &FleetChart::jvmActivated, this, [this, chart](std::size_t jvmIndex) {
            if (chart->getSeries()->fleet == m_fleet) // The indices of an earlier fleet differ.
                emit jvmActivated(jvmIndex);
        });
        connect(chart, &FleetChart::jvmHovered, this, &FleetChartsPanel::highlightJvm);
        connect(chart, &FleetChart::rangeSelected, this, &FleetChartsPanel::setRange);
    }
    m_metricBox->addItems({tr("Heap used after GC"), tr("GC overhead"), tr("Max pause")});
    m_metricBox->setAccessibleName(tr("Overlaid metric"));
    connect(m_metricBox, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_overlay->setMetric(static_cast<FleetMetric>(index)); });
    m_showAllButton->setObjectName(QStringLiteral("fleetShowAll"));
    connect(m_showAllButton, &QPushButton::clicked, this, [this] { setRange(std::nullopt); });

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    const auto addColumn = [&](int column, const QString& title, QWidget* control) {
        auto* header = new QHBoxLayout;
        header->setContentsMargins(12, 6, 16, 2);
        header->addWidget(makePlainLabel(title, 1, true), 1);
        header->addWidget(control);
        layout->addLayout(header, 0, column);
        layout->addWidget(m_charts.at(static_cast<std::size_t>(column)), 1, column);
        layout->setColumnStretch(column, 1);
    };
    addColumn(0, tr("Pause heat map"), m_showAllButton);
    addColumn(1, tr("JVMs overlaid"), m_metricBox);
    layout->setRowStretch(1, 1);
}

void FleetChartsPanel::setFleet(std::shared_ptr<const Fleet> fleet)
{
    if (!m_fleet)
        m_metricBox->setCurrentIndex(std::to_underlying(chooseOverlayMetric(*fleet)));
    m_fleet = std::move(fleet);
    setRange(m_range);
}

void FleetChartsPanel::setAppearance(Appearance appearance)
{
    for (FleetChart* chart : m_charts)
        chart->setAppearance(appearance);
}

void FleetChartsPanel::setSelectedJvm(std::optional<std::size_t> jvmIndex)
{
    m_selectedJvmIndex = jvmIndex;
    highlightJvm(std::nullopt);
}

void FleetChartsPanel::setRange(std::optional<Interval> range)
{
    m_range = range;
    m_showAllButton->setVisible(range.has_value());
    m_seriesTask.start(
        [fleet = m_fleet, range] { return makeSharedWithAsyncDelete<FleetSeries>(fleet, range); });
}

void FleetChartsPanel::highlightJvm(std::optional<std::size_t> hoveredJvmIndex)
{
    for (FleetChart* chart : m_charts)
        chart->setHighlightedJvm(hoveredJvmIndex ? hoveredJvmIndex : m_selectedJvmIndex);
}

} // namespace gclens
