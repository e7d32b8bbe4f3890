#pragma once

#include "logparse/lexer/cursor.h"
#include "logparse/lexer/token.h"
#include "logparse/lexer/tokens.h"

namespace gclens {

/// The lexer state for one line: the scan position and the tokens found.
class LexerState {
public:
    /// The lookbehind limit of a rule and, in very long lines, its lookahead limit. Without it, a line with
    /// many rule prefixes would take quadratic time.
    static constexpr std::size_t maxLookaroundBytes = 1024;

    LexerState(std::string_view whole, std::uint32_t index, std::vector<Token>& tokens)
        : text(whole)
        , m_fullText(whole)
        , m_lineIndex(index)
        , m_tokens(tokens)
    {
    }

    template <typename Value>
    [[gnu::always_inline]] void add(const Value& token)
    {
        checkRange(token);
        m_tokens.emplace_back().assign(token, m_lineIndex);
    }

    /// add() checks each token. A rule calls this only for a value that it does not store in a token.
    template <typename Value>
    [[gnu::always_inline]] void checkRange(const Value& value)
    {
        if (isOutOfRange(value)) [[unlikely]]
            hasOutOfRangeValue = true;
    }

    std::size_t getTokenCount() const { return m_tokens.size(); }
    void truncateTokens(std::size_t count)
    {
        m_tokens.erase(m_tokens.begin() + static_cast<std::ptrdiff_t>(count), m_tokens.end());
    }

    /// Returns and clears the timestamp before the current match. Falls back to the time in the line prefix.
    Timestamp takeTimestamp()
    {
        if (timestamp.hasValue())
            return std::exchange(timestamp, {});
        return ruleStart == m_fullText.data() ? Timestamp() : parsePrefixTimestamp();
    }

    /// Adds the result of takeTimestamp() as a token, followed by `token`.
    template <typename Value>
    void addWithTimestamp(const Value& token)
    {
        add(takeTimestamp());
        add(token);
    }

    std::string_view getFullText() const { return m_fullText; }
    /// Returns up to `maxLookaroundBytes` of the text before the current match.
    std::string_view getPrecedingText() const
    {
        const std::size_t length
            = std::min(static_cast<std::size_t>(ruleStart - m_fullText.data()), maxLookaroundBytes);
        return {ruleStart - length, length};
    }
    /// Returns the text from the cursor to the end of the line, ignoring `maxLookaroundBytes`.
    std::string_view getUnboundedRemainingText() const
    {
        return m_fullText.substr(static_cast<std::size_t>(text.getPosition() - m_fullText.data()));
    }
    /// Moves the cursor to the start of the current match, so that the rule can read its own prefix.
    void rewindToRuleStart() { text.setPosition(ruleStart); }

    Cursor text;
    const char* ruleStart = nullptr;
    const char* blockStart = nullptr; ///< The first of the lines before this one, or null.
    Decimal number; ///< The leading number, if the current rule uses `numberPrefix`.
    const char* jvmTextStart = nullptr; ///< Null until the line is identified as JVM output.
    Timestamp timestamp;
    bool extractsDetails = false; ///< Rules also add the tokens that only logparse/details consumes.
    bool isInRecord = false; ///< The line has brackets of a record, so unmatched text may be corrupt.
    bool followsUnmatchedText = false; ///< No rule matched the text before the current match.
    bool hasParseError = false; ///< The line resembles GC output, but part of it is unrecognised.
    bool hasOutOfRangeValue = false; ///< All tokens of the line are discarded.

private:
    Timestamp parsePrefixTimestamp() const;

    std::string_view m_fullText;
    std::uint32_t m_lineIndex;
    std::vector<Token>& m_tokens;
};

} // namespace gclens
