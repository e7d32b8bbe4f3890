#pragma once

#include "app/report/tables.h"
#include "app/window/gc/breakdown.h"
#include "logparse/details/detail_statistics.h"

// Each function formats one section of the GC page. A section without rows and without a note is not shown.

namespace gclens {

/// Returns a row of `names`, the count, total, average and max of `group`, and its share of `totalDuration`.
Breakdown::Row makeGroupRow(std::vector<TextTable::Cell> names, const DurationGroup& group,
                            Duration totalDuration);

// pause_breakdowns.cpp
Breakdown buildPercentileBreakdown(const LogView& view);
Breakdown buildBucketBreakdown(const LogView& view);
Breakdown buildCauseBreakdown(const LogView& view);
Breakdown buildMmuBreakdown(const LogView& view);
Breakdown buildSafepointBreakdown(const LogView& view);

// collector_breakdowns.cpp
Breakdown buildPhaseBreakdown(const LogView& view, const LogDetails& details);
Breakdown buildCycleBreakdown(const LogView& view);
Breakdown buildStallBreakdown(const LogView& view, const LogDetails& details);
Breakdown buildRegionBreakdown(const LogView& view, const LogDetails& details);
Breakdown buildCycleSizeBreakdown(const LogView& view, const LogDetails& details);
Breakdown buildReferenceBreakdown(const LogView& view, const LogDetails& details);
Breakdown buildAgeBreakdown(const LogView& view, const TenuringHistory& history);
Breakdown buildJvmBreakdown(const LogView& view);

/// Returns an empty cell for an unknown value, so that a column without values is omitted.
template <typename Value>
TextTable::Cell makeOptionalCell(Value value)
{
    return value.hasValue() ? makeCell(value) : TextTable::Cell{"", 0};
}

} // namespace gclens
