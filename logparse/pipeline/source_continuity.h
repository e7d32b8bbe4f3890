#pragma once

#include "logparse/model/event.h"

namespace gclens {

/// The relation of a source to the preceding source.
struct SourceContinuity {
    bool isSameJvm = false;
    bool followsGap = false;
    std::size_t duplicateEventCount = 0; ///< Leading fingerprinted events that were already parsed.
    /// Whether `duplicateEventCount` includes cycles. Set only if the overlap has no pauses, because two
    /// copies of a log can list a cycle at different positions.
    bool includesCycles = false;
};

/// Whether events of `kind` are used to align two copies of a log. Every logging configuration prints them.
constexpr bool isFingerprintKind(EventKind kind)
{
    return isPause(kind) || kind == EventKind::Cycle || kind == EventKind::Sample;
}

} // namespace gclens
