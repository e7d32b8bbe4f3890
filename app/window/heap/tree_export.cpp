#include "app/window/heap/tree_export.h"

#include "app/report/event_export.h"
#include "core/formatting.h"

#include <fmt/core.h>

namespace gclens {
namespace {

std::string getCellText(const TreeRow& row, std::size_t column)
{
    return column == 0 ? row.getLabel() : row.cells[column].text;
}

std::string formatCsvCells(const TreeRow& row, std::size_t columnCount)
{
    std::string text;
    for (std::size_t column = 0; column < columnCount; ++column) {
        if (column > 0)
            text += ',';
        if (column >= row.cells.size())
            continue;
        // A double cannot hold every 64-bit integer of a query, but its text does.
        constexpr double maxExactValue = 0x1p53;
        const TreeCell& cell = row.cells[column];
        if (std::isnan(cell.value))
            text += escapeCsvField(getCellText(row, column));
        else
            text += std::abs(cell.value) < maxExactValue ? fmt::format("{}", cell.value) : cell.text;
    }
    return text;
}

} // namespace

std::string formatTabSeparatedRows(const ListedRows& rows)
{
    std::string text;
    for (const auto& [row, depth] : rows) {
        for (std::size_t column = 0; column < row->cells.size(); ++column) {
            std::string cell = sanitizeText(getCellText(*row, column));
            std::ranges::replace_if(cell, [](char c) { return c == '\t' || c == '\n'; }, ' ');
            text += std::isnan(row->cells[column].value) ? escapeCsvFormula(cell) : cell;
            text += column + 1 < row->cells.size() ? '\t' : '\n';
        }
    }
    return text;
}

std::string formatCsvRows(const std::vector<TreeColumn>& columns, const RowSource& source,
                          const RowRequest& order, const std::set<std::uint64_t>& expandedPathKeys)
{
    constexpr std::size_t maxRowCount = 1'000'000;
    constexpr std::size_t pageSize = 100'000;
    const bool isTree = !expandedPathKeys.empty();
    std::string text;
    for (const TreeColumn& column : columns)
        text += escapeCsvField(column.title.toStdString()) + (&column == &columns.back() ? "" : ",");
    text += isTree ? ",Depth\n" : "\n";
    std::size_t rowCount = 0;
    // Returns false at the row limit.
    const auto appendRows = [&](this const auto& self, const RowSource& getRows, std::uint64_t parentPathKey,
                                int depth) -> bool {
        for (RowRequest request{order.sortColumn, order.isDescending, 0, {}, pageSize};;) {
            const RowPage page = getRows(request);
            for (const TreeRow& row : page.rows) {
                if (rowCount++ == maxRowCount)
                    return false;
                text += formatCsvCells(row, columns.size()) + (isTree ? fmt::format(",{}\n", depth) : "\n");
                const std::uint64_t pathKey = TreeModel::extendPathKey(parentPathKey, row.getKey());
                if (row.getChildren && expandedPathKeys.contains(pathKey)
                    && !self(row.getChildren, pathKey, depth + 1))
                    return false;
            }
            if (page.remainingCount == 0 || page.rows.empty())
                return true;
            request.offset += page.rows.size();
        }
    };
    if (source && !appendRows(source, 0, 0))
        text += fmt::format("Truncated: the limit is {} rows\n", maxRowCount);
    return text;
}

} // namespace gclens
