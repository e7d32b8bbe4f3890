#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gclens {

enum class MetricUnit : std::uint8_t { Count, PerHour, Bytes, BytesPerSecond, Seconds, Percent };

enum class MetricDirection : std::uint8_t { Neutral, LowerIsBetter, HigherIsBetter };

/// A metric's value is a double in its unit, and NaN if it is unknown.
struct MetricDescriptor {
    std::string_view id; ///< The name in JSON output. Scripts depend on it.
    std::string_view label;
    MetricUnit unit = MetricUnit::Count;
    MetricDirection direction = MetricDirection::Neutral;

    /// Returns true if machine-readable output writes the value as an integer.
    constexpr bool isIntegral() const { return unit == MetricUnit::Count || unit == MetricUnit::Bytes; }
    /// Returns "1.5 GB", "250 ms" or "unknown".
    std::string formatValue(double value) const;
};

} // namespace gclens
