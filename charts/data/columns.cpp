#include "charts/data/columns.h"

namespace gclens {

std::vector<PointColumn> binPointsByColumn(const PointSet& pointSet, Interval range, int columnCount)
{
    std::vector<PointColumn> columns;
    const Column<Point>& points = pointSet.getPoints();
    const double columnWidth = range.getLength() / columnCount;
    for (std::size_t first = pointSet.findLowerBound(range.from);
         first < points.size() && points[first].x < range.to;) {
        const int index
            = std::min(static_cast<int>((points[first].x - range.from) / columnWidth), columnCount - 1);
        // Start at `first + 1`, so that the loop advances even if the column boundary is rounded down.
        const std::size_t end
            = pointSet.findLowerBound(std::min(range.from + (index + 1) * columnWidth, range.to), first + 1);
        columns.push_back({index, first, end, pointSet.computeExtent(first, end)});
        first = end;
    }
    return columns;
}

} // namespace gclens
