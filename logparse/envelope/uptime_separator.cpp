#include "core/char_search.h"
#include "core/io/limits.h"
#include "logparse/envelope/syntax_decoder.h"
#include "logparse/lexer/cursor.h"

#include <optional>

// If an application prints "Processed 42" without a line terminator, JDK 8 continues that line. Only the
// neighbouring records show that this uptime is 12.345:
// Processed 4212.345: [GC (Allocation Failure)  22662K->9694K(95872K), 0.0107148 secs]
namespace gclens::envelope {
namespace {

/// The digits before the first record of a line, including any that are not part of the uptime.
struct UptimeText {
    std::size_t offset = 0;
    std::string_view text;
    bool followsText = false;

    Duration parseSuffix(std::size_t skipCount) const
    {
        Duration uptime;
        Cursor(text.substr(skipCount)).parseSeconds(uptime);
        return uptime;
    }
};

std::optional<UptimeText> findUptimeText(std::string_view line)
{
    constexpr std::size_t fractionBytes = 4;
    constexpr std::size_t maxDigitCount = 30;
    std::size_t end = findAnyOf<':'>(line);
    while (end < line.size() && !line.substr(end).starts_with(": [GC")
           && !line.substr(end).starts_with(": [Full GC"))
        end = findAnyOf<':'>(line, end + 1);
    if (end == line.size() || end <= fractionBytes
        || (line[end - fractionBytes] != '.' && line[end - fractionBytes] != ','))
        return std::nullopt;
    const std::size_t pointOffset = end - fractionBytes;
    const std::size_t offset = line.find_last_not_of("0123456789", pointOffset - 1) + 1;
    // A date separates the uptime from the application's text.
    const bool followsDate = offset > 7 && line.substr(0, offset).ends_with(": ")
        && (line[offset - 7] == '+' || line[offset - 7] == '-');
    if (offset == pointOffset || pointOffset - offset > maxDigitCount || followsDate)
        return std::nullopt;
    return UptimeText{offset, line.substr(offset, end - offset),
                      offset > 0 && !line.substr(0, offset).contains(": [")};
}

/// Inserts a space before the uptime. An ambiguous line is buffered until the next record.
class UptimeSeparator final : public LineDecoder {
public:
    std::size_t decodeText(std::string_view text, bool isAtEnd) override
    {
        const std::size_t consumedBytes = LineDecoder::decodeText(text, isAtEnd);
        if (isAtEnd)
            flushLines(std::nullopt);
        return consumedBytes;
    }

private:
    void decodeLine(std::string_view line) override
    {
        const std::optional<UptimeText> uptime = findUptimeText(line);
        if (uptime || m_bufferedByteCount > maxLineBytes)
            flushLines(uptime);
        if (!m_bufferedLines.empty()
            || (uptime && uptime->followsText && findForeignDigitCount(*uptime, {}) > 0)) {
            m_bufferedLines.emplace_back(line, lineNumber);
            m_bufferedByteCount += line.size() + sizeof(std::string);
            return;
        }
        if (uptime)
            m_lastUptime = uptime->parseSuffix(0);
        writer.writeLine(line, lineNumber);
    }

    /// Returns the number of leading digits whose removal gives the earliest uptime after the previous
    /// record. For the first record, it gives the latest uptime up to `nextUptime`.
    std::size_t findForeignDigitCount(const UptimeText& uptime, Duration nextUptime) const
    {
        std::size_t result = 0;
        for (std::size_t count = 1; isDigit(uptime.text[count]); ++count) {
            const Duration candidate = uptime.parseSuffix(count);
            const bool hasLeadingZero = uptime.text[count] == '0' && isDigit(uptime.text[count + 1]);
            if (!hasLeadingZero && !(candidate < m_lastUptime) && !(candidate > nextUptime)
                && (m_lastUptime.hasValue() || result == 0))
                result = count;
        }
        return result;
    }

    void flushLines(const std::optional<UptimeText>& next)
    {
        if (m_bufferedLines.empty())
            return;
        std::string& line = m_bufferedLines.front().first;
        const UptimeText uptime = *findUptimeText(line);
        const Duration nextUptime = next ? next->parseSuffix(0) : Duration();
        const bool violatesOrder = uptime.parseSuffix(0) > nextUptime;
        // The next record cannot confirm an uptime if it may have foreign digits itself.
        const bool isUnconfirmed = m_lastUptime.hasValue() && (!next || next->followsText);
        const std::size_t digitCount
            = violatesOrder || isUnconfirmed ? findForeignDigitCount(uptime, nextUptime) : 0;
        m_lastUptime = uptime.parseSuffix(digitCount);
        if (digitCount > 0)
            line.insert(uptime.offset + digitCount, " ");
        for (const auto& [text, number] : m_bufferedLines)
            writer.writeLine(text, number);
        m_bufferedLines.clear();
        m_bufferedByteCount = 0;
    }

    std::vector<std::pair<std::string, std::uint64_t>> m_bufferedLines; // With their line numbers.
    std::size_t m_bufferedByteCount = 0;
    Duration m_lastUptime;
};

} // namespace

DecoderPtr detectSharedLines(const Sample& sample)
{
    // If every record follows text, that text is a line prefix.
    bool hasRecordAfterText = false;
    bool hasRecordAtLineStart = false;
    for (const std::string_view line : sample.lines) {
        if (const std::optional<UptimeText> uptime = findUptimeText(line))
            (uptime->followsText ? hasRecordAfterText : hasRecordAtLineStart) = true;
    }
    return hasRecordAfterText && hasRecordAtLineStart ? std::make_unique<UptimeSeparator>() : nullptr;
}

} // namespace gclens::envelope
