#pragma once

#include "core/diagnosis/metric.h"
#include "logparse/analysis/diagnosis.h"

namespace gclens {

/// The worst value that passes, in the metric's unit. The metric's direction makes it a minimum or a maximum.
struct MetricThreshold {
    std::string_view metricId;
    double value = 0;
};

/// Pass/fail thresholds for a load test. If none is set, the check fails on any critical finding.
struct CheckThresholds {
    std::vector<MetricThreshold> metricThresholds;
    std::vector<std::string> forbiddenFindingIds;
};

struct CheckResult {
    enum class Status : std::uint8_t { Passed, Failed, Indeterminate };

    Status status = Status::Indeterminate;
    std::string name;
    std::string threshold;
    std::string measured;
};

CheckResult makeIncompleteInputResult();
CheckResult checkCriticalFindings(const Diagnosis& diagnosis);
/// Returns "at most 200 ms".
std::string formatThreshold(const MetricDescriptor& metric, double threshold);

/// A threshold passes only if it is known to hold in every run. Adds an Indeterminate result if the input is
/// incomplete or contains no collections.
std::vector<CheckResult> checkThresholds(const LogView& view, const Statistics& statistics,
                                         const GcDiagnosis& diagnosis, const CheckThresholds& thresholds);

} // namespace gclens
