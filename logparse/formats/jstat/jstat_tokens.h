#pragma once

#include <string_view>

namespace gclens::jstat {

struct Header {
    std::string_view columnNames;
    std::string_view prefix;
};

/// A row of numbers. It is counted as a non-GC line unless it matches the preceding header.
struct DataRow {
    std::string_view line;
    std::string_view prefix; ///< The part of `line` before the first number of the row.
};

} // namespace gclens::jstat
