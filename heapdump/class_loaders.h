#pragma once

#include "heapdump/model.h"

namespace gclens::heapdump {

struct HeapDump;

struct ClassLoader {
    ObjectIndex object = noObject; ///< noObject for the bootstrap class loader.
    std::string name; ///< "<bootstrap>", or the name of the loader's class.
    std::int64_t classCount = 0; ///< Without array classes.
    std::int64_t instanceCount = 0; ///< Of the classes that it defines.
    std::int64_t shallowBytes = 0; ///< Of these instances.
};

/// A name that several class loaders define.
struct DuplicateClass {
    std::string name;
    std::vector<ClassIndex> classes;
};

/// Returns the loaders that define a class, by descending class count.
std::vector<ClassLoader> findClassLoaders(const HeapDump& dump);
/// Counts only strongly reachable classes. The result is by descending number of definitions.
std::vector<DuplicateClass> findDuplicateClasses(const HeapDump& dump);

} // namespace gclens::heapdump
