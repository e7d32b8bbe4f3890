#include "workspace/fleet/fleet_check.h"

namespace gclens {

std::vector<JvmCheckResults> checkFleet(const Fleet& fleet, const CheckThresholds& thresholds)
{
    std::vector<JvmCheckResults> jvms(fleet.jvms.size());
    parallelFor(jvms.size(), jvms.size() > 1, [&](std::size_t index) {
        const JvmAnalysis& jvm = *fleet.jvms[index].analysis;
        jvms[index]
            = {jvm.instance.name, checkThresholds(jvm.view, jvm.statistics, jvm.diagnosis, thresholds)};
    });
    if (std::ranges::any_of(fleet.warnings, &ParseWarning::hasDataLoss))
        jvms.push_back({"", {makeIncompleteInputResult()}});
    return jvms;
}

} // namespace gclens
