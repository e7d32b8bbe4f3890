#pragma once

#include "charts/gc/chart_data.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {

/// Analyses the log `text`. The result owns the analysis.
inline std::shared_ptr<const ChartData> makeChartData(std::string text)
{
    struct Owner {
        Analysis analysis;
        ChartData charts{analysis.view, analysis.statistics, analysis.diagnosis};
    };
    const std::shared_ptr<const Owner> owner(new Owner{analyseText(std::move(text))});
    return {owner, &owner->charts};
}

/// makeHealthyLog(), followed by a Full GC of 1 s at 205 s that reduces a full old generation to 300 MB.
inline std::string makeLogWithFullGc()
{
    return makeHealthyLog()
        + formatFullGcLine(
               {.uptimeSeconds = 205, .durationSeconds = 1, .oldBeforeMb = 869, .oldAfterMb = 300});
}

} // namespace gclens
