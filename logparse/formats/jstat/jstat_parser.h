#pragma once

#include "logparse/formats/format_parser.h"
#include "logparse/formats/jstat/counter_table.h"
#include "logparse/formats/jstat/jstat_lexer.h"
#include "logparse/formats/jstat/jstat_tokens.h"
#include "logparse/formats/jstat/row_parser.h"

#include <map>

namespace gclens::jstat {

/// Parses data rows using the header of their stream. Rows may be interleaved with GC log lines, so tables
/// are buffered until finishInput(), which makes a separate run of each.
class JstatParser : public FormatParser {
public:
    using Tokens = TypeList<Header, DataRow>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getJstatRules()}); }

    void consumeToken(LogBuilder& builder, const Header& header);
    void consumeToken(LogBuilder& builder, const DataRow& dataRow);
    EventIndex prepareSnapshot(const LogBuilder& builder, Duration sampleInterval);
    void finishInput(LogBuilder& builder, Duration sampleInterval);

private:
    struct Table {
        CounterTable counters;
        std::vector<std::size_t> monotonicColumnIndexes;
        Column<SourceLocation> positions;
        Column<StringId> causes;
        std::string streamName;
        bool needsOrdering = false;
        bool isDuplicate = false;

        static Table createEmpty(const std::vector<std::string>& columnNames, const std::string& streamName);
    };

    /// The lines of one process, and its latest header.
    struct Stream {
        std::string name;
        std::vector<std::string> columnNames; ///< The numeric columns.
        bool hasCause = false;
        bool hasTrailingText = false;
        std::optional<std::size_t> tableIndex;
    };

    /// The events of the first rows of the only table, from which the next snapshot continues.
    struct ConvertedRows {
        LogBuilder builder;
        std::size_t rowCount = 0;
        Duration interval;
    };

    using EarlyRow = std::pair<std::string, SourceLocation>;

    void selectSource(const LogBuilder& builder);

    bool hasCounterDecreased(const Table& table) const;
    void addRow(LogBuilder& builder, Stream& stream, std::string_view line);
    void orderTables(const LogBuilder& builder);
    bool isAppendOnly(const LogBuilder& builder) const;
    void addEvents(LogBuilder& builder, const Table& table, Duration interval) const;
    void addRun(LogBuilder& builder, const Table& table, Duration interval, bool hasSeveralStreams) const;

    std::uint32_t m_sourceIndex = 0;
    std::map<std::string, Stream> m_streams; // By name.
    std::map<std::string, std::vector<EarlyRow>>
        m_earlyRows; // By stream name: the rows above its first header.
    std::size_t m_earlyRowBytes = 0;
    bool m_hasDroppedEarlyRows = false;
    RowParser m_rowParser;
    std::vector<Table> m_tables;
    std::uint64_t m_parsedLineCount = 0; // Headers and rows.
    std::shared_ptr<const ConvertedRows> m_convertedRows;
};

} // namespace gclens::jstat
