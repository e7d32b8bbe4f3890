#pragma once

#include "jfr/reader/byte_reader.h"

#include <optional>
#include <string>

namespace gclens::jfr {

/// A string in one of JFR's encodings.
struct EncodedString {
    /// Advances `reader` past the string. Throws CorruptInputError.
    explicit EncodedString(ByteReader& reader);

    /// Returns UTF-8, cut off at maxTextBytes code units. The result is empty for null and for a `poolKey`.
    std::string decodeText() const;

    std::uint8_t tag = 0;
    std::string_view bytes;
    std::optional<std::uint64_t> poolKey; ///< Set if the text is in the pool of java.lang.String.
};

} // namespace gclens::jfr
