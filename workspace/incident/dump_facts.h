#pragma once

#include "core/diagnosis/finding.h"

namespace gclens {

namespace heapdump {
struct HeapDump;
}

/// What the rules that span artifacts need of a heap dump. It outlives the dump, which takes much memory.
struct DumpFacts {
    struct Suspect {
        std::string description; ///< One sentence without the period.
        std::string owner; ///< "Cart.items"
        std::string ownerClassName;
        std::string contentClassName;
        Bytes retainedSize;
        std::string recommendation;
    };
    /// The class loaders of one class, or the direct buffers of one field.
    struct Group {
        std::string className;
        std::string owner;
        Count count;
        Count classCount = {};
        Bytes size = {};
    };

    Bytes reachableSize; ///< Unknown for a truncated dump.
    std::vector<Suspect> suspects = {}; ///< Largest first.
    std::optional<Group> classLoaders = {}; ///< Those with the most classes, except the JDK's three.
    Count classCount = {};
    std::optional<Group> directBuffers = {};
};

/// The result contains no string or array contents. Throws InputError.
DumpFacts collectDumpFacts(const heapdump::HeapDump& dump);

} // namespace gclens
