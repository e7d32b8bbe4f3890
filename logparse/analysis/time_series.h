#pragma once

#include "logparse/analysis/log_view.h"

namespace gclens {

/// The unit of a window's bounds.
enum class WindowUnit : std::uint8_t {
    Seconds, ///< On the time base of the window's run. Runs without timestamps have no windows.
    EventNumbers, ///< The event index plus 1, for logs without timestamps.
};

/// The value of a metric in one window.
struct TimeSeriesSample {
    std::size_t runIndex = 0;
    Interval window;
    double value = 0;
    EventIndex row = 0; ///< An event that represents the window.
    /// False after a JVM restart, a gap in the log, or a window without a value.
    bool isAdjacentToPrevious = false;
};

/// A metric over time, for the runs that are included in the totals of a view. No window spans two segments.
struct TimeSeries {
    std::string_view id;
    std::vector<TimeSeriesSample> samples = {}; ///< In log order.
};

/// In bytes per second. The `row` of a sample is the event that ends its window.
struct RateSeries {
    TimeSeries allocation{"allocation-rate"};
    TimeSeries promotion{"promotion-rate"};
};

/// A window starts and ends at the end of an event, and is at least `minWindowSeconds` long, so that
/// timestamp rounding does not dominate. The shorter last window of a segment is omitted, unless it is the
/// only one.
RateSeries computeRateSeries(const LogView& view, double minWindowSeconds);

/// Returns "throughput": the ratio of time outside pauses, from 0 to 1. Each segment is divided into equal
/// windows of about `windowSeconds`. The `row` of a sample is the longest pause that starts in its window, or
/// that of the previous sample if there is none.
TimeSeries computeThroughputSeries(const LogView& view, double windowSeconds);

/// Nearest-rank percentiles of the pause duration, in seconds. The `row` of a sample is the longest pause.
struct PausePercentileSeries {
    TimeSeries max{"pause-max"};
    TimeSeries p99{"pause-p99"};
    TimeSeries p90{"pause-p90"};
    TimeSeries p50{"pause-p50"};
};

/// Each segment is divided into equal windows of about `windowLength`. Those without pauses have no sample.
PausePercentileSeries computePausePercentileSeries(const LogView& view, double windowLength,
                                                   WindowUnit unit = WindowUnit::Seconds);

} // namespace gclens
