#include "logparse/formats/jstat/row_parser.h"

#include "core/char_search.h"
#include "logparse/lexer/cursor.h"

namespace gclens::jstat {
namespace {

std::size_t skipBlanks(std::string_view line, std::size_t offset)
{
    return findFirstMatch(line, offset, [](auto c) { return (c != ' ') & (c != '\t'); });
}

/// Returns the offset after the cell at `offset`, or 0 if that word is none.
[[gnu::always_inline]] inline std::size_t parseCell(std::string_view line, std::size_t offset, double& cell)
{
    Cursor cursor(line.substr(offset));
    Decimal number;
    const bool isNumber = cursor.parseDecimal(number);
    cell = isNumber ? number.toDouble() : unknownValue;
    const bool isCell = (isNumber || cursor.skipLiteral('-'))
        && (cursor.isAtEnd() || cursor.peekChar() == ' ' || cursor.peekChar() == '\t');
    return isCell ? line.size() - cursor.getRemainingSize() : 0;
}

/// Both texts must have the same size, of at least one CharVector. Returns that size if they are equal from
/// `offset` on.
std::size_t findMismatch(std::string_view a, std::string_view b, std::size_t offset)
{
    for (; offset < a.size(); offset += sizeof(CharVector)) {
        const std::size_t chunkOffset = std::min(offset, a.size() - sizeof(CharVector));
        if (const unsigned mismatches
            = toBitMask(loadCharVector(&a[chunkOffset]) != loadCharVector(&b[chunkOffset]))
                >> (offset - chunkOffset);
            mismatches != 0)
            return offset + static_cast<std::size_t>(std::countr_zero(mismatches));
    }
    return a.size();
}

} // namespace

bool RowParser::parseRow(std::string_view line, std::size_t columnCount)
{
    const bool isRow = (line.size() == m_line.size() && line.size() >= sizeof(CharVector)
                        && m_cells.size() == columnCount && parseChangedCells(line))
        || parseAllCells(line, columnCount);
    m_line.assign(isRow ? line : "");
    return isRow;
}

/// Returns false if a change is not within a cell, or moves the end of one.
bool RowParser::parseChangedCells(std::string_view line)
{
    std::size_t index = 0;
    for (std::size_t offset = findMismatch(line, m_line, 0); offset < line.size();
         offset = findMismatch(line, m_line, m_cellEnds[index])) {
        while (index < m_cells.size() && m_cellEnds[index] < offset)
            ++index;
        if (index == m_cells.size() || m_cellEnds[index] == offset
            || parseCell(line, skipBlanks(line, index == 0 ? 0 : m_cellEnds[index - 1]), m_cells[index])
                != m_cellEnds[index])
            return false;
    }
    return true;
}

bool RowParser::parseAllCells(std::string_view line, std::size_t columnCount)
{
    m_cells.clear();
    m_cellEnds.clear();
    std::size_t offset = skipBlanks(line, 0);
    for (; offset < line.size(); offset = skipBlanks(line, offset)) {
        double cell = 0;
        if (const std::size_t end = parseCell(line, offset, cell); end > 0) {
            m_cells.push_back(cell);
            m_cellEnds.push_back(offset = end);
        } else if (m_cells.size() >= columnCount) {
            break;
        } else {
            m_cells.clear();
            m_cellEnds.clear();
            offset = findAnyOf<' ', '\t'>(line, offset);
        }
    }
    if (m_cells.size() < columnCount)
        return false;
    m_trailingOffset = offset;
    m_cells.erase(m_cells.begin(), m_cells.end() - static_cast<std::ptrdiff_t>(columnCount));
    m_cellEnds.erase(m_cellEnds.begin(), m_cellEnds.end() - static_cast<std::ptrdiff_t>(columnCount));
    return true;
}

} // namespace gclens::jstat
