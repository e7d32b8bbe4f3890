#include "logparse/envelope/message_writer.h"

#include "core/char_search.h"
#include "core/io/limits.h"
#include "logparse/envelope/escapes.h"
#include "logparse/lexer/cursor.h"

#include <utility>

namespace gclens::envelope {
namespace {

Duration parseTimeSinceEpoch(std::string_view isoTime)
{
    WallTime time;
    Cursor(isoTime).parseGenericDate(time);
    return time.getTimeSinceEpoch();
}

} // namespace

void MessageWriter::writeMessage(const Message& message)
{
    if (message.isPartial || !m_partialLines.empty())
        joinPartialLine(message);
    else
        renderMessage(message);
}

void MessageWriter::skipToLine(std::uint64_t lineNumber)
{
    if (m_nextLineNumber < lineNumber)
        m_output.append(lineNumber - std::exchange(m_nextLineNumber, lineNumber), '\n');
}

void MessageWriter::flushPartialLines()
{
    for (const auto& [key, line] : m_partialLines)
        renderPartialLine(line);
    m_partialLines.clear();
    m_partialByteCount = 0;
}

void MessageWriter::joinPartialLine(const Message& message)
{
    constexpr std::size_t maxPartialLineCount = 1000;
    const auto entry
        = m_partialLines.try_emplace(std::string(message.streamName).append(message.channel)).first;
    PartialLine& line = entry->second;
    // In an export that is sorted newest first, the next record belongs to an earlier line.
    if (!line.text.empty() && parseTimeSinceEpoch(message.isoTime) < parseTimeSinceEpoch(line.isoTime)) {
        renderPartialLine(line);
        m_partialByteCount -= std::exchange(line.text, {}).size();
    }
    if (line.text.empty()) {
        line.lineNumber = message.lineNumber;
        line.streamName = message.streamName;
    }
    line.text += message.text;
    line.isoTime = message.isoTime;
    m_partialByteCount += message.text.size();
    if (!message.isPartial) {
        renderPartialLine(line);
        m_partialByteCount -= line.text.size();
        m_partialLines.erase(entry);
    } else if (m_partialByteCount > maxLineBytes || m_partialLines.size() > maxPartialLineCount) {
        flushPartialLines();
    }
}

void MessageWriter::renderPartialLine(const PartialLine& line)
{
    renderMessage({line.text, line.lineNumber, line.streamName, line.isoTime});
}

void MessageWriter::renderMessage(const Message& message)
{
    // A longer message is an embedded file, which must not exceed maxLineBytes as a single line.
    constexpr std::size_t maxSingleLineMessageBytes = 16'384;
    std::string_view text = message.text;
    std::string unescapedText;
    while (text.ends_with('\n') || text.ends_with('\r'))
        text.remove_suffix(1);
    if (text.empty())
        return;
    const bool hasSpecialCharacter = findAnyOf<'&', '\\', '\n', '\r'>(text) < text.size();
    if (hasSpecialCharacter && containsEscapedMarkup(text))
        text = unescapedText = unescapeMarkup(text);
    if (std::exchange(m_lastSourceLineNumber, message.lineNumber) == message.lineNumber
        && message.lineNumber == m_sharedLineNumber && !m_output.empty()) {
        m_output.replace(m_output.size() - 1, 1, messageLineSeparator);
        --m_nextLineNumber;
    }
    skipToLine(message.lineNumber);
    const bool isSingleLine = text.size() <= maxSingleLineMessageBytes;
    while (hasSpecialCharacter) {
        Cursor cursor(text);
        const std::string_view line = cursor.takeWhile([](char c) { return c != '\n' && c != '\r'; });
        if (cursor.isAtEnd())
            break;
        cursor.takeWhile([](char c) { return c == '\n' || c == '\r'; });
        appendPrefix(message);
        m_output.append(line).append(isSingleLine ? messageLineSeparator : "\n");
        m_nextLineNumber += isSingleLine ? 0 : 1;
        text = cursor.getRemainingText();
    }
    appendPrefix(message);
    m_output.append(text).push_back('\n');
    ++m_nextLineNumber;
}

void MessageWriter::appendPrefix(const Message& message)
{
    if (!message.linePrefix.empty())
        m_output += message.linePrefix;
    if (!message.streamName.empty())
        m_output.append("[stream ").append(message.streamName).append("] ");
    if (!message.isoTime.empty())
        m_output.append(message.isoTime).push_back(' ');
}

} // namespace gclens::envelope
