#include "app/window/log/metrics_bar.h"

#include "app/window/widgets/styling.h"

#include <ranges>

namespace gclens {
namespace {

/// Returns a text that is as wide as most values in `unit`, including their status icon.
QString getSampleValue(MetricUnit unit)
{
    return unit == MetricUnit::Count ? QStringLiteral("unknown") : QStringLiteral("88.8 MB/s");
}

} // namespace

MetricsBar::MetricsBar(QWidget* parent)
    : ValueBar(fontScale::title, parent)
{
}

void MetricsBar::showStatistics(const Document& document, const Statistics& statistics)
{
    if (std::vector<const GcMetric*> metrics = selectHeaderMetrics(document.statistics.collector);
        metrics != m_metrics) {
        m_metrics = std::move(metrics);
        m_valueLabels.clear();
        removeColumns();
        for (const GcMetric* metric : m_metrics)
            m_valueLabels.push_back(addColumn(toQString(metric->descriptor.label), metric->descriptor.id,
                                              getSampleValue(metric->descriptor.unit)));
    }
    for (const auto [metric, label] : std::views::zip(m_metrics, m_valueLabels)) {
        const double value = metric->getValue({statistics});
        label->setText(toQString(metric->descriptor.formatValue(value)));
        label->setForegroundRole(std::isnan(value) ? QPalette::PlaceholderText : QPalette::WindowText);
        label->setHealth(evaluateMetricHealth(*metric, statistics, document.diagnosis, document.goals));
    }
}

} // namespace gclens
