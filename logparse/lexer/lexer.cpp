#include "logparse/lexer/lexer.h"

#include "core/char_search.h"
#include "logparse/envelope/ansi_escapes.h"
#include "logparse/envelope/record_writer.h"
#include "logparse/lexer/lexer_rule_table.h"

#include <algorithm>
#include <ranges>

namespace gclens {
namespace {

enum class LineClass : std::uint8_t { NonGc, Parsed, Unrecognised };

bool isSeparator(char c)
{
    return c == ' ' || c == ',' || c == ':' || c == '\t';
}

[[gnu::always_inline]] inline void flushDetachedTimestamp(LexerState& line)
{
    if (line.timestamp.hasValue())
        line.add(DetachedTimestamp{std::exchange(line.timestamp, {})});
}

/// Skips one word, number or symbol that no rule matched. This is how line prefixes are skipped.
void skipUnmatchedToken(LexerState& line)
{
    Cursor& text = line.text;
    flushDetachedTimestamp(line);
    line.followsUnmatchedText = true;
    if (isLetter(text.peekChar())) {
        line.hasParseError |= line.isInRecord && text.startsWith("secs]");
        text.takeWhile(isLetter);
    } else if (isDigit(text.peekChar())) {
        text.takeWhile([](char c) { return isDigit(c) || c == '.'; });
    } else if (text.startsWith("->") && isDigit(text.peekChar(2))) {
        // Also skip the number after "->", which would otherwise be parsed as a separate size.
        line.hasParseError |= line.isInRecord;
        text.advancePosition(3);
        text.takeWhile([](char c) { return isDigit(c) || c == '.'; });
    } else {
        text.advancePosition();
    }
}

/// Skips text in which no rule can match, stopping at the start of a word or number. Returns the position of
/// the first candidate match.
const char* skipToNextCandidate(Cursor& text, const LexerRuleTable& rules)
{
    const std::string_view rest = text.getRemainingText();
    const std::size_t candidateOffset = rules.findFirstCandidateOffset(rest);
    const auto isNumberCharacter = [](char c) { return isDigit(c) || c == '.' || c == ','; };
    std::size_t start = candidateOffset;
    while (start > 0
           && ((isLetter(rest[start]) && isLetter(rest[start - 1]))
               || (isNumberCharacter(rest[start]) && isNumberCharacter(rest[start - 1]))))
        --start;
    while (start > 0 && (rest[start - 1] == '>' || rest[start - 1] == '-'))
        --start; // A preceding "->" determines how the number is scanned.
    text.advancePosition(start);
    return rest.data() + candidateOffset;
}

MatchResult matchWithinLookahead(LexerState& line, const LexerRuleTable& rules)
{
    line.text = Cursor(line.text.getRemainingText().substr(0, LexerState::maxLookaroundBytes));
    const MatchResult match = rules.matchRule(line);
    const bool consumedAllText = line.text.isAtEnd();
    line.text = Cursor(line.getUnboundedRemainingText());
    if (consumedAllText)
        line.text.skipToEnd();
    return match;
}

/// Skips "[stream NAME] 2027-01-02T19:00:00.003Z ", as the envelope stage and kubectl write it. This is only
/// faster than trying the rules at each of its words and numbers.
[[gnu::always_inline]] inline void skipTransportPrefix(LexerState& line)
{
    constexpr std::size_t minTimeBytes = 20;
    constexpr std::size_t maxTimeBytes = 32;
    Cursor& text = line.text;
    // The tests of offsets 1 and 23 reject the JVM's own decorators and dates early.
    if (text.peekChar(1) > '9' && (text.startsWith("[stream ") || text.startsWith("[pod/"))
        && text.skipPast(']'))
        text.skipLiteral(' ');
    if (text.peekChar(10) == 'T' && text.peekChar(4) == '-' && text.peekChar(23) != '+') {
        const std::size_t end = findAnyOf<' '>(text.getRemainingText(), minTimeBytes);
        if (end <= maxTimeBytes && (text.peekChar(end - 1) == 'Z' || end == 23))
            text.advancePosition(std::min(end, text.getRemainingSize()));
    }
    line.followsUnmatchedText = text.getPosition() != line.getFullText().data();
}

/// Most lines of a thread dump or a console log are frames. GC output that another thread has written into
/// one has a space, a bracket or an arrow.
[[gnu::always_inline]] inline bool isPlainStackFrame(const Cursor& text)
{
    constexpr std::string_view prefix = "\tat ";
    return text.peekChar() == '\t' && text.startsWith(prefix) && text.getRemainingText().ends_with(')')
        && findAnyOf<' ', '[', '>'>(text.getRemainingText(), prefix.size()) >= text.getRemainingSize();
}

LineClass scanLine(LexerState& line, const LexerRuleTable& rules)
{
    if (isPlainStackFrame(line.text))
        return LineClass::NonGc;
    skipTransportPrefix(line);
    if (line.text.peekChar() == ' ') // An indent varies in length, so a loop would mispredict its end.
        line.text.advancePosition(
            findFirstMatch(line.text.getRemainingText(), 0, [](auto c) { return c != ' '; }));

    const std::size_t initialTokenCount = line.getTokenCount();
    const bool isLongLine = line.text.getRemainingSize() > 8 * LexerState::maxLookaroundBytes;
    bool isProvisional = false;
    const char* searchEnd = line.text.getPosition();
    for (line.text.takeWhile(isSeparator); !line.text.isAtEnd(); line.text.takeWhile(isSeparator)) {
        const char* start = line.text.getPosition();
        const MatchResult match = isLongLine ? matchWithinLookahead(line, rules) : rules.matchRule(line);
        if (match == MatchResult::None) {
            skipUnmatchedToken(line);
            // Inside a record, scan all unmatched text, because it may be a corrupt value.
            if (!line.isInRecord && line.text.getPosition() > searchEnd)
                searchEnd = skipToNextCandidate(line.text, rules);
            continue;
        }
        line.followsUnmatchedText = false;
        isProvisional |= match == MatchResult::Provisional;
        if (match == MatchResult::Definite && !line.jvmTextStart)
            line.jvmTextStart = start;
    }
    const bool hasOnlyTimestamps = line.timestamp.hasValue() && !line.followsUnmatchedText;
    flushDetachedTimestamp(line);
    if (isProvisional)
        return LineClass::NonGc;
    if (line.jvmTextStart || hasOnlyTimestamps)
        return line.hasParseError ? LineClass::Unrecognised : LineClass::Parsed;
    line.truncateTokens(initialTokenCount);
    if (line.hasParseError)
        return LineClass::Unrecognised;
    return Cursor(line.getFullText()).matchEndOfLine() ? LineClass::Parsed : LineClass::NonGc;
}

bool mayContainPause(std::string_view line)
{
    return std::ranges::any_of(std::array{"Pause", "[GC", "GC ", "secs", "ms="},
                               [&](std::string_view keyword) { return line.contains(keyword); });
}

/// Decodes a JSON record in a source whose start had none, and which the envelope stage therefore skipped.
/// The result replaces `line`, because tokens point into the block.
[[gnu::noinline]] std::span<char> decodeJsonLine(std::span<char> line,
                                                 std::optional<envelope::RecordWriter>& writer)
{
    if (!writer)
        writer.emplace();
    writer->writeLine({line.data(), line.size()}, 0);
    writer->getMessageWriter().flushPartialLines();
    const std::string decoded = std::exchange(writer->getMessageWriter().getOutput(), {});
    if (decoded.empty() || decoded.size() > line.size())
        return line;
    return line.first(decoded.copy(line.data(), decoded.size() - 1));
}

} // namespace

ScanSummary summarizeText(const LexerRuleTable& rules, std::string_view text)
{
    std::string paddedText(text.size() + TextBlock::paddingBytes, '\0');
    std::vector<Token> tokens;
    ScanSummary summary;
    forEachLine(
        {paddedText.data(), text.copy(paddedText.data(), text.size())}, [&](std::span<char> lineText) {
            LexerState line({lineText.data(), lineText.size()}, 0, tokens);
            const std::size_t initialTokenCount = tokens.size();
            const LineClass lineClass = scanLine(line, rules);
            const bool isUnrecognised = lineClass == LineClass::Unrecognised;
            const bool isProvisional = lineClass == LineClass::NonGc && tokens.size() > initialTokenCount;
            summary.unrecognisedLineCount += isUnrecognised ? 1 : 0;
            summary.hasJvmOutput |= isUnrecognised || isProvisional || line.jvmTextStart;
        });
    summary.tokenCount = tokens.size();
    return summary;
}

void Lexer::scanBlock(const LexerRuleTable& rules, TextBlock& block, TokenBlock& result)
{
    result.tokens.clear();
    result.lines.clear();
    result.unrecognisedLines.clear();
    result.lineCount = result.nonGcLineCount = result.overlongLineCount = block.followsLongLine ? 1 : 0;

    const auto scanText = [&](std::span<char> text) {
        LexerState line({text.data(), text.size()}, result.lineCount, result.tokens);
        line.blockStart = block.buffer.data();
        line.extractsDetails = result.extractsDetails;
        const std::size_t initialTokenCount = line.getTokenCount();
        const LineClass lineClass = scanLine(line, rules);
        if (!line.hasOutOfRangeValue) [[likely]] {
            if (line.getTokenCount() > initialTokenCount)
                result.lines.push_back({line.getFullText(), line.jvmTextStart,
                                        static_cast<std::uint32_t>(line.getTokenCount()),
                                        lineClass == LineClass::NonGc});
            return lineClass;
        }
        line.truncateTokens(initialTokenCount);
        return lineClass == LineClass::NonGc ? LineClass::NonGc : LineClass::Unrecognised;
    };
    const auto scanMessageLines = [&](std::span<char> text) {
        LineClass lineClass = LineClass::NonGc;
        for (const auto messageLine :
             std::views::split(stripAnsiEscapes(text), envelope::messageLineSeparator))
            lineClass = std::max(lineClass, scanText(messageLine));
        return lineClass;
    };
    // messageLineSeparator has the same first byte as a no-break space, so this also finds it.
    const bool mayHaveEscapes = mayContainAnsiEscapes({block.buffer.data(), block.size});

    std::optional<envelope::RecordWriter> recordWriter;
    forEachLine(block.getText(), [&](std::span<char> text) {
        LineClass lineClass = LineClass::NonGc;
        if (text.size() > maxLineBytes) {
            ++result.overlongLineCount;
        } else if (text.size() > 1 && text[0] == '{' && (text[1] == '"' || text[1] == ' ')) {
            lineClass = scanMessageLines(decodeJsonLine(text, recordWriter));
        } else if (mayHaveEscapes && mayContainAnsiEscapes({text.data(), text.size()})) {
            lineClass = scanMessageLines(text);
        } else {
            lineClass = scanText(text);
        }
        if (lineClass == LineClass::NonGc)
            ++result.nonGcLineCount;
        else if (lineClass == LineClass::Unrecognised)
            result.unrecognisedLines.push_back(
                {result.lineCount, mayContainPause({text.data(), text.size()})});
        ++result.lineCount;
    });
    result.lastRecordStart = findLogRecordStart({block.buffer.data(), block.size});
}

} // namespace gclens
