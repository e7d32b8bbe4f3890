#pragma once

#include "core/column.h"

#include <optional>
#include <string>

namespace gclens {

/// Identifies the source of a point to the code that built the series. Plots only pass it back.
using PointId = std::uint32_t;

/// The incoming line ends at `yBefore` and the outgoing line starts at `yAfter`, like heap usage at a GC.
struct Point {
    double x = 0;
    float yBefore = 0;
    float yAfter = 0;
};

struct Extent {
    float minY = std::numeric_limits<float>::infinity();
    float maxY = -std::numeric_limits<float>::infinity();

    bool empty() const { return minY > maxY; }
    void include(Extent other)
    {
        minY = std::min(minY, other.minY);
        maxY = std::max(maxY, other.maxY);
    }
};

/// Points sorted by x, indexed by a min/max tree. The exact extent of any index range takes O(log n) steps,
/// so drawing time is almost independent of the point count and outliers are preserved.
class PointSet {
public:
    /// A tree node that aggregates `fanOut` points, or `fanOut` groups of the level below.
    struct Group {
        double lastX = 0;
        Extent extent;
    };

    void add(Point point, PointId id)
    {
        m_points.append(point);
        m_ids.append(id);
    }
    /// Starts a new polyline: the next point is not connected to the previous one. The points of a polyline
    /// can be added in any order, but must not precede those of an earlier polyline.
    void breakLine();
    /// Sorts and indexes the points added since the last call. Must be called before any query.
    void updateIndex();

    const Column<Point>& getPoints() const { return m_points; }
    PointId getPointId(std::size_t index) const { return m_ids[index]; }
    bool isConnectedToPrevious(std::size_t index) const
    {
        return index > 0 && !std::ranges::binary_search(m_lineBreakIndices, index);
    }

    /// Returns the index of the first point at or after `x`. The result must be at least `startIndex`.
    std::size_t findLowerBound(double x, std::size_t startIndex = 0) const;
    Extent computeExtent(std::size_t first, std::size_t end) const;
    /// Returns the index of the first point from `startIndex` on that reaches `y`, or the point count.
    std::size_t findFirstAtLeast(float y, std::size_t startIndex) const;
    /// Returns the y of the polyline at `x`, or nullopt if no polyline covers `x`.
    std::optional<double> interpolateY(double x) const;

private:
    static constexpr std::size_t fanOut = 16;

    std::size_t sortNewPoints();

    Column<Point> m_points;
    Column<PointId> m_ids;
    std::size_t m_indexedPointCount = 0;
    std::vector<std::size_t> m_lineBreakIndices;
    std::vector<Column<Group>> m_levels;
};

/// The logical colour of a series. Theme maps each value to the same RGB colour in every chart.
enum class PaletteColor : std::uint8_t { Blue, Green, Orange, Pink, Sky, Red, Wine, Olive, Grey, Foreground };

enum class MarkerShape : std::uint8_t { Circle, Square, Diamond, TriangleUp, TriangleDown, Cross };

enum class DrawMode : std::uint8_t {
    Line,
    Step, ///< Constant until the next point.
    Dashed, ///< A reference line (a limit or a trend), not a measurement.
    Scatter,
    MarkerLane, ///< Markers in a horizontal lane without a y axis.
    /// A Gantt bar in a horizontal lane, for a panel without a unit. x is the start and y is the duration in
    /// seconds.
    IntervalLane,
    /// A block whose height and width are both the duration y, in seconds. The highest blocks are labelled.
    DurationBar,
    /// An area on top of the preceding StackedArea series of its panel. y is the size of this series alone.
    /// The series of one stack should have points at the same x coordinates.
    StackedArea,
};

struct SeriesStyle {
    PaletteColor paletteColor = PaletteColor::Grey;
    DrawMode drawMode = DrawMode::Line;
    MarkerShape markerShape = MarkerShape::Circle;
};

/// The text in the block of one point of an IntervalLane or DurationBar series.
struct BlockDetail {
    struct Part {
        std::string name;
        double seconds = 0;
        std::vector<Part> parts = {};
    };

    std::string label;
    std::vector<Part> parts = {}; ///< Consecutive, from the start of the block.
};

struct Series {
    std::string id; ///< "panel/series". Unique among all panels, and independent of the data and of `name`.
    std::string name; ///< Shown in the legend.
    SeriesStyle style;
    bool isVisibleByDefault = true;
    PointSet points = {};
    /// A limit, such as a committed size, leaves the y range if it would flatten the other series. Every
    /// Dashed series is one.
    bool isLimit = false;
    std::string lane
        = {}; ///< Series with the same lane name share one labelled lane. Empty: a lane of its own.
    /// Called while painting, for the few blocks that have room for text. If null, the label is `name`.
    std::function<BlockDetail(PointId)> describeBlock = {};
};

} // namespace gclens
