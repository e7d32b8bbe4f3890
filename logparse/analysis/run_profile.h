#pragma once

#include "core/range.h"

#include <string>

namespace gclens {

/// What a profiler recorded during a run. It lets a finding name code, which a GC log cannot.
class RunProfile {
public:
    RunProfile() = default;
    RunProfile(const RunProfile&) = delete;
    RunProfile& operator=(const RunProfile&) = delete;
    virtual ~RunProfile() = default;

    /// Returns sentences on the code behind the finding `findingId`, or an empty string. `time` is in the
    /// time base of the run.
    virtual std::string describeResponsibleCode(std::string_view findingId, TimeRange time) const = 0;
};

} // namespace gclens
