#pragma once

#include "logparse/analysis/check.h"

// Applies the thresholds of `check` to inputs of several kinds.
namespace gclens {

/// A kind of input, and the thresholds that it can decide.
struct CheckedKind {
    std::string_view label; ///< "heap dump"
    std::vector<std::string> findingIds;
    bool hasGcMetrics = false;
    bool isPresent = false;
};

/// Returns the thresholds that apply to `kind`, or nullopt if such an input need not be checked.
std::optional<CheckThresholds> selectThresholds(const CheckThresholds& thresholds, const CheckedKind& kind);

/// `thresholds` is a result of selectThresholds(). An incomplete artifact cannot pass, nor can a skipped
/// rule.
std::vector<CheckResult> checkArtifact(const Diagnosis& diagnosis, bool isComplete,
                                       const CheckThresholds& thresholds);

/// Returns an Indeterminate result for each threshold that none of the present `kinds` can decide.
std::vector<CheckResult> listUndecidableThresholds(const CheckThresholds& thresholds,
                                                   std::span<const CheckedKind> kinds);

} // namespace gclens
