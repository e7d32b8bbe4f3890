#include "core/char_search.h"
#include "logparse/envelope/syntax_decoder.h"
#include "logparse/lexer/cursor.h"

#include <algorithm>
#include <functional>

// "@timestamp","message","kubernetes.pod.name"
// "Jan 2, 2027 @ 19:00:00.004","[0.004s][info][gc] Using Parallel","orders-7d9f"
namespace gclens::envelope {
namespace {

struct CsvCell {
    std::string_view text; ///< Without the enclosing quotes.
    bool isQuoted = false;
    bool hasQuotes = false; ///< `text` has doubled quotes.
};

struct CsvRow {
    std::vector<CsvCell> cells;
    std::size_t length = 0; ///< Including the final LF.
    std::size_t lineCount = 0;
};

/// Returns the offset of the quote that closes the cell at the start of `text`, or its size.
std::size_t findClosingQuote(std::string_view text, bool& hasQuotes)
{
    std::size_t offset = findAnyOf<'"'>(text, 1);
    for (; offset + 1 < text.size() && text[offset + 1] == '"'; hasQuotes = true)
        offset = findAnyOf<'"'>(text, offset + 2);
    return offset;
}

/// Parses the first row of `text`. Returns false if the row may continue after `text`.
bool parseCsvRow(std::string_view text, char delimiter, bool isAtEnd, CsvRow& row)
{
    row.cells.clear();
    row.lineCount = 1;
    std::size_t lineEnd = std::min(text.find('\n'), text.size());
    for (std::size_t start = 0;;) {
        Cursor cursor(text.substr(start));
        const auto skipSpaces = [&] { cursor.takeWhile([](char c) { return c == ' '; }); };
        skipSpaces();
        const std::string_view rest = cursor.getRemainingText();
        bool isQuoted = rest.starts_with('"');
        bool hasQuotes = false;
        std::string_view content;
        if (isQuoted) {
            const std::size_t quoteOffset = findClosingQuote(rest, hasQuotes);
            content = rest.substr(0, quoteOffset).substr(1);
            cursor.advancePosition(std::min(content.size() + 2, rest.size()));
            skipSpaces();
            // Unquoted text may start with a quote, as a thread name does.
            isQuoted = cursor.isAtEnd() || cursor.peekChar() == delimiter || cursor.peekChar() == '\n';
        }
        std::size_t end = text.size() - cursor.getRemainingSize();
        if (!isQuoted) {
            end = std::min(text.substr(0, lineEnd).find(delimiter, start), lineEnd);
            content = text.substr(start, end - start);
        }
        for (; lineEnd < end; ++row.lineCount)
            lineEnd = std::min(text.find('\n', lineEnd + 1), text.size());
        if (row.cells.size() < FieldList::maxFieldCount)
            row.cells.push_back({content, isQuoted, isQuoted && hasQuotes});
        if (end == lineEnd) {
            row.length = std::min(end + 1, text.size());
            return end < text.size() || isAtEnd;
        }
        start = end + 1;
    }
}

class CsvDecoder final : public SyntaxDecoder {
public:
    CsvDecoder(char delimiter, const std::vector<std::string>& columnNames)
        : m_delimiter(delimiter)
    {
        for (const std::string& name : columnNames)
            m_fields.emplace_back().setKey({}, name);
    }

    std::size_t decodeText(std::string_view text, bool isAtEnd) override
    {
        std::string_view rest = text;
        for (; !rest.empty() && parseCsvRow(rest, m_delimiter, isAtEnd, m_row);
             rest.remove_prefix(m_row.length)) {
            // A row with too many cells has unquoted delimiters, so its columns are unknown.
            if (m_row.cells.size() > m_fields.size()
                || (m_row.cells.size() == 1 && !m_row.cells.front().isQuoted))
                writer.writeLine(rest.substr(0, m_row.length), lineNumber);
            else if (trimSpaces(m_row.cells.front().text) != m_fields.front().key
                     || m_fields.front().key.empty())
                writeRow();
            lineNumber += m_row.lineCount;
        }
        return text.size() - rest.size();
    }

private:
    void writeRow()
    {
        for (std::size_t index = 0; index < m_row.cells.size(); ++index) {
            auto [text, isQuoted, hasQuotes] = m_row.cells[index];
            Field& field = m_fields[index];
            field.lineNumber = lineNumber;
            if (field.value.capacity() > FieldList::maxRetainedValueBytes)
                std::string().swap(field.value);
            field.value.clear();
            for (std::size_t offset = hasQuotes ? text.find('"') : std::string_view::npos;
                 offset != std::string_view::npos; offset = text.find('"')) {
                field.value += text.substr(0, offset + 1);
                text.remove_prefix(std::min(offset + 2, text.size()));
            }
            field.value += field.role == FieldRole::Unknown || field.role == FieldRole::Message
                ? text
                : trimSpaces(text);
        }
        writer.writeRecord(std::span(m_fields).first(m_row.cells.size()));
    }

    char m_delimiter;
    std::vector<Field> m_fields;
    CsvRow m_row;
};

bool hasJvmSyntax(const CsvCell& cell)
{
    return containsJvmSyntax(cell.text);
}

/// Whether the delimiter has split "30K->11K(95K), 0.0100000 secs]".
bool hasSplitRecord(const CsvRow& row)
{
    return std::ranges::any_of(row.cells, [](const CsvCell& cell) {
        return !cell.isQuoted && cell.text.starts_with(' ') && isDigit(Cursor(cell.text).peekChar(1))
            && cell.text.contains(" secs]") && !cell.text.contains("[GC") && !cell.text.contains("[Full");
    });
}

/// JSON and sentences that end in a file name such as "app.log" are not column names.
bool hasColumn(const CsvRow& row, FieldRole role)
{
    return std::ranges::any_of(row.cells, [role](const CsvCell& cell) {
        const std::string_view name = trimSpaces(cell.text);
        return classifyKey({}, name) == role && !name.contains('"') && !name.contains('/')
            && !(name.contains(' ') && name.contains('.'));
    });
}

/// Returns the column names, or nothing if `rows` are not a table. GC logs contain commas themselves, so this
/// requires a header with a known column, or GC output in quotes.
std::vector<std::string> findColumnNames(std::span<const CsvRow> rows, char delimiter)
{
    constexpr std::size_t maxTitleRowCount = 10;
    std::vector<std::string> names;
    if (std::ranges::any_of(rows, hasSplitRecord))
        return names;
    for (std::size_t index = 0; index < std::min(rows.size(), maxTitleRowCount); ++index) {
        const CsvRow& header = rows[index];
        if (std::ranges::any_of(header.cells, hasJvmSyntax))
            break;
        if (header.cells.size() < 2
            || !(hasColumn(header, FieldRole::Message) || hasColumn(header, FieldRole::Time)))
            continue;
        const std::span<const CsvRow> dataRows = rows.subspan(index + 1);
        const auto matchCount = std::ranges::count_if(
            dataRows, [&](const CsvRow& row) { return row.cells.size() == header.cells.size(); });
        const bool hasOtherColumn
            = std::ranges::count_if(header.cells,
                                    [](const CsvCell& cell) {
                                        return classifyKey({}, cell.text) != FieldRole::Unknown
                                            || !trimSpaces(cell.text).contains(' ');
                                    })
            > 1;
        if (hasOtherColumn && 2 * matchCount >= std::ssize(dataRows)) {
            for (const CsvCell& cell : header.cells)
                names.emplace_back(trimSpaces(cell.text));
            return names;
        }
    }
    // The JVM prints no tab within a line, so tabs on both sides delimit its text as quotes do.
    const auto isDelimited = [delimiter](const CsvRow& row, const CsvCell& cell) {
        return cell.isQuoted
            || (delimiter == '\t' && &cell != &row.cells.front() && &cell != &row.cells.back());
    };
    if (std::ranges::none_of(rows, [&](const CsvRow& row) {
            return std::ranges::any_of(row.cells, std::bind_front(isDelimited, std::cref(row)));
        }))
        return names;
    std::size_t gcRowCount = 0;
    std::size_t quotedRowCount = 0;
    std::size_t columnCount = 0;
    for (const CsvRow& row : rows) {
        const auto cell = std::ranges::find_if(row.cells, hasJvmSyntax);
        if (cell == row.cells.end())
            continue;
        ++gcRowCount;
        if (isDelimited(row, *cell)) {
            ++quotedRowCount;
            columnCount = std::max(columnCount, row.cells.size());
        }
    }
    // A writer that quotes only where necessary quotes a part of the rows.
    for (std::size_t index = 0; index < columnCount && 10 * quotedRowCount >= gcRowCount; ++index)
        names.push_back("column " + std::to_string(index));
    return names;
}

} // namespace

DecoderPtr detectCsv(const Sample& sample)
{
    constexpr std::size_t maxSampleRowCount = 100;
    char bestDelimiter = 0;
    std::vector<std::string> bestNames;
    for (const char delimiter : {',', ';', '\t', '|'}) {
        if (!sample.text.contains(delimiter) && delimiter != ',')
            continue;
        std::vector<CsvRow> rows;
        CsvRow row;
        for (std::string_view rest = sample.text; !rest.empty() && rows.size() < maxSampleRowCount;
             rest.remove_prefix(row.length)) {
            parseCsvRow(rest, delimiter, true, row);
            if (row.length > 1)
                rows.push_back(row);
        }
        if (std::vector<std::string> names = findColumnNames(rows, delimiter);
            names.size() > bestNames.size()) {
            bestNames = std::move(names);
            bestDelimiter = delimiter;
        }
    }
    return bestNames.empty() ? nullptr : std::make_unique<CsvDecoder>(bestDelimiter, bestNames);
}

} // namespace gclens::envelope
