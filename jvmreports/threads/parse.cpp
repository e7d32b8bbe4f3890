#include "jvmreports/threads/parse.h"

#include "core/errors.h"
#include "core/io/block_reader.h"
#include "jvmreports/threads/parser/json_parser.h"
#include "jvmreports/threads/parser/text_parser.h"
#include "logparse/envelope/ansi_escapes.h"
#include "logparse/envelope/message_writer.h"
#include "logparse/lexer/cursor.h"

#include <fmt/core.h>

namespace gclens::threads {
namespace {

constexpr std::size_t dumpBlockBytes = std::size_t{128} << 10;

bool isBlankCharacter(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

/// A byte order mark or a shell prompt can precede the document.
bool isJsonDumpHeader(std::string_view header)
{
    Cursor cursor(header);
    cursor.skipPast('{');
    cursor.takeWhile(isBlankCharacter);
    return cursor.startsWith("\"threadDump\"");
}

/// Calls `callback` with each block of complete lines. Returns the read error, or an empty string.
std::string readDumpBlocks(const TextSource& source, const std::stop_token& stop,
                           const std::function<void(TextBlock&)>& callback)
{
    BlockReader reader(source.open(0), 0, dumpBlockBytes, stop);
    for (TextBlock block; reader.read(block);)
        callback(block);
    return reader.getReadError();
}

/// An envelope puts the lines of one message on one line of the source.
void consumeMessageLines(TextParser& parser, std::span<char> line, std::uint32_t lineNumber)
{
    line = stripAnsiEscapes(line);
    std::string_view text(line.data(), line.size());
    for (std::size_t end = 0; (end = text.find(envelope::messageLineSeparator)) != std::string_view::npos;
         text.remove_prefix(end + envelope::messageLineSeparator.size()))
        parser.consumeLine(text.substr(0, end), lineNumber);
    parser.consumeLine(text, lineNumber);
}

/// Log platforms export the newest line first.
void parseLinesBackwards(const TextSource& source, const std::stop_token& stop, TextParser& parser)
{
    std::vector<std::string> lines;
    std::size_t byteCount = 0;
    readDumpBlocks(source, stop, [&](TextBlock& block) {
        byteCount += block.size;
        if (byteCount + lines.size() * sizeof(std::string) > maxReversedBytes)
            throw InputError(fmt::format("{}: the size of lines in reverse order exceeds the limit of {} GB.",
                                         source.name, maxReversedBytes >> 30));
        lines.resize(lines.size() + (block.followsLongLine ? 1 : 0));
        forEachLine(block.getText(),
                    [&](std::span<char> line) { lines.emplace_back(line.data(), line.size()); });
    });
    for (; !lines.empty(); lines.pop_back()) {
        if (stop.stop_requested())
            throw Cancelled();
        consumeMessageLines(parser, lines.back(), static_cast<std::uint32_t>(lines.size()));
    }
}

ParsedDumps parseTextSource(const TextSource& source, const std::stop_token& stop)
{
    TextParser parser(source.name);
    std::uint32_t lineNumber = 0;
    const std::string readError = readDumpBlocks(source, stop, [&](TextBlock& block) {
        lineNumber += block.followsLongLine ? 1 : 0;
        // This also finds messageLineSeparator.
        const bool mayHaveEscapes = mayContainAnsiEscapes({block.buffer.data(), block.size});
        forEachLine(block.getText(), [&](std::span<char> line) {
            if (mayHaveEscapes && mayContainAnsiEscapes({line.data(), line.size()}))
                consumeMessageLines(parser, line, ++lineNumber);
            else
                parser.consumeLine({line.data(), line.size()}, ++lineNumber);
        });
    });
    std::optional<TextParser> backwardParser;
    if (parser.mayBeReversed() && !isDumpFileHeader(source.header)) {
        parseLinesBackwards(source, stop, backwardParser.emplace(source.name));
        if (backwardParser->getMisplacedLineCount() >= parser.getMisplacedLineCount())
            backwardParser.reset();
    }
    ParsedDumps result = (backwardParser ? *backwardParser : parser).finishInput();
    if (!readError.empty())
        result.warnings.push_back(formatReadError(source.name, readError));
    return result;
}

} // namespace

bool isDumpFileHeader(std::string_view header)
{
    Cursor cursor(header);
    cursor.skipLiteral("\xef\xbb\xbf");
    cursor.takeWhile(isBlankCharacter);
    if (isJsonDumpHeader(header) || cursor.startsWith("0SECTION "))
        return true;
    // The plain format starts with the process id, the time and the version.
    WallTime time;
    return !cursor.takeWhile(isDigit).empty() && !cursor.takeWhile(isBlankCharacter).empty()
        && cursor.parseGenericDate(time) && time.getOffsetMinutes() == 0 && header.contains("\n#");
}

ParsedDumps parseThreadDumps(const TextSource& source, const std::stop_token& stop)
{
    return isJsonDumpHeader(source.header) ? parseJsonDumps(*source.open(0), source.name, stop)
                                           : parseTextSource(source, stop);
}

ParsedDumps parseThreadDumpText(std::string_view text, const std::string& sourceName,
                                const std::stop_token& stop)
{
    return parseThreadDumps({.name = sourceName,
                             .size = std::ssize(text),
                             .open = [text](std::int64_t) { return makeMemoryStream(text); },
                             .header = std::string(text.substr(0, sourceHeaderBytes))},
                            stop);
}

} // namespace gclens::threads
