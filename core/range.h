#pragma once

#include "core/units.h"

namespace gclens {

/// The values from `from` up to, but not including, `to`.
template <typename T>
struct Range {
    T from{};
    T to{};

    constexpr T getLength() const { return to - from; }
    bool operator==(const Range&) const = default;
};

using EventRange = Range<EventIndex>;
/// Times on one run's time base. Either bound can be unknown.
using TimeRange = Range<Duration>;
/// Coordinates on a chart axis.
using Interval = Range<double>;

} // namespace gclens
