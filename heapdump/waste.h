#pragma once

#include "heapdump/paths.h"

namespace gclens::heapdump {

struct DuplicateString {
    static constexpr std::size_t maxValueLength = 1024;

    std::string value; ///< Private data. At most maxValueLength UTF-16 code units.
    std::int64_t length = 0;
    ObjectIndex array = noObject; ///< One of the backing arrays.
    std::int64_t count = 0;
    std::int64_t wastedBytes = 0; ///< All strings and distinct backing arrays, except one of each.
};

/// Primitive arrays with equal contents that back no string.
struct DuplicateArray {
    ObjectIndex array = noObject; ///< One of the copies.
    std::int64_t count = 0;
    std::int64_t wastedBytes = 0;
};

struct ClassWaste {
    ClassIndex classIndex = noClass;
    std::int64_t count = 0;
    std::int64_t wastedBytes = 0;
};

/// The worst entries by descending wasted size, and the total over all entries.
template <typename Entry>
struct WasteList {
    std::vector<Entry> entries;
    std::int64_t wastedBytes = 0;
};

/// Memory that reachable objects need not occupy.
struct Waste {
    WasteList<DuplicateString> duplicateStrings;
    WasteList<DuplicateArray> duplicateArrays;
    WasteList<ClassWaste> emptyCollections; ///< The collections and their backing arrays.
    WasteList<ClassWaste> sparseCollections; ///< The unused slots of those that are under a quarter full.
    WasteList<ClassWaste> boxedValues; ///< The size of the boxes, less that of their values.
};

Waste findWaste(const ObjectGraph& graph, const PathTree& pathTree, const LoadContext& context);

} // namespace gclens::heapdump
