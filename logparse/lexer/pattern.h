#pragma once

#include "logparse/lexer/lexer_state.h"

#include <boost/regex.hpp>

namespace gclens::common {

/// A regular expression, for lines that occur a few times in a log.
class Pattern {
public:
    explicit Pattern(const char* expression)
        : m_expression(expression)
    {
    }

    class Groups {
    public:
        explicit operator bool() const { return m_isMatched; }
        std::string_view operator[](int index) const
        {
            return {m_groups[index].first, static_cast<std::size_t>(m_groups[index].length())};
        }

    private:
        friend Pattern;
        boost::cmatch m_groups;
        bool m_isMatched = false;
    };

    /// Matches at the position of `cursor`, and advances it past the match.
    Groups consumeMatch(Cursor& cursor) const
    {
        // Keeps Boost.Regex well below the complexity limits at which it throws.
        constexpr std::size_t maxInputLength = 400;
        const std::string_view input = cursor.getRemainingText().substr(0, maxInputLength);
        Groups groups;
        groups.m_isMatched = boost::regex_search(input.data(), input.data() + input.size(), groups.m_groups,
                                                 m_expression, boost::match_continuous);
        if (groups)
            cursor.advancePosition(groups[0].size());
        return groups;
    }

private:
    boost::regex m_expression;
};

} // namespace gclens::common
