#pragma once

#include "heapdump/waste.h"

#include <algorithm>

namespace gclens::heapdump {

/// Sets the total of `list`, sorts it, and keeps its worst entries.
template <typename Entry>
void finishWasteList(WasteList<Entry>& list)
{
    constexpr std::ptrdiff_t maxEntryCount = 100;
    for (const Entry& entry : list.entries)
        list.wastedBytes += entry.wastedBytes;
    std::ranges::stable_sort(list.entries, std::greater(), &Entry::wastedBytes);
    list.entries.erase(list.entries.begin() + std::min(std::ssize(list.entries), maxEntryCount),
                       list.entries.end());
    list.entries.shrink_to_fit();
}

/// Groups primitive arrays, and the strings that they back, by a 64-bit hash of their contents.
class DuplicateFinder {
public:
    explicit DuplicateFinder(const ObjectGraph& graph);

    /// Arrays must be added in ascending order.
    void addArray(ObjectIndex array, std::uint64_t contentHash)
    {
        m_arrays[m_arrayCount++] = {contentHash, array, 0};
    }
    void addString(ObjectIndex array, bool isUtf16)
    {
        m_strings[m_stringCount++] = array | (isUtf16 ? utf16Flag : 0);
    }

    void findDuplicates(std::int64_t stringSize, Waste& waste, const LoadContext& context);

private:
    static constexpr std::uint32_t utf16Flag = 1U << 31U;

    struct ArrayEntry {
        std::uint64_t hash;
        ObjectIndex array;
        std::uint32_t stringCount; ///< Includes utf16Flag.
    };

    void assignStringsToArrays();
    std::span<ArrayEntry> removeUniqueArrays();

    const ObjectGraph& m_graph;
    LargeArray<ArrayEntry> m_arrays;
    std::size_t m_arrayCount = 0;
    LargeArray<std::uint32_t> m_strings; // The backing array of each, with utf16Flag.
    std::size_t m_stringCount = 0;
};

} // namespace gclens::heapdump
