#include "logparse/lexer/lexer_rule_table.h"

#include <algorithm>

namespace gclens {

LexerRuleTable::LexerRuleTable(std::initializer_list<std::span<const LexerRule>> groups)
{
    std::array<std::vector<LexerRule>, asciiCount> rulesByFirstChar;
    for (const std::span<const LexerRule> group : groups) {
        for (const LexerRule& rule : group) {
            if (rule.prefix == numberPrefix) {
                addToPrefixFilter(m_numberRules.size(),
                                  {digitChars, rule.nextChars, rule.secondNextChars, {}});
                m_numberRules.push_back(rule);
            } else {
                rulesByFirstChar.at(static_cast<std::size_t>(rule.prefix.front())).push_back(rule);
            }
        }
    }
    std::size_t firstCharCount = 0;
    for (std::size_t firstChar = 0; firstChar < asciiCount; ++firstChar) {
        std::vector<LexerRule>& rules = rulesByFirstChar.at(firstChar);
        std::ranges::stable_sort(rules, std::greater(),
                                 [](const LexerRule& rule) { return rule.prefix.size(); });
        // First characters may share a filter bit. That only causes a few more false positives.
        const std::size_t bitIndex = m_numberRules.size() + firstCharCount % (64 - m_numberRules.size());
        firstCharCount += rules.empty() ? 0 : 1;
        for (const LexerRule& rule : rules) {
            const auto getPrefixChar = [&](std::size_t position) {
                return rule.prefix.substr(std::min(position, rule.prefix.size()), 1);
            };
            addToPrefixFilter(bitIndex,
                              {getPrefixChar(0), getPrefixChar(1), getPrefixChar(2), getPrefixChar(3)});
        }
        const auto buildCandidateList = [&](char secondChar) {
            const auto start = static_cast<std::uint16_t>(m_candidates.size());
            for (const LexerRule& rule : rules) {
                if (rule.prefix.size() < 2 || rule.prefix[1] == secondChar) {
                    const std::string mask(rule.prefix.size(), '\xff');
                    m_candidates.push_back({Cursor(rule.prefix).peekEightBytes(),
                                            Cursor(mask).peekEightBytes(), rule.scan, rule.prefix});
                }
            }
            m_candidates.emplace_back();
            return start;
        };
        const std::span row = std::span(m_firstCandidate).subspan(firstChar * asciiCount, asciiCount);
        const std::uint16_t defaultListIndex = buildCandidateList('\0');
        std::ranges::fill(row, defaultListIndex);
        for (const LexerRule& rule : rules) {
            if (rule.prefix.size() >= 2 && row[static_cast<std::size_t>(rule.prefix[1])] == defaultListIndex)
                row[static_cast<std::size_t>(rule.prefix[1])] = buildCandidateList(rule.prefix[1]);
        }
    }
}

/// An empty element of `allowedChars` allows any character at that position.
void LexerRuleTable::addToPrefixFilter(std::size_t bitIndex,
                                       const std::array<std::string_view, 4>& allowedChars)
{
    const std::uint64_t bit = std::uint64_t{1} << bitIndex;
    for (std::size_t position = 0; position < allowedChars.size(); ++position) {
        for (const char c : allowedChars[position])
            m_filterMasks[static_cast<unsigned char>(c)][position] |= bit;
        for (PrefixFilterMasks& masks :
             std::span(m_filterMasks).first(allowedChars[position].empty() ? m_filterMasks.size() : 0))
            masks[position] |= bit;
    }
}

} // namespace gclens
