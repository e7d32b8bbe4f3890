#pragma once

#include "app/window/heap/tree_model.h"

#include <set>

namespace gclens {

/// Each row with its depth in the tree.
using ListedRows = std::vector<std::pair<TreeRowPtr, int>>;

/// Returns the displayed text, for the clipboard.
std::string formatTabSeparatedRows(const ListedRows& rows);
/// Returns all rows of `source`, and those below each row whose path key is in `expandedPathKeys`, up to the
/// row limit of a spreadsheet. Numbers are exact. If any row is expanded, the last column is the depth.
std::string formatCsvRows(const std::vector<TreeColumn>& columns, const RowSource& source,
                          const RowRequest& order, const std::set<std::uint64_t>& expandedPathKeys);

} // namespace gclens
