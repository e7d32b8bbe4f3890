#include "app/cli/spelling.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace gclens {
namespace {

bool isWithinEditDistance(std::string_view a, std::string_view b, std::size_t maxDistance)
{
    const auto commonLength = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    a.remove_prefix(commonLength);
    b.remove_prefix(commonLength);
    if (a.empty() || b.empty())
        return a.size() + b.size() <= maxDistance;
    return maxDistance > 0
        && (isWithinEditDistance(a.substr(1), b, maxDistance - 1)
            || isWithinEditDistance(a, b.substr(1), maxDistance - 1)
            || isWithinEditDistance(a.substr(1), b.substr(1), maxDistance - 1));
}

} // namespace

bool isMisspellingOf(std::string_view text, std::string_view word)
{
    constexpr std::size_t maxEditDistance = 2;
    constexpr std::size_t minAbbreviationLength = 3;
    std::string lowerCaseText(text);
    std::ranges::transform(text, lowerCaseText.begin(), [](unsigned char character) {
        return static_cast<char>(std::tolower(character));
    });
    return (text.size() >= minAbbreviationLength && word.starts_with(lowerCaseText))
        || isWithinEditDistance(lowerCaseText, word, maxEditDistance);
}

} // namespace gclens
