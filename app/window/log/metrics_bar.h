#pragma once

#include "app/window/shell/document.h"
#include "app/window/widgets/value_bar.h"

namespace gclens {

/// A row of summary metrics in their status colours.
class MetricsBar : public ValueBar {
    Q_OBJECT

public:
    explicit MetricsBar(QWidget* parent = nullptr);

    /// `statistics` describes the visible range of `document`.
    void showStatistics(const Document& document, const Statistics& statistics);

private:
    std::vector<const GcMetric*> m_metrics;
    std::vector<StatusLabel*> m_valueLabels; // One for each of m_metrics.
};

} // namespace gclens
