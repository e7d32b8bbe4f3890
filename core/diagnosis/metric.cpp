#include "core/diagnosis/metric.h"

#include "core/formatting.h"

#include <fmt/core.h>

namespace gclens {

std::string MetricDescriptor::formatValue(double value) const
{
    if (std::isnan(value))
        return getUnknownText();
    switch (unit) {
    case MetricUnit::Count: return formatCount(Count::fromDouble(value));
    case MetricUnit::PerHour:
        return value < 100 ? fmt::format("{:.3g}", value) : formatCount(Count::fromDouble(value));
    case MetricUnit::Bytes: return formatBytes(Bytes::fromDouble(value));
    case MetricUnit::BytesPerSecond: return formatRate(value);
    case MetricUnit::Seconds: return formatDuration(Duration::fromSeconds(value));
    case MetricUnit::Percent: return formatPercent(value / 100);
    }
    std::unreachable();
}

} // namespace gclens
