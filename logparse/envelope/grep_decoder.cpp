#include "logparse/envelope/syntax_decoder.h"
#include "logparse/lexer/cursor.h"

// The output of "grep -Hn", whose prefix resembles a time of day when an uptime follows:
// gc.log:10:0.405: [GC (Allocation Failure)  22662K->9694K(95872K), 0.0107148 secs]
namespace gclens::envelope {
namespace {

struct GrepLine {
    std::string_view fileName;
    std::int64_t lineNumber = 0;
    std::string_view text;
};

bool parseGrepLine(std::string_view line, GrepLine& result)
{
    Cursor cursor(line);
    const std::string_view name
        = cursor.takeWhile([](char c) { return c != ':' && c != ' ' && c != '[' && c != '"'; });
    if (!cursor.skipLiteral(':') || cursor.peekChar() == '0' || !cursor.parseInteger(result.lineNumber)
        || !cursor.skipLiteral(':'))
        return false;
    // "19:15:53" and "2027-01-02T19:15:53" are times.
    const std::size_t lastNonDigitOffset = name.find_last_not_of("0123456789");
    if (lastNonDigitOffset == std::string_view::npos
        || (lastNonDigitOffset + 3 == name.size() && name[lastNonDigitOffset] != '.'
            && !name.contains("log")))
        return false;
    result.fileName = name;
    result.text = cursor.getRemainingText();
    return true;
}

class GrepDecoder final : public LineDecoder {
    void decodeLine(std::string_view line) override
    {
        if (GrepLine match; parseGrepLine(line, match)) {
            m_fileName = match.fileName;
            writer.writeLine(match.text, lineNumber, m_fileName);
            return;
        }
        // With -A, -B or -C, the context lines are "gc.log-11-text", and "--" separates the groups.
        Cursor cursor(line);
        if (!m_fileName.empty() && cursor.skipLiteral(m_fileName) && cursor.skipLiteral('-')
            && !cursor.takeWhile(isDigit).empty() && cursor.skipLiteral('-'))
            writer.writeLine(cursor.getRemainingText(), lineNumber, m_fileName);
        else if (line != "--")
            writer.writeLine(line, lineNumber);
    }

    std::string m_fileName;
};

} // namespace

DecoderPtr detectGrepOutput(const Sample& sample)
{
    std::size_t matchCount = 0;
    std::size_t contextLineCount = 0;
    GrepLine previous;
    for (const std::string_view line : sample.lines) {
        if (GrepLine match; parseGrepLine(line, match)) {
            // In "host:8080:text", the number does not increase.
            if (match.fileName == previous.fileName && match.lineNumber <= previous.lineNumber)
                return nullptr;
            previous = match;
            ++matchCount;
        } else if (matchCount > 0 && (line == "--" || line.starts_with(previous.fileName))) {
            ++contextLineCount;
        }
    }
    return 2 * (matchCount + contextLineCount) > sample.lines.size() ? std::make_unique<GrepDecoder>()
                                                                     : nullptr;
}

} // namespace gclens::envelope
