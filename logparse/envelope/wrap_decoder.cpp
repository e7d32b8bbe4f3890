#include "core/char_search.h"
#include "core/io/limits.h"
#include "logparse/envelope/syntax_decoder.h"
#include "logparse/formats/format_registry.h"
#include "logparse/lexer/cursor.h"
#include "logparse/lexer/lexer.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

// An email breaks lines at spaces. A terminal breaks them at a fixed column, even inside a number:
// 2027-01-02T19:06:43.551+0000: 0.298: [GC (Allocation Failure) [PSYoungGen: 18432
// K->2311K(21504K)] 18432K->2311K(95232K), 0.0060704 secs]
namespace gclens::envelope {
namespace {

constexpr std::size_t minWrapWidth = 40;
constexpr std::size_t maxWrapWidth = 300;

/// Returns the start of `line` with each number replaced by "0", so that all timestamps are equal.
std::string computeStartPattern(std::string_view line)
{
    constexpr std::size_t patternLength = 5;
    std::string pattern;
    for (Cursor cursor(line); !cursor.isAtEnd() && pattern.size() < patternLength;) {
        if (cursor.takeWhile(isDigit).empty()) {
            pattern += cursor.peekChar();
            cursor.advancePosition();
        } else {
            pattern += '0';
        }
    }
    return pattern;
}

/// A line may also fill the width by coincidence, so the start of the next line decides.
struct Wrapping {
    std::size_t width = 0;
    bool breaksAtSpaces = false; ///< As in an email or a ticket.
    std::set<std::string> startPatterns = {}; ///< Of the lines that follow a short line.

    /// Whether the start of `nextLine` would not have fit on a line of `length` characters.
    bool fillsWidth(std::size_t length, std::string_view nextLine) const
    {
        if (breaksAtSpaces) // `fold -s` counts the space after the word.
            return length + findAnyOf<' '>(nextLine, 1) + 2 > width;
        return length == width || length + 1 == width; // A terminal removes a space in the last column.
    }
    bool continuesLine(std::size_t length, std::string_view nextLine) const
    {
        return !nextLine.empty() && fillsWidth(length, nextLine)
            && !startPatterns.contains(computeStartPattern(nextLine));
    }
    /// Restores the space that the break removed, if any.
    void appendPart(std::string& line, std::string_view part) const
    {
        if (breaksAtSpaces ? !line.ends_with(' ') : line.size() % width != 0)
            line += ' ';
        line += part;
    }
};

class WrapDecoder final : public LineDecoder {
public:
    explicit WrapDecoder(Wrapping wrapping)
        : m_wrapping(std::move(wrapping))
    {
    }

    std::size_t decodeText(std::string_view text, bool isAtEnd) override
    {
        const std::size_t consumedBytes = LineDecoder::decodeText(text, isAtEnd);
        if (isAtEnd) {
            flushLine();
            writer.getMessageWriter().skipToLine(lineNumber + (text.empty() || text.ends_with('\n') ? 0 : 1));
        }
        return consumedBytes;
    }

private:
    void decodeLine(std::string_view line) override
    {
        if (m_line.empty() || !m_wrapping.continuesLine(m_lastLength, line) || m_line.size() > maxLineBytes) {
            flushLine();
            m_firstLineNumber = lineNumber;
            m_line = line;
        } else {
            m_wrapping.appendPart(m_line, line);
        }
        m_lastLength = line.size();
        if (!m_wrapping.breaksAtSpaces && !m_wrapping.fillsWidth(line.size(), {}))
            flushLine();
    }

    void flushLine()
    {
        writer.writeLine(m_line, m_firstLineNumber);
        m_line.clear();
    }

    Wrapping m_wrapping;
    std::string m_line;
    std::size_t m_lastLength = 0;
    std::uint64_t m_firstLineNumber = 0;
};

void collectStartPatterns(std::span<const std::string_view> lines, Wrapping& wrapping)
{
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (index == 0 || !wrapping.fillsWidth(lines[index - 1].size(), lines[index]))
            wrapping.startPatterns.insert(computeStartPattern(lines[index]));
    }
}

/// Returns the greatest line length that is frequent and that few lines exceed, or 0.
std::size_t findWrapWidth(std::span<const std::string_view> lines)
{

    std::array<std::size_t, maxWrapWidth + 2> lineCounts{};
    for (const std::string_view line : lines)
        ++lineCounts[std::min(line.size(), maxWrapWidth + 1)];
    std::size_t longerLineCount = lineCounts.back();
    for (std::size_t width = maxWrapWidth; width >= minWrapWidth; longerLineCount += lineCounts[width--]) {
        if (lineCounts[width] >= 2 && lineCounts[width] >= 5 * longerLineCount)
            return width;
    }
    return 0;
}

std::int64_t computeScanScore(std::string_view text)
{
    const ScanSummary summary = summarizeText(getLexerRuleTable(), text);
    return static_cast<std::int64_t>(summary.tokenCount)
        - 2 * static_cast<std::int64_t>(summary.unrecognisedLineCount);
}

/// Joins lines of the sample on trial. Returns the number of joins after which the lexer finds more, less
/// twice the number after which it finds less. Sets the start patterns of `wrapping`.
int scoreWrapping(std::span<const std::string_view> lines, Wrapping& wrapping)
{
    constexpr int maxTrialCount = 100;
    const auto mayBeBroken = [&](const auto& pair) {
        const auto& [line, nextLine] = pair;
        return !nextLine.empty() && wrapping.fillsWidth(line.size(), nextLine)
            && computeStartPattern(line) != computeStartPattern(nextLine);
    };
    if (wrapping.width < minWrapWidth || wrapping.width > maxWrapWidth
        || std::ranges::none_of(lines | std::views::pairwise, mayBeBroken))
        return 0;
    collectStartPatterns(lines, wrapping);
    int score = 0;
    int trialCount = 0;
    for (std::size_t begin = 0, end = 1; end < lines.size() && trialCount < maxTrialCount; begin = end++) {
        std::string joinedLine;
        for (; end < lines.size() && wrapping.continuesLine(lines[end - 1].size(), lines[end]); ++end)
            wrapping.appendPart(joinedLine.empty() ? joinedLine.assign(lines[begin]) : joinedLine,
                                lines[end]);
        if (joinedLine.empty())
            continue;
        ++trialCount;
        const std::string_view parts(lines[begin].data(), lines[end - 1].data() + lines[end - 1].size());
        const std::int64_t gain = computeScanScore(joinedLine) - computeScanScore(parts);
        // A list of flags is one token however short it is, and may be the only long line.
        if (lines[begin].contains("-XX:") && lines[begin + 1].contains("-XX:")
            && containsJvmSyntax(lines[begin]))
            score += 2;
        else if (gain != 0)
            score += gain > 0 ? 1 : -2;
    }
    return score;
}

} // namespace

DecoderPtr detectLineWrapping(const Sample& sample)
{
    constexpr int minScore = 2;
    if (sample.lines.empty())
        return nullptr;
    Wrapping atColumn{findWrapWidth(sample.lines)};
    Wrapping atSpaces{std::ranges::max(sample.lines, {}, &std::string_view::size).size(), true};
    const int columnScore = scoreWrapping(sample.lines, atColumn);
    const int spaceScore = scoreWrapping(sample.lines, atSpaces);
    if (std::max(columnScore, spaceScore) < minScore)
        return nullptr;
    return std::make_unique<WrapDecoder>(std::move(spaceScore > columnScore ? atSpaces : atColumn));
}

} // namespace gclens::envelope
