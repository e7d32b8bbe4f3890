#pragma once

#include <span>
#include <string>
#include <vector>

namespace gclens::jstat {

/// Parses the cells of consecutive rows. Few cells differ from the previous row, so it parses only those if
/// the columns are aligned.
class RowParser {
public:
    /// Finds a sequence of numbers in `line` with at least one per column, and keeps its last numbers.
    /// Preceding numbers belong to a line prefix.
    bool parseRow(std::string_view line, std::size_t columnCount);

    /// A "-" is NaN.
    std::span<const double> getCells() const { return m_cells; }
    /// Returns what follows the last cell, from its first word on.
    std::string_view getTrailingText() const { return std::string_view(m_line).substr(m_trailingOffset); }

private:
    bool parseChangedCells(std::string_view line);
    bool parseAllCells(std::string_view line, std::size_t columnCount);

    std::string m_line; ///< The last line that was a row, or empty.
    std::vector<double> m_cells;
    std::vector<std::size_t> m_cellEnds;
    std::size_t m_trailingOffset = 0;
};

} // namespace gclens::jstat
