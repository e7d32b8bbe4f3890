#pragma once

#include <string>
#include <string_view>

namespace gclens::envelope {

/// Sets `output` to the unescaped content of the JSON string at the start of `text`, which excludes the
/// opening quote. Returns the offset of the closing quote. If there is none, the string ends at an LF or with
/// `text`. Unlike a JSON parser, it accepts invalid UTF-8 and unknown escapes, which logs contain.
std::size_t readQuotedString(std::string_view text, std::string& output);

/// Whether `text` has a ">" that an HTML or JSON writer escaped.
bool containsEscapedMarkup(std::string_view text);

/// Replaces the HTML and JSON escapes of angle brackets and quotes.
std::string unescapeMarkup(std::string_view text);

} // namespace gclens::envelope
