#pragma once

#include "logparse/model/event.h"

#include <string>

namespace gclens {

struct MemoryUsage {
    Bytes used;
    Bytes committed;
    Bytes maximum;
};

/// Returns "20 MB used, 30 MB committed, 307 MB max". Unknown values are omitted.
std::string formatMemoryUsage(const MemoryUsage& usage);

/// Heap usage at one point in time.
class HeapSnapshot {
public:
    MemoryUsage& operator[](MemoryPool pool) { return m_pools[static_cast<std::size_t>(pool)]; }
    const MemoryUsage& operator[](MemoryPool pool) const { return m_pools[static_cast<std::size_t>(pool)]; }

    SourceLocation location;
    bool hasExitHeading = false; ///< It follows the "Heap" line that a JVM prints when it exits.

private:
    std::array<MemoryUsage, static_cast<std::size_t>(MemoryPool::ClassSpace) + 1> m_pools;
};

/// The output of `jmap -histo` or `jcmd GC.class_histogram`.
struct ClassHistogram {
    struct Entry {
        std::string name; ///< As in Java source: "char[]".
        std::int64_t instanceCount = 0;
        Bytes size;
    };

    SourceLocation location;
    std::vector<Entry> entries;
    bool isComplete = false; ///< The Total line was parsed, so an unlisted class has no instances.
};

} // namespace gclens
