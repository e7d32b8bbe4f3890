#include "logparse/model/event.h"

namespace gclens {

std::string_view toString(EventKind kind)
{
    switch (kind) {
    case EventKind::Young: return "young";
    case EventKind::Mixed: return "mixed";
    case EventKind::Full: return "full";
    case EventKind::InitialMark: return "initial-mark";
    case EventKind::Remark: return "remark";
    case EventKind::Cleanup: return "cleanup";
    case EventKind::Relocate: return "relocate";
    case EventKind::Degenerated: return "degenerated";
    case EventKind::OtherPause: return "other-pause";
    case EventKind::Concurrent: return "concurrent";
    case EventKind::Cycle: return "cycle";
    case EventKind::Stall: return "stall";
    case EventKind::Safepoint: return "safepoint";
    case EventKind::OutOfMemory: return "out-of-memory";
    case EventKind::StackOverflow: return "stack-overflow";
    case EventKind::Sample: return "sample";
    }
    return {};
}

std::vector<std::string_view> Markers::getNames() const
{
    // OldGenMarked and MissingTimestamp are internal to the analysis and are not exported.
    static constexpr std::pair<Marker, std::string_view> exportedNames[] = {
        {Marker::PromotionFailure, "promotion-failure"},
        {Marker::ConcurrentModeFailure, "concurrent-mode-failure"},
        {Marker::ConcurrentModeInterrupted, "concurrent-mode-interrupted"},
        {Marker::OldGenFull, "old-full"},
        {Marker::AllocationStall, "allocation-stall"},
        {Marker::Pinned, "pinned"},
        {Marker::Aborted, "aborted"},
        {Marker::Explicit, "explicit"},
    };
    std::vector<std::string_view> result;
    for (const auto& [marker, name] : exportedNames) {
        if (contains(marker))
            result.push_back(name);
    }
    return result;
}

} // namespace gclens
