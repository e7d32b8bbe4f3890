#pragma once

#include "logparse/pipeline/ordering/line_store.h"

namespace gclens {

/// Whether a shipper has repeated single lines of a JVM, whose groups are at the indexes `order`.
bool hasAdjacentDuplicates(const LineGroups& groups, std::span<const std::uint32_t> order);

/// If `order` starts with the first line of a sub-millisecond pause that spans several lines, returns the
/// hash of its last line, and otherwise 0. Two such pauses within one millisecond have equal first lines.
std::uint32_t findEndLineHash(const LineGroups& groups, std::span<const std::uint32_t> order);

/// Detects repeated lines among the sorted lines of one JVM.
class DuplicateFilter {
public:
    /// With `hasAdjacentDuplicates`, a sub-millisecond event that repeats the previous one is a duplicate
    /// too.
    explicit DuplicateFilter(bool hasAdjacentDuplicates)
        : m_hasAdjacentDuplicates(hasAdjacentDuplicates)
    {
    }

    /// Call this for each `line` of each `group`, in order. `endLineHash` is from findEndLineHash().
    bool isDuplicate(const LineGroup& group, std::uint32_t endLineHash, const StoredLine& line);

private:
    static constexpr std::size_t windowSize = 1024;

    struct Entry {
        std::uint64_t messageHash = 0;
        Duration lineTime;
        Duration groupTime;
        SourceLocation location;
        std::uint32_t endLineHash = 0;
        bool mayRepeat = false;
    };

    const Entry& getEntry(std::size_t index) const { return m_window[index % windowSize]; }
    bool isRepeatedLine(const StoredLine& line, std::uint32_t endLineHash, SourceLocation location);
    bool isRepeatedContinuation(const StoredLine& line);

    std::array<Entry, windowSize> m_window; // The last accepted lines, as a ring buffer.
    std::size_t m_acceptedCount = 0;
    std::optional<std::size_t> m_originalIndex; // The accepted line that the previous line repeated.
    Duration m_lastEventTime;
    bool m_hasEvent = false;
    bool m_hasAdjacentDuplicates;
};

} // namespace gclens
