#include "charts/data/series.h"

namespace gclens {
namespace {

using Group = PointSet::Group;

Group toGroup(const Point& point)
{
    return {point.x, {std::min(point.yBefore, point.yAfter), std::max(point.yBefore, point.yAfter)}};
}

Group toGroup(const Group& group)
{
    return group;
}

template <typename Item>
void includeItemRange(Extent& extent, const Column<Item>& items, std::size_t first, std::size_t end)
{
    for (std::size_t index = first; index < end; ++index)
        extent.include(toGroup(items[index]).extent);
}

/// Recomputes the groups of `level` that cover `items` from `firstChangedIndex` onwards.
template <typename Item>
void updateLevel(Column<Group>& level, const Column<Item>& items, std::size_t firstChangedIndex,
                 std::size_t fanOut)
{
    level.truncate(std::min(level.size(), firstChangedIndex / fanOut));
    for (std::size_t index = level.size(); index < items.size() / fanOut; ++index) {
        Extent extent;
        includeItemRange(extent, items, index * fanOut, (index + 1) * fanOut);
        level.append({toGroup(items[(index + 1) * fanOut - 1]).lastX, extent});
    }
}

} // namespace

void PointSet::breakLine()
{
    if (!m_points.empty() && (m_lineBreakIndices.empty() || m_lineBreakIndices.back() != m_points.size()))
        m_lineBreakIndices.push_back(m_points.size());
}

// Polylines never overlap on the x axis, so sorting does not invalidate `m_lineBreakIndices`.
std::size_t PointSet::sortNewPoints()
{
    const std::size_t first = findFirstUnsortedIndex(m_points, m_indexedPointCount, &Point::x);
    std::vector<std::pair<Point, PointId>> unsortedPoints;
    for (std::size_t index = first; index < m_points.size(); ++index)
        unsortedPoints.emplace_back(m_points[index], m_ids[index]);
    std::ranges::stable_sort(unsortedPoints, {},
                             [](const std::pair<Point, PointId>& item) { return item.first.x; });
    m_points.truncate(first);
    m_ids.truncate(first);
    for (const auto& [point, id] : unsortedPoints)
        add(point, id);
    return first;
}

void PointSet::updateIndex()
{
    std::size_t firstChangedIndex = std::min(m_indexedPointCount, sortNewPoints());
    m_indexedPointCount = m_points.size();
    if (m_levels.empty())
        m_levels.emplace_back();
    updateLevel(m_levels.front(), m_points, firstChangedIndex, fanOut);
    for (std::size_t level = 1; m_levels[level - 1].size() >= fanOut; ++level) {
        if (level == m_levels.size())
            m_levels.emplace_back();
        firstChangedIndex /= fanOut;
        updateLevel(m_levels[level], m_levels[level - 1], firstChangedIndex, fanOut);
    }
}

std::size_t PointSet::findLowerBound(double x, std::size_t startIndex) const
{
    // Ascend the tree while entire groups precede `x`, then descend into the group that contains it. A
    // binary search over millions of points would cause a cache miss at every step.
    std::size_t level = 0;
    std::size_t index = startIndex;
    while (level < m_levels.size() && index / fanOut < m_levels[level].size()
           && m_levels[level][index / fanOut].lastX < x) {
        index = index / fanOut + 1;
        ++level;
    }
    for (; level > 0; --level) {
        const Column<Group>& groups = m_levels[level - 1];
        while (index < groups.size() && groups[index].lastX < x)
            ++index;
        index *= fanOut;
    }
    while (index < m_points.size() && m_points[index].x < x)
        ++index;
    return index;
}

std::size_t PointSet::findFirstAtLeast(float y, std::size_t startIndex) const
{
    std::size_t index = startIndex;
    while (index < m_points.size() && toGroup(m_points[index]).extent.maxY < y) {
        // Skip the largest group that starts at `index` and is entirely below `y`.
        std::size_t skipCount = 1;
        for (const Column<Group>& level : m_levels) {
            const std::size_t groupSize = skipCount * fanOut;
            if (index % groupSize != 0 || index / groupSize >= level.size()
                || level[index / groupSize].extent.maxY >= y)
                break;
            skipCount = groupSize;
        }
        index += skipCount;
    }
    return index;
}

std::optional<double> PointSet::interpolateY(double x) const
{
    const std::size_t index = findLowerBound(x);
    if (index == m_points.size())
        return std::nullopt;
    const Point& to = m_points[index];
    if (to.x == x)
        return to.yAfter;
    if (!isConnectedToPrevious(index))
        return std::nullopt;
    const Point& from = m_points[index - 1];
    return std::lerp(double{from.yAfter}, double{to.yBefore}, (x - from.x) / (to.x - from.x));
}

Extent PointSet::computeExtent(std::size_t first, std::size_t end) const
{
    Extent result;
    // Includes the partial groups at both ends. Returns true if complete groups remain for the next level.
    const auto includePartialGroups = [&](const auto& items) {
        const std::size_t firstGroup = (first + fanOut - 1) / fanOut;
        const std::size_t endGroup = end / fanOut;
        if (firstGroup >= endGroup) {
            includeItemRange(result, items, first, end);
            return false;
        }
        includeItemRange(result, items, first, firstGroup * fanOut);
        includeItemRange(result, items, endGroup * fanOut, end);
        first = firstGroup;
        end = endGroup;
        return true;
    };
    bool hasCompleteGroups = includePartialGroups(m_points);
    for (std::size_t level = 0; hasCompleteGroups; ++level)
        hasCompleteGroups = includePartialGroups(m_levels[level]);
    return result;
}

} // namespace gclens
