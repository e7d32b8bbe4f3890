#pragma once

#include "charts/data/horizontal_axis.h"
#include "logparse/analysis/log_view.h"

#include <cmath>

namespace gclens {

/// Rounds `length` down to a power of sqrt(2). The result rarely changes while a followed log grows, so
/// cached values that depend on it remain valid.
inline double quantizeWindowLength(double length)
{
    return std::exp2(std::floor(2 * std::log2(length)) / 2);
}

/// Converts the event times of one run to axis coordinates.
struct RunMapping {
    bool usesEventNumbers = false;
    double offset = 0;

    double computeX(EventIndex row, Duration time) const
    {
        return offset + (usesEventNumbers ? row + 1.0 : time.toSeconds());
    }
    bool operator==(const RunMapping&) const = default;
};

/// Indexed by run; nullopt for a run that is not on the axis. Unlike a TimeAxis, it rarely changes while a
/// followed log grows, so it is the parameter through which a fold computes x coordinates.
using AxisMapping = std::vector<std::optional<RunMapping>>;

/// The x axis shared by all timelines, in seconds, with the JVM runs concatenated. If at least half of the
/// events have no timestamp, the coordinates are event numbers instead.
class TimeAxis : public HorizontalAxis {
public:
    struct Segment {
        const Run* run = nullptr;
        double offset = 0; ///< Axis coordinate minus the time within the run, in seconds.
        Interval range;
    };

    explicit TimeAxis(const LogView& view);

    bool usesEventNumbers() const { return m_usesEventNumbers; }
    bool hasDates() const;
    /// Returns null if `run` is not on the axis, such as a run without timestamps on an axis in seconds.
    const Segment* findSegment(const Run& run) const;
    const std::vector<Segment>& getSegments() const { return m_segments; }

    const AxisMapping& getMapping() const { return m_mapping; }

    /// Returns the displayed date at coordinate `x`, in the time base of `segment`.
    WallTime computeDate(const Segment& segment, double x) const;
    /// The inverse of computeDate(). A local time that occurs twice gives its first occurrence.
    double computeX(const Segment& segment, WallTime date) const;

    /// Returns the coordinate of the start of event `row`, or nullopt if its run is not on the axis.
    std::optional<double> computeX(EventIndex row) const;

    std::vector<Slice> computeSlices(Interval range) const;

    Interval getFullRange() const override { return m_fullRange; }
    /// The labels are uptimes, times of day or event numbers. Each run uses its own time base.
    std::vector<Tick> computeTicks(Interval range, int maxTickCount, bool wallClock) const override;
    std::string formatTitle(Interval range, bool wallClock) const override;
    /// Returns the JVM restarts and the gaps in the log.
    std::vector<Tick> findDiscontinuities(Interval range) const override;
    bool isInSeconds() const override { return !m_usesEventNumbers; }
    /// Returns the date, uptime or event number at coordinate `x`, to the millisecond.
    std::string formatPosition(double x, bool wallClock) const;

private:
    std::size_t getRunIndex(const Segment& segment) const
    {
        return static_cast<std::size_t>(segment.run - m_log->runs.data());
    }
    RunMapping getRunMapping(const Segment& segment) const { return {m_usesEventNumbers, segment.offset}; }

    std::vector<Tick> computeWallClockTicks(const Segment& segment, Interval range, double step) const;

    const GcLog* m_log;
    bool m_usesEventNumbers = false;
    std::vector<Segment> m_segments;
    AxisMapping m_mapping;
    Interval m_fullRange{0, 1};
};

} // namespace gclens
