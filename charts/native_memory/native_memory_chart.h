#pragma once

#include "charts/data/horizontal_axis.h"
#include "charts/data/panel.h"
#include "jvmreports/nmt/usage_rules.h"

namespace gclens {

/// Has one unit for each snapshot, as Native Memory Tracking prints no time.
class SnapshotAxis final : public HorizontalAxis {
public:
    explicit SnapshotAxis(std::vector<std::string> labels)
        : m_labels(std::move(labels))
    {
    }

    Interval getFullRange() const override;
    std::vector<Tick> computeTicks(Interval range, int maxTickCount, bool wallClock) const override;
    std::string formatTitle(Interval range, bool wallClock) const override;
    std::vector<Tick> findDiscontinuities(Interval /*range*/) const override { return {}; }
    bool isInSeconds() const override { return false; }

private:
    std::vector<std::string> m_labels;
};

/// Returns stacked areas over the snapshots, or bars if there is only one. A PointId is a snapshot's index.
TimelinePanels buildNativeMemoryPanels(const nmt::UsageSeries& series, const nmt::JvmMemory& jvm);

} // namespace gclens
