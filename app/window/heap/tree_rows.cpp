#include "app/window/heap/tree_rows.h"

#include "app/window/shell/background.h"
#include "core/formatting.h"

#include <numeric>

namespace gclens {
namespace {

/// Unknown values come last in both directions.
bool isRowBefore(const TreeRow& left, const TreeRow& right, const RowRequest& request)
{
    static const TreeCell emptyCell;
    const auto column = static_cast<std::size_t>(request.sortColumn);
    const TreeCell& leftCell = column < left.cells.size() ? left.cells[column] : emptyCell;
    const TreeCell& rightCell = column < right.cells.size() ? right.cells[column] : emptyCell;
    if (std::isnan(leftCell.value) != std::isnan(rightCell.value))
        return std::isnan(rightCell.value);
    if (column == 0 && left.prefix != right.prefix)
        return request.isDescending ? left.prefix > right.prefix : left.prefix < right.prefix;
    const std::partial_ordering order
        = std::isnan(leftCell.value) ? leftCell.text <=> rightCell.text : leftCell.value <=> rightCell.value;
    return request.isDescending ? std::is_gt(order) : std::is_lt(order);
}

TreeCell addPlusSign(TreeCell cell)
{
    if (cell.value > 0)
        cell.text.insert(0, "+");
    return cell;
}

} // namespace

TreeCell toCell(Bytes size)
{
    return {formatBytes(size), size.toDouble()};
}

TreeCell toCell(Count count)
{
    return {formatCount(count), count.toDouble()};
}

TreeCell toSizeCell(std::int64_t byteCount)
{
    return toCell(Bytes(byteCount));
}

TreeCell toDeltaCell(Bytes delta)
{
    return addPlusSign(toCell(delta));
}

TreeCell toDeltaCell(Count delta)
{
    return delta < 0 ? TreeCell{"-" + formatCount(-delta.getCount()), delta.toDouble()}
                     : addPlusSign(toCell(delta));
}

TreeCell toRatioCell(double ratio)
{
    constexpr double minPrintedRatio = 0.001;
    if (!std::isfinite(ratio))
        return {};
    return {ratio > 0 && ratio < minPrintedRatio ? "< 0.1 %" : formatPercent(std::round(ratio * 1000) / 1000),
            ratio};
}

std::size_t RowRequest::getEndOffset(std::size_t totalCount) const
{
    constexpr std::size_t minPageSize = 100;
    constexpr std::size_t maxPageSize = 10'000;
    return std::min(totalCount,
                    offset + (pageSize > 0 ? pageSize : std::clamp(4 * offset, minPageSize, maxPageSize)));
}

std::string TreeRow::getLabel() const
{
    std::string label;
    for (const std::string* part : {&prefix, &cells.front().text, &detail})
        label += (label.empty() || part->empty() ? "" : "  ") + *part;
    return label;
}

void sortRows(std::vector<TreeRow>& rows, const RowRequest& request)
{
    if (request.sortColumn < 0)
        return;
    std::vector<std::size_t> order(rows.size()); // A row is too large to move repeatedly.
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, [&](std::size_t left, std::size_t right) {
        return isRowBefore(rows[left], rows[right], request);
    });
    std::vector<TreeRow> sortedRows;
    sortedRows.reserve(rows.size());
    for (const std::size_t index : order)
        sortedRows.push_back(std::move(rows[index]));
    rows = std::move(sortedRows);
}

RowSource makeRowSource(std::function<std::vector<TreeRow>()> buildRows)
{
    return [buildRows = std::move(buildRows)](const RowRequest& request) {
        RowPage page{buildRows()};
        sortRows(page.rows, request);
        return page;
    };
}

RowSource makeRowSource(std::vector<TreeRow> rows)
{
    // Shared, as the GUI thread copies the source.
    return makeRowSource([sharedRows = makeSharedWithAsyncDelete<std::vector<TreeRow>>(std::move(rows))] {
        return *sharedRows;
    });
}

} // namespace gclens
