#pragma once

#include "core/diagnosis/report.h"
#include "jfr/profile/profile.h"

namespace gclens {

/// What `gclens profile` prints.
struct ProfileOutput {
    const jfr::Profile& profile;
    const jfr::Profile* baseline = nullptr;
    std::string method = {}; ///< If it is set, its callers and callees are listed.
    std::vector<std::string> warnings = {};
};

/// Returns "Allocation profile".
std::string_view getProfileTitle(jfr::ProfileKind kind);

/// Returns "1.2 GB in 410 samples".
std::string describeProfileTotals(const jfr::Profile& profile);

Report buildProfileReport(const ProfileOutput& output, const std::string& sourceName);
std::string formatProfileJson(const ProfileOutput& output);

} // namespace gclens
