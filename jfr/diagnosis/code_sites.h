#pragma once

#include "jfr/profile/profile.h"

// Names the code behind a finding. Each describe function returns sentences that state how many samples they
// rest on, or an empty string if the recording has none.
namespace gclens::jfr {

/// Returns the innermost frame outside the JDK, or else the top frame. Returns null for a missing stack.
const Frame* findSiteFrame(const Symbols& symbols, StackId stack);
/// Returns that frame as "com.example.Cart.add:42".
std::string formatCodeSite(const Symbols& symbols, StackId stack);

/// Returns what a thread waited for: "file I/O on /data/a.db at com.example.Store.save:12".
std::string describeWait(const Recording& recording, const RecordedEvent& wait);

/// Returns a sentence on the thread that held the monitor of `wait`, and on its longest wait in that time.
std::string describeLockOwner(const Recording& recording, const RecordedEvent& wait);

std::string describeAllocationSites(const RecordingSlice& slice);
std::string describeHumongousSites(const RecordingSlice& slice);
std::string describeSystemGcCallers(const RecordingSlice& slice);

/// Returns the samples of the last dump of `recording`, without the objects of JFR itself.
std::vector<const RecordedEvent*> listOldObjectSamples(const Recording& recording);

/// Sampled objects that were still alive when the recording was written.
struct OldObjectGroup {
    std::string_view className;
    std::string site; ///< Empty without allocation stack traces.
    std::string_view referenceChain; ///< From a GC root. Empty without path-to-gc-roots.
    std::size_t sampleCount = 0;
};

/// Returns the largest group first. Omits the objects of JFR itself.
std::vector<OldObjectGroup> groupOldObjects(const Recording& recording);
std::string describeOldObjects(const Recording& recording);

} // namespace gclens::jfr
