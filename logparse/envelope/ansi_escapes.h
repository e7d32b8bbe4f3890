#pragma once

#include <span>
#include <string_view>

namespace gclens {

/// Removes ANSI escape sequences and replaces no-break spaces (from text copied from web pages) with spaces.
/// Modifies `line` in place.
std::span<char> stripAnsiEscapes(std::span<char> line);

/// Whether `text` may contain an escape sequence or a no-break space for stripAnsiEscapes() to process.
bool mayContainAnsiEscapes(std::string_view text);

} // namespace gclens
