#include "jvmreports/threads/parser/dump_line.h"

#include "core/char_search.h"
#include "logparse/lexer/cursor.h"

namespace gclens::threads {
namespace {

constexpr std::size_t notFound = std::string_view::npos;

constexpr bool isUpperCase(char c)
{
    return c >= 'A' && c <= 'Z';
}

DumpLine splitLine(LineKind kind, std::string_view line, std::size_t offset, std::size_t markerLength = 0)
{
    std::string_view prefix = line.substr(0, offset);
    if (prefix.ends_with("#011")) // rsyslog's notation for a tab.
        prefix.remove_suffix(4);
    return {kind, prefix, line.substr(offset + markerLength)};
}

std::optional<DumpLine> splitAtMarker(LineKind kind, std::string_view line, std::string_view marker)
{
    const std::size_t offset = line.find(marker);
    return offset == notFound ? std::nullopt : std::optional(splitLine(kind, line, offset, marker.size()));
}

/// `line` ends with a parenthesis.
std::optional<DumpLine> matchFrame(std::string_view line)
{
    if (const std::size_t offset = line.find("\tat "); offset != notFound)
        return splitLine(LineKind::Frame, line, offset, 4);
    const std::size_t parenthesisOffset = line.rfind('(');
    if (parenthesisOffset == notFound)
        return std::nullopt;
    const std::size_t offset = line.substr(0, parenthesisOffset).rfind(' ') + 1;
    if (!line.substr(offset, parenthesisOffset - offset).contains('.'))
        return std::nullopt;
    if (line.substr(0, offset).ends_with("at "))
        return splitLine(LineKind::Frame, line, offset - 3, 3);
    return splitLine(LineKind::BareFrame, line, offset + (line.substr(offset).starts_with('\t') ? 1 : 0));
}

std::optional<DumpLine> matchLock(std::string_view line)
{
    std::size_t objectOffset = line.rfind(" <");
    if (objectOffset == notFound)
        objectOffset = line.find(" Class initialization monitor for ");
    const std::size_t offset = objectOffset == notFound ? notFound : line.rfind("- ", objectOffset);
    return offset == notFound ? std::nullopt : std::optional(splitLine(LineKind::Lock, line, offset, 2));
}

/// Names are not escaped, so a name extends from the first quote to the last.
std::optional<DumpLine> matchThreadHeader(std::string_view line)
{
    const std::size_t firstQuoteOffset = line.find('"');
    if (firstQuoteOffset == notFound)
        return std::nullopt;
    const std::size_t lastQuoteOffset = line.rfind('"');
    const std::string_view fields = line.substr(lastQuoteOffset + 1);
    // With a single quote, the line has the end of a name that contains a line break.
    if (fields.contains(" tid=0x") || fields.contains(" nid=") || fields.starts_with(" - Thread t@"))
        return splitLine(LineKind::ThreadHeader, line,
                         firstQuoteOffset == lastQuoteOffset ? 0 : firstQuoteOffset);
    if (firstQuoteOffset == lastQuoteOffset)
        return std::nullopt;
    const std::string_view start = line.substr(0, firstQuoteOffset);
    if (start.ends_with("which is held by "))
        return splitAtMarker(LineKind::DeadlockOwner, line, "which is held by ");
    if (fields == ":")
        return splitLine(LineKind::DeadlockWaiter, line, firstQuoteOffset);
    const std::size_t numberOffset = start.rfind('#');
    Cursor number(start.substr(numberOffset + 1));
    if (numberOffset != notFound && !number.takeWhile(isDigit).empty() && number.getRemainingText() == " ")
        return splitLine(LineKind::NumberedThreadHeader, line, numberOffset, 1);
    return std::nullopt;
}

/// A tag, such as "4XESTACKTRACE", is a digit and at least five upper-case letters.
std::optional<DumpLine> matchJavacoreTag(std::string_view line)
{
    for (Cursor cursor(line); !cursor.matchEndOfLine();) {
        const std::string_view word = cursor.readWord();
        if (word.size() > 5 && isDigit(word[0]) && std::ranges::all_of(word.substr(1, 5), isUpperCase))
            return splitLine(LineKind::Javacore, line, static_cast<std::size_t>(word.data() - line.data()));
    }
    return std::nullopt;
}

/// The lines before the threads have no fixed words, so only the end of the line tells.
DumpLine matchPreamble(std::string_view line)
{
    const std::size_t offset = line.rfind(' ') + 1;
    Cursor word(line.substr(offset));
    if (word.takeWhile(isDigit).empty())
        return {};
    if (word.isAtEnd() || word.getRemainingText() == ":")
        return splitLine(LineKind::ProcessId, line, offset);
    constexpr std::size_t dateLength = std::size("2027-01-03");
    const std::size_t dateOffset
        = word.peekChar() == ':' && offset >= dateLength ? offset - dateLength : offset;
    Cursor date(line.substr(dateOffset));
    if (WallTime time; date.parseGenericDate(time) && date.isAtEnd())
        return splitLine(LineKind::Time, line, dateOffset);
    return std::string_view(".+-").contains(word.peekChar())
        ? splitLine(LineKind::RuntimeVersion, line, offset)
        : DumpLine();
}

bool containsThrownException(std::string_view line)
{
    const std::size_t offset = std::min({line.find("Exception: "), line.find("Error: "),
                                         line.ends_with("Exception") ? line.size() : notFound});
    return offset != notFound && line.substr(0, offset).substr(line.rfind(' ', offset) + 1).contains('.');
}

} // namespace

DumpLine classifyLine(std::string_view line, bool expectsJavacore)
{
    using enum LineKind;
    if (line.starts_with("\tat ") && line.ends_with(')')) [[likely]]
        return {Frame, {}, line.substr(4)};
    while (line.ends_with(' ') || line.ends_with('\t'))
        line.remove_suffix(1);
    if (line.empty())
        return {};
    if (const auto result = expectsJavacore ? matchJavacoreTag(line) : std::nullopt)
        return *result;
    if (const auto result = line.ends_with(')') ? matchFrame(line) : std::nullopt)
        return *result;
    if (const auto result = matchThreadHeader(line).or_else([&] { return matchLock(line); }))
        return *result;
    constexpr std::pair<LineKind, std::string_view> markers[] = {
        {State, "java.lang.Thread.State: "},
        {DumpHeader, "Full thread dump "},
        {ThreadsEnd, "JNI global ref"},
        {MountedThread, "Mounted virtual thread "},
        {DeadlockHeader, "Found one Java-level deadlock"},
        {DeadlockLock, "waiting for ownable synchronizer "},
        {DeadlockLock, "waiting to lock monitor "},
    };
    for (const auto& [kind, marker] : markers) {
        if (const auto result = splitAtMarker(kind, line, marker))
            return *result;
    }
    if (line.contains("TISIGINFO ") || line.contains("XMTHREADINFO "))
        return matchJavacoreTag(line).value_or(DumpLine());
    return containsThrownException(line) ? DumpLine{Exception, {}, line} : matchPreamble(line);
}

bool isVariablePrefixWord(std::string_view word)
{
    constexpr std::string_view calendarWords
        = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun";
    word.remove_prefix(word.starts_with('[') ? 1 : 0);
    while (word.ends_with(']') || word.ends_with(',') || word.ends_with(':'))
        word.remove_suffix(1);
    if (word.empty() || word == "stdout" || word == "stderr" || std::ranges::all_of(word, isUpperCase))
        return true;
    if (word.size() == 3 && isUpperCase(word[0]))
        return calendarWords.contains(word);
    return isDigit(word[0]) && (word.contains(':') || std::ranges::none_of(word, isLetter));
}

} // namespace gclens::threads
