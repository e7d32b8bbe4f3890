#pragma once

#include "logparse/lexer/lexer_rule.h"

#include <bit>

namespace gclens {

/// Looks up the rule at the cursor by the next two characters, or by the two characters after a leading
/// number. The longest prefix is tried first.
class LexerRuleTable {
public:
    /// Of rules with the same prefix, the earlier one is tried first.
    LexerRuleTable(std::initializer_list<std::span<const LexerRule>> groups);

    [[gnu::always_inline]] MatchResult matchRule(LexerState& line) const
    {
        if (isDigit(line.text.peekChar()))
            return matchNumber(line);
        const char* start = line.text.getPosition();
        const std::uint64_t head = line.text.peekEightBytes();
        const Candidate* candidate = &m_candidates[m_firstCandidate[computeLookupKey(head)]];
        for (; candidate->scan; ++candidate) {
            const std::string_view prefix = candidate->prefix;
            if ((head & candidate->mask) != candidate->head
                || (prefix.size() > sizeof head && !matchesAfterHead(line.text.getRemainingText(), prefix)))
                continue;
            if (const MatchResult result = tryRule(candidate->scan, line, start, start + prefix.size());
                result != MatchResult::None)
                return result;
        }
        return MatchResult::None;
    }

    /// Returns the offset of the first character in `text` that may start a rule prefix or be the last digit
    /// of a rule's leading number. The filter tests four characters at a time, so it never skips the last
    /// three.
    std::size_t findFirstCandidateOffset(std::string_view text) const
    {
        std::uint64_t matchesOfLength1 = 0;
        std::uint64_t matchesOfLength2 = 0;
        std::uint64_t matchesOfLength3 = 0;
        std::size_t index = 0;
        for (; index < text.size(); ++index) {
            const PrefixFilterMasks& masks = getFilterMasks(text[index]);
            if ((matchesOfLength3 & masks[3]) != 0)
                break;
            matchesOfLength3 = matchesOfLength2 & masks[2];
            matchesOfLength2 = matchesOfLength1 & masks[1];
            matchesOfLength1 = masks[0];
        }
        return index - std::min<std::size_t>(index, 3);
    }

private:
    /// The masks of one character for prefix positions 0 to 3. Each bit represents one number rule, or all
    /// rules with the same first character. It is set if one of their prefixes allows the character at that
    /// position.
    using PrefixFilterMasks = std::array<std::uint64_t, 4>;

    const PrefixFilterMasks& getFilterMasks(char c) const
    {
        return m_filterMasks[static_cast<unsigned char>(c)];
    }
    void addToPrefixFilter(std::size_t bitIndex, const std::array<std::string_view, 4>& allowedChars);

    [[gnu::always_inline]] MatchResult matchNumber(LexerState& line) const
    {
        const char* start = line.text.getPosition();
        Cursor suffix(line.text.getRemainingText());
        if (!suffix.parseDecimal(line.number))
            return MatchResult::None;
        for (std::uint64_t candidateMask = getFilterMasks('0')[0] & getFilterMasks(suffix.peekChar())[1]
                 & getFilterMasks(suffix.peekChar(1))[2];
             candidateMask != 0; candidateMask &= candidateMask - 1) {
            const LexerRule& rule = m_numberRules[static_cast<std::size_t>(std::countr_zero(candidateMask))];
            if (const MatchResult result = tryRule(rule.scan, line, start, suffix.getPosition());
                result != MatchResult::None)
                return result;
        }
        return MatchResult::None;
    }

    /// Compares all but the first eight bytes of `prefix`, which must be longer. A call of memcmp() would
    /// take longer than most rules do.
    [[gnu::always_inline]] static bool matchesAfterHead(std::string_view text, std::string_view prefix)
    {
        constexpr std::size_t wordBytes = 8;
        if (text.size() < prefix.size())
            return false;
        for (std::size_t end = prefix.size(); end > wordBytes; end -= wordBytes) {
            if (std::memcmp(&text[end - wordBytes], &prefix[end - wordBytes], wordBytes) != 0)
                return false;
        }
        return true;
    }

    [[gnu::always_inline]] static MatchResult tryRule(ScanFunction scan, LexerState& line, const char* start,
                                                      const char* prefixEnd)
    {
        const std::size_t initialTokenCount = line.getTokenCount();
        line.ruleStart = start;
        line.text.setPosition(prefixEnd);
        const MatchResult result = scan(line);
        if (result == MatchResult::None) {
            line.text.setPosition(start);
            line.truncateTokens(initialTokenCount);
        }
        return result;
    }

    static constexpr std::size_t asciiCount = 128;

    /// Computes the key from the first two bytes of `head`. Non-ASCII bytes collide with ASCII characters.
    static std::size_t computeLookupKey(std::uint64_t head)
    {
        const auto characters = std::bit_cast<std::array<unsigned char, sizeof head>>(head);
        return characters[0] % asciiCount * asciiCount + characters[1] % asciiCount;
    }

    /// `head` and `mask` allow the first eight bytes of the prefix to be compared in one operation.
    struct Candidate {
        std::uint64_t head = 0;
        std::uint64_t mask = 0;
        ScanFunction scan = nullptr;
        std::string_view prefix;
    };

    std::array<PrefixFilterMasks, 256> m_filterMasks{};
    std::vector<LexerRule> m_numberRules;
    std::vector<Candidate> m_candidates{1}; // Lists, each terminated by an entry with a null `scan`.
    std::vector<std::uint16_t> m_firstCandidate = std::vector<std::uint16_t>(asciiCount * asciiCount);
};

} // namespace gclens
