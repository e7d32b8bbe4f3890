#pragma once

#include "jfr/profile/profile.h"

// Finds the one method behind at least half of a set of samples. A sample counts for its innermost frame
// outside the JDK.
namespace gclens::jfr {

struct DominantMethod {
    std::string_view name; ///< Without the package.
    std::int64_t sampleCount = 0;
    std::int64_t totalCount = 0;

    /// Returns "33 of 38 old-object samples".
    std::string formatBasis(std::string_view sampleName) const;
};

/// An empty `threadName` selects all threads.
std::optional<DominantMethod> findHotMethod(const RecordingSlice& slice, const std::string& threadName = {});

/// What a heap dump tells about leaked objects. Either name may be empty.
struct LeakedObjects {
    std::string_view className;
    std::string_view ownerClassName; ///< The class of the field that retains them.
};

/// Returns the method that allocated the old-object samples that can be part of `objects`.
std::optional<DominantMethod> findOldObjectSource(const Recording& recording, LeakedObjects objects);
/// The same from allocation samples, which include garbage.
std::optional<DominantMethod> findAllocationSource(const RecordingPtr& recording, LeakedObjects objects);

} // namespace gclens::jfr
