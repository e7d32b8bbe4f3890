#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace gclens::heapdump {

/// Where a collection class keeps its entries.
struct CollectionLayout {
    enum class Kind : std::uint8_t {
        Delegate, ///< Another collection.
        KeySet, ///< The keys of a map.
        Array, ///< A prefix of an array, or all of it if there is no size field.
        SparseArray, ///< The non-null elements of an array.
        PairArray, ///< Keys and values that alternate in an array.
        Ring, ///< An array, from the index in `startField` around to the first null.
        Chain, ///< Linked nodes.
        HashTable, ///< An array of chains.
        Tree,
        InlineFields, ///< One or two elements, or one mapping.
        EnumMap,
        EnumSet,
    };

    std::string_view className;
    Kind kind;
    std::string_view storageField;
    std::string_view sizeField = {};
    std::string_view keyField = {}; ///< Of a node. Empty unless the collection is a map.
    std::string_view valueField = {};
    std::string_view nextField = "next";
    std::string_view startField = {};
};

/// A class can have several layouts, for different JDKs. The first whose storage field exists applies.
std::span<const CollectionLayout> getCollectionLayouts();

} // namespace gclens::heapdump
