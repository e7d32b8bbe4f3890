#pragma once

#include "logparse/pipeline/ordering/line_order.h"

namespace gclens {

/// The sorted line groups of all JVMs. They are kept in a temporary file, so that the events can reuse the
/// memory of the keys.
class GroupQueue {
public:
    struct Jvm {
        std::string streamName;
        std::size_t groupCount = 0;
        bool hasAdjacentDuplicates = false;
    };

    struct Entry {
        LineGroup group;
        std::uint32_t inputIndex = 0; ///< The index of `group` in its stream.
        bool followsMissingFile = false;
        std::uint32_t endLineHash = 0; ///< See findEndLineHash().
    };

    GroupQueue(const LineOrder& order, std::span<const PlannedSource> plan);

    const std::vector<Jvm>& getJvms() const { return m_jvms; }
    /// The queue must not be empty. The result is valid until the next call of either method.
    const Entry& peekEntry();
    void popEntry() { ++m_cacheIndex; }

private:
    std::vector<Jvm> m_jvms;
    SpillBuffer m_entryBytes;
    std::int64_t m_readOffset = 0;
    std::vector<Entry> m_cache;
    std::size_t m_cacheIndex = 0;
};

} // namespace gclens
