#pragma once

#include "charts/data/panel.h"
#include "charts/gc/time_axis.h"

namespace gclens {

/// The axis of the longer of two overlaid views. It has no discontinuities: they would apply to one view
/// only.
class OverlayAxis final : public TimeAxis {
public:
    using TimeAxis::TimeAxis;

    std::string formatTitle(Interval range, bool wallClock) const override
    {
        return TimeAxis::formatTitle(range, wallClock) + " (axis of the longer input; start times aligned)";
    }
    std::vector<Tick> findDiscontinuities(Interval /*range*/) const override { return {}; }
};

/// Builds the heap and pause panels of `before` and `after`, both shifted to the start of `sharedAxis`.
TimelinePanels buildOverlayChart(const LogView& before, const LogView& after, const TimeAxis& sharedAxis);

} // namespace gclens
