#include "logparse/formats/common/common_lexer.h"
#include "logparse/lexer/pattern.h"

namespace gclens::common {
namespace {

/// Whether `text`, which precedes the class name, ends within a sentence or a declaration. A thrown error
/// follows a log prefix, a label such as "Caused by:", or one of the phrases that introduce it.
bool endsWithinSentence(std::string_view text, bool hasMessage)
{
    static const boost::regex trailingWords(
        R"((?:\b(?:throws|import|class|extends|new|catch)|(?:\A| )[A-Za-z][a-z']*,? [a-z']+,?) +["'`(]*\z)");
    // HotSpot prints "Terminating due to", and Spring "nested exception is".
    static const boost::regex throwIndicator(
        R"(\b(?:ERROR|FATAL|SEVERE|WARN|WARNING)\b|)"
        R"((?:Terminating due to|Aborting due to|exception is|[Cc]aused by|failed with|threw(?: exception)?) \z)");
    constexpr std::size_t maxWordsLength = 80;
    const std::string_view suffix = text.substr(text.size() - std::min(text.size(), maxWordsLength));
    return boost::regex_search(suffix.begin(), suffix.end(), trailingWords)
        && !(hasMessage && boost::regex_search(text.begin(), text.end(), throwIndicator));
}

/// Whether a sentence continues after one of the JVM's fixed messages: "Java heap space, so we doubled it".
bool isMessageFollowedByProse(Cursor text)
{
    // A log shipper that joins the lines of a stack trace appends " at a.b.C.method(".
    static const Pattern pattern(
        R"(: (?:Java heap space|GC overhead limit exceeded|Metaspace|PermGen space|Compressed class space|)"
        R"(Direct buffer memory|Requested array size exceeds VM limit|unable to create new native thread))"
        R"(["'`)]?(?:\?|[,.!]? +(?!at +[\w$]+[./]|Dumping heap)[A-Za-z']+(?:[ ,.?!]|$)))");
    return static_cast<bool>(pattern.consumeMatch(text));
}

// Exception in thread "main" java.lang.OutOfMemoryError: Java heap space
template <EventKind Kind>
MatchResult scanThrownError(LexerState& line)
{
    static const Pattern messagePattern(R"(: ([A-Za-z][^"\\\[\]<>;]{0,120}))");
    static const Pattern noMessagePattern(R"(\s*$|: null| thrown from the )");
    if (isMessageFollowedByProse(line.text))
        return MatchResult::None;
    std::string_view cause;
    // Stack frames and class lists also contain the class name, but there it is followed by neither a message
    // nor the end of the line.
    if (!noMessagePattern.consumeMatch(line.text)) {
        const auto groups = messagePattern.consumeMatch(line.text);
        if (!groups)
            return MatchResult::None;
        cause = trimSpaces(groups[1]);
    }
    if (endsWithinSentence(line.getPrecedingText(), !cause.empty() || Kind == EventKind::StackOverflow))
        return MatchResult::None;
    const Timestamp timestamp = line.takeTimestamp();
    line.add(timestamp);
    if (Kind == EventKind::OutOfMemory && !timestamp.hasValue() && line.blockStart
        && isStackTraceLine(line.getFullText()))
        line.add(LogRecordContinued{findLogRecordStart({line.blockStart, line.getFullText().data()})});
    line.add(SingleLineEvent{.kind = Kind, .cause = cause});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getErrorRules()
{
    static constexpr LexerRule rules[] = {
        {"java.lang.OutOfMemoryError", scanThrownError<EventKind::OutOfMemory>},
        {"java.lang.StackOverflowError", scanThrownError<EventKind::StackOverflow>},
    };
    return rules;
}

} // namespace gclens::common
