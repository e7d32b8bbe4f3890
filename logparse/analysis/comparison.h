#pragma once

#include "core/diagnosis/metric.h"
#include "logparse/analysis/diagnosis.h"

namespace gclens {

enum class Trend : std::uint8_t { Unknown, Same, Better, Worse, Mixed };

/// Returns an empty string for Trend::Unknown.
std::string_view toString(Trend trend);

/// The change in one metric. Metrics are rates or percentiles; totals would depend on the log duration.
struct MetricDelta {
    MetricDescriptor metric;
    double before = 0; ///< `before` and `after` are NaN if unknown.
    double after = 0;
    Trend trend = Trend::Unknown; ///< Unknown if the metric does not affect the verdict.

    /// Returns infinity if `before` is 0 and `after` is positive.
    double getRelativeChange() const { return before == after ? 0 : after / before - 1; }
};

/// A finding that is a warning or critical in at least one input.
struct FindingDelta {
    std::string_view id;
    std::string title; ///< From the second input, if it has the finding.
    std::optional<Severity>
        before; ///< `before` and `after` are nullopt if the input does not have the finding.
    std::optional<Severity> after;
    Trend trend = Trend::Unknown; ///< Unknown if the second input could not show the finding.
};

struct Comparison {
    std::vector<MetricDelta> deltas;
    std::vector<FindingDelta> findings;
    Trend verdict = Trend::Unknown;
    std::string summary; ///< `verdict` as a sentence.
    std::vector<std::string> caveats;
};

/// One side of a comparison. `view` must outlive it.
struct ComparisonInput {
    explicit ComparisonInput(const LogView& logView, const Goals& goals = {});

    const LogView& view;
    Statistics statistics;
    GcDiagnosis diagnosis;
};

Comparison compareLogs(const ComparisonInput& before, const ComparisonInput& after);

} // namespace gclens
