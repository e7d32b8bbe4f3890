#pragma once

#include <string_view>

namespace gclens {

/// Returns true if `text` is `word` with a few typing errors, in another letter case, or abbreviated.
bool isMisspellingOf(std::string_view text, std::string_view word);

} // namespace gclens
