#pragma once

#include <string>
#include <string_view>

namespace gclens {

/// The name of the process that wrote a line, taken from the line's prefix.
struct StreamName {
    std::string_view text; ///< Empty if the prefix has no name.
    /// False if another prefix, such as a thread name, can have the same syntax.
    bool isDefinite = false;
};

/// `prefix` is the part of a line before the JVM's text. The result points into it.
StreamName findStreamName(std::string_view prefix);

/// Returns true for a word of a prefix that cannot name a process, such as a time or a number.
bool isNamelessWord(std::string_view word);

using WordPredicate = bool (*)(std::string_view word);
/// Sets `label` to the words of `prefix` that are not excluded.
void buildPrefixLabel(std::string_view prefix, std::string& label, WordPredicate isExcluded = isNamelessWord);
/// As buildPrefixLabel(), unless `prefix` has a stream name.
void buildStreamLabel(std::string_view prefix, std::string& label, WordPredicate isExcluded = isNamelessWord);

} // namespace gclens
