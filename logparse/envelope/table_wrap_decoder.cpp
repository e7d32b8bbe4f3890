#include "logparse/envelope/syntax_decoder.h"
#include "logparse/lexer/cursor.h"

#include <algorithm>
#include <optional>
#include <ranges>

// The rows of jstat are wider than a terminal, and their parts all look alike. The column count shows where a
// row ends:
//  S0C    S1C    S0U    S1U      EC       EU        OC         OU       MC     MU
//     CCSC   CCSU   YGC     YGCT    FGC    FGCT     GCT
namespace gclens::envelope {
namespace {

std::size_t countWords(std::string_view line)
{
    std::size_t wordCount = 0;
    for (Cursor cursor(line); !cursor.matchEndOfLine(); cursor.readWord())
        ++wordCount;
    return wordCount;
}

bool isHeaderPart(std::string_view line)
{
    constexpr std::string_view timeColumn = "Timestamp";
    const std::string_view names = line.substr(line.starts_with(timeColumn) ? timeColumn.size() : 0);
    const auto isUpperCase = [](char c) { return c >= 'A' && c <= 'Z'; };
    return std::ranges::all_of(names,
                               [&](char c) { return isUpperCase(c) || c == '0' || c == '1' || c == ' '; })
        && std::ranges::any_of(names, isUpperCase);
}

/// Returns the text before the column names of `line`, such as "> " in a reply, or nullopt if it has none.
std::optional<std::string_view> findHeaderPrefix(std::string_view line)
{
    constexpr std::size_t maxPrefixBytes = 200;
    constexpr std::size_t minColumnCount = 3;
    for (std::size_t offset = 0; offset < std::min(line.size(), maxPrefixBytes); ++offset) {
        if ((offset == 0 || line[offset - 1] == ' ') && isHeaderPart(line.substr(offset))
            && (offset == 0 || countWords(line.substr(offset)) >= minColumnCount))
            return line.substr(0, offset);
    }
    return std::nullopt;
}

struct TableWrapping {
    std::size_t width = 0; ///< Including the prefix.
    std::string prefix; ///< Every part of a row has it if it was added after wrapping, else only the first.

    /// The digits of a prefix may vary, as in a time.
    std::string_view removePrefix(std::string_view line) const
    {
        const auto isEquivalent = [](char a, char b) { return a == b || (isDigit(a) && isDigit(b)); };
        return std::ranges::starts_with(line, prefix, isEquivalent) ? line.substr(prefix.size()) : line;
    }
    /// A line that fills `width` was broken at that column, possibly within a word.
    void appendPart(std::string& row, std::string_view line) const
    {
        row.append(removePrefix(line)).append(line.size() == width ? "" : " ");
    }
};

class TableWrapDecoder final : public LineDecoder {
public:
    TableWrapDecoder(TableWrapping wrapping, std::size_t columnCount, std::string_view headerStart)
        : m_wrapping(std::move(wrapping))
        , m_columnCount(columnCount)
        , m_headerStart(headerStart)
    {
    }

    std::size_t decodeText(std::string_view text, bool isAtEnd) override
    {
        const std::size_t consumedBytes = LineDecoder::decodeText(text, isAtEnd);
        if (isAtEnd)
            flushRow();
        return consumedBytes;
    }

private:
    void decodeLine(std::string_view line) override
    {
        const std::string_view part = m_wrapping.removePrefix(line);
        // A row that has all its columns and fills the width continues only with the rest of a word or a
        // cause.
        const bool startsNextRow = countWords(m_row) >= m_columnCount && countWords(part) > 1
            && std::ranges::none_of(part, isLetter);
        if (part == m_headerStart || startsNextRow)
            flushRow();
        if (m_row.empty()) {
            m_firstLineNumber = lineNumber;
            m_rowPrefix = line.substr(0, line.size() - part.size());
        }
        m_wrapping.appendPart(m_row, line);
        // Only a header or a number starts a row. Other text, such as a shell prompt, stays on its own.
        const char first = Cursor(trimSpaces(m_row)).peekChar();
        const bool isRow = isDigit(first) || first == '-' || m_row.starts_with(m_headerStart);
        const std::size_t wordCount = countWords(m_row);
        if (!isRow || wordCount > 2 * m_columnCount || m_row.size() > maxRowBytes
            || (wordCount >= m_columnCount && line.size() != m_wrapping.width))
            flushRow();
    }

    void flushRow()
    {
        if (!m_row.empty())
            writer.writeLine(m_rowPrefix + m_row, m_firstLineNumber);
        m_row.clear();
    }

    static constexpr std::size_t maxRowBytes = 4096;

    TableWrapping m_wrapping;
    std::size_t m_columnCount;
    std::string m_headerStart;
    std::string m_rowPrefix;
    std::string m_row;
    std::uint64_t m_firstLineNumber = 0;
};

} // namespace

DecoderPtr detectTableWrapping(const Sample& sample)
{
    constexpr std::size_t maxLeadingLineCount = 20;
    const auto lines = sample.lines.first(std::min(sample.lines.size(), 2 * maxLeadingLineCount));
    const std::span tableLines(
        std::ranges::find_if(lines, [](std::string_view line) { return findHeaderPrefix(line).has_value(); }),
        lines.end());
    if (tableLines.empty())
        return nullptr;
    TableWrapping wrapping{std::ranges::max(tableLines, {}, &std::string_view::size).size(),
                           std::string(findHeaderPrefix(tableLines.front()).value_or(""))};
    const auto parts = tableLines
        | std::views::transform([&](std::string_view line) { return wrapping.removePrefix(line); })
        | std::ranges::to<std::vector>();
    std::string header;
    std::size_t headerPartCount = 0;
    // A repetition is the header of another stream.
    do {
        wrapping.appendPart(header, tableLines[headerPartCount++]);
    } while (headerPartCount < parts.size() && isHeaderPart(parts[headerPartCount])
             && !parts[headerPartCount].starts_with(parts.front()));
    const auto isBrokenRow = [&](const auto& pair) {
        const auto& [part, nextPart] = pair;
        return 2 * countWords(part) > countWords(header) && countWords(nextPart) > 0
            && 2 * countWords(nextPart) < countWords(header) && std::ranges::none_of(nextPart, isLetter);
    };
    const bool isWrapped
        = headerPartCount > 1 || std::ranges::count_if(parts | std::views::pairwise, isBrokenRow) > 1;
    if (!isWrapped || !containsJvmSyntax(header))
        return nullptr;
    const std::string_view headerStart = parts.front();
    return std::make_unique<TableWrapDecoder>(std::move(wrapping), countWords(header), headerStart);
}

} // namespace gclens::envelope
