#pragma once

#include "charts/data/series.h"
#include "core/range.h"

namespace gclens {

/// The points in one pixel column of a plot, as the index range [first, end).
struct PointColumn {
    int index = 0;
    std::size_t first = 0;
    std::size_t end = 0;
    Extent extent;

    std::size_t getPointCount() const { return end - first; }
};

/// Divides `range` into `columnCount` columns of equal width and returns the non-empty ones.
std::vector<PointColumn> binPointsByColumn(const PointSet& pointSet, Interval range, int columnCount);

} // namespace gclens
