#include "workspace/fleet/fleet_clock.h"

#include "logparse/analysis/wall_clock.h"

#include <ranges>

namespace gclens {
namespace {

WallTime findFirstDate(const FleetMember& jvm)
{
    const LogView& view = jvm.analysis->view;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        if (const WallTime date = computeRunDate(view.getLog(), *segment.run, segment.time.from);
            date.hasValue())
            return date;
    }
    return {};
}

std::vector<double> computeSegmentOffsets(const LogView& view, const FleetClock& clock)
{
    std::vector<double> offsets;
    const Run* previousRun = nullptr;
    double runOffset = 0;
    std::optional<double> previousEnd;
    for (const LogView::ViewSegment& segment : view.getSegments()) {
        if (!view.isIncludedInTotals(*segment.run) || !segment.time.getLength().hasValue()) {
            offsets.push_back(unknownValue);
        } else if (clock.usesDates) {
            // A date without a time zone is taken to be in that of the other logs.
            offsets.push_back(
                segment.run->timeBaseOrigin.toUtcOffset(clock.utcOffsetMinutes).getLocalTime().toSeconds());
        } else {
            if (std::exchange(previousRun, segment.run) != segment.run && previousEnd)
                runOffset = *previousEnd - segment.time.from.toSeconds();
            offsets.push_back(runOffset);
            previousEnd = runOffset + segment.time.to.toSeconds();
        }
    }
    return offsets;
}

} // namespace

FleetClock::FleetClock(const Fleet& fleet)
{
    std::size_t datedJvmCount = 0;
    for (const FleetMember& jvm : fleet.jvms) {
        const WallTime date = findFirstDate(jvm);
        datedJvmCount += date.hasValue() ? 1 : 0;
        utcOffsetMinutes = utcOffsetMinutes ? utcOffsetMinutes : date.getOffsetMinutes();
    }
    usesDates = 2 * datedJvmCount >= fleet.jvms.size();

    constexpr double infinity = std::numeric_limits<double>::infinity();
    Interval range{infinity, -infinity};
    for (const FleetMember& jvm : fleet.jvms) {
        const LogView& view = jvm.analysis->view;
        segmentOffsets.push_back(computeSegmentOffsets(view, *this));
        bool isOnClock = false;
        for (const auto& [segment, offset] : std::views::zip(view.getSegments(), segmentOffsets.back())) {
            if (std::isnan(offset))
                continue;
            isOnClock = true;
            range = {std::min(range.from, offset + segment.time.from.toSeconds()),
                     std::max(range.to, offset + segment.time.to.toSeconds())};
        }
        omittedJvmCount += isOnClock ? 0 : 1;
    }
    if (range.from <= range.to)
        fullRange = {range.from, std::max(range.to, range.from + 0.01)};
}

} // namespace gclens
