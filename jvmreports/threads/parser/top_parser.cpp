#include "jvmreports/threads/parser/top_parser.h"

#include "jvmreports/threads/parser/line_parsers.h"
#include "logparse/lexer/cursor.h"

namespace gclens::threads {

// top - 07:47:10 up 3 days,  2:01,  0 user,  load average: 1.02, 0.61, 0.33
//     PID USER      PR  NI    VIRT    RES    SHR S  %CPU  %MEM     TIME+ COMMAND
void TopParser::consumeOtherLine(std::string_view line, std::uint32_t lineNumber)
{
    Cursor clock(findTextAfter(line, "top - "));
    if (std::int64_t hours = 0, minutes = 0, seconds = 0; clock.parseInteger(hours) && clock.skipLiteral(':')
        && clock.parseInteger(minutes) && clock.skipLiteral(':') && clock.parseInteger(seconds)
        && std::max({hours, minutes, seconds}) <= 60)
        m_timeOfDay = std::chrono::seconds((hours * 60 + minutes) * 60 + seconds);
    // Without TIME+, it is ps or BusyBox, whose %CPU is a lifetime average or a part of all cores.
    if (!line.contains("%CPU") || !line.contains("TIME+") || !line.contains("PID "))
        return;
    m_commandColumn = std::string_view::npos;
    std::size_t column = 0;
    for (Cursor cursor(line); !cursor.matchEndOfLine(); ++column) {
        if (const std::string_view word = cursor.readWord(); word == "PID")
            m_idColumn = column;
        else if (word == "%CPU")
            m_cpuColumn = column;
        else if (word == "COMMAND")
            m_commandColumn = column;
    }
    if (m_samples.size() == maxSampleCount)
        m_samples.erase(m_samples.begin());
    m_samples.push_back({{}, lineNumber, std::exchange(m_timeOfDay, {})});
    m_isInTable = true;
}

//   19459 app       20   0 2261440  45120  27904 R  99.9   0.6   0:01.52 order-worker-1
bool TopParser::parseRow(std::string_view line)
{
    TopSample::Row row;
    int valueCount = 0;
    Cursor cursor(line);
    if (cursor.matchEndOfLine())
        return false; // A paste can have an empty line after each row.
    for (std::size_t column = 0; !cursor.matchEndOfLine(); ++column) {
        if (column == m_commandColumn)
            row.command = trimSpaces(cursor.getRemainingText());
        Cursor word(cursor.readWord());
        Decimal percent;
        if (column == m_idColumn && word.parseInteger(row.nativeId) && word.isAtEnd()) {
            ++valueCount;
        } else if (column == m_cpuColumn && word.parseDecimal(percent) && word.isAtEnd()) {
            row.cpuPercent = percent.toDouble();
            valueCount += cursor.isAtEnd() ? 0 : 1; // At the end of the line, the number may be truncated.
        }
    }
    m_isInTable = valueCount == 2;
    if (m_isInTable && m_samples.back().rows.size() < maxRowCount)
        m_samples.back().rows.push_back(std::move(row));
    return m_isInTable;
}

std::vector<TopSample> TopParser::takeSamples(const std::string& sourceName)
{
    std::erase_if(m_samples, [](const TopSample& sample) { return sample.rows.empty(); });
    for (TopSample& sample : m_samples)
        sample.sourceName = sourceName;
    return std::move(m_samples);
}

} // namespace gclens::threads
