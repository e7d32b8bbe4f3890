#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string_view>

// Splits the text of /proc files and of attach replies.
namespace gclens::live {

/// Removes the text up to and including the first `delimiter` from `text`, and returns it without that.
inline std::string_view takeUntil(std::string_view& text, char delimiter)
{
    const std::string_view field = text.substr(0, text.find(delimiter));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
}

inline std::string_view trimWhitespace(std::string_view text)
{
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

/// Removes the next word from `text`, and returns it.
inline std::string_view takeWord(std::string_view& text)
{
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\n")));
    const std::string_view word = text.substr(0, text.find_first_of(" \t\n"));
    text.remove_prefix(word.size());
    return word;
}

/// Returns nullopt unless all of `text` is a number in the range of `Integer`.
template <typename Integer>
std::optional<Integer> parseInteger(std::string_view text, int base = 10)
{
    Integer value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

} // namespace gclens::live
