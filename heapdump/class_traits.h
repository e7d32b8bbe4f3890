#pragma once

#include "heapdump/histogram.h"

namespace gclens::heapdump {

/// The role that the instances of a class can have in a leak.
struct ClassTraits {
    ClassIndex nameIndex
        = noClass; ///< The first class with this name, so that a group can span class loaders.
    bool isCollection = false; ///< A top-level class of java.util, or a wrapper in Collections.
    bool isCollectionPart = false; ///< An array, or a node of a collection.
    bool isApplicationClass = false;
    bool isThreadOrLoader = false;
};

/// The result is indexed by ClassIndex.
std::vector<ClassTraits> classifyClasses(const HeapHistogram& histogram);

} // namespace gclens::heapdump
