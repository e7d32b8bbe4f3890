#include "heapdump/duplicate_finder.h"

#include "heapdump/object_reader.h"

namespace gclens::heapdump {

DuplicateFinder::DuplicateFinder(const ObjectGraph& graph)
    : m_graph(graph)
{
    std::size_t arrayCount = 0;
    std::size_t stringCount = 0;
    for (const JavaClass& javaClass : graph.getClasses()) {
        const auto count = static_cast<std::size_t>(javaClass.instanceCount);
        arrayCount += javaClass.elementType.value_or(ValueType::Object) != ValueType::Object ? count : 0;
        stringCount += javaClass.name == "java.lang.String" ? count : 0;
    }
    m_arrays = LargeArray<ArrayEntry>(arrayCount);
    m_strings = LargeArray<std::uint32_t>(stringCount);
}

void DuplicateFinder::assignStringsToArrays()
{
    const std::span arrays(m_arrays.begin(), m_arrayCount);
    auto entry = arrays.begin();
    for (const std::uint32_t string : std::span(m_strings.begin(), m_stringCount)) {
        const ObjectIndex array = string & ~utf16Flag;
        // Consecutive strings usually have consecutive arrays.
        if (entry != arrays.end())
            ++entry;
        if (entry == arrays.end() || entry->array != array)
            entry = std::ranges::lower_bound(arrays, array, {}, &ArrayEntry::array);
        if (entry != arrays.end() && entry->array == array)
            entry->stringCount = (entry->stringCount + 1) | (string & utf16Flag);
    }
    m_strings = {};
    // Equal bytes are a different value with another coder, and when they back no string.
    for (ArrayEntry& array : arrays)
        array.hash += array.stringCount == 0 ? 0 : array.stringCount < utf16Flag ? 1 : 2;
}

/// Most arrays are unique. A bitmap of hashes removes most of those, which is faster than sorting them.
std::span<DuplicateFinder::ArrayEntry> DuplicateFinder::removeUniqueArrays()
{
    const std::span arrays(m_arrays.begin(), m_arrayCount);
    const std::size_t bitCount = std::bit_ceil(8 * arrays.size());
    BitArray isSeen(bitCount);
    BitArray isRepeated(bitCount);
    for (const ArrayEntry& entry : arrays) {
        const std::size_t bit = entry.hash & (bitCount - 1);
        isRepeated.setBit(bit, isSeen[bit] || (entry.stringCount & ~utf16Flag) > 1);
        isSeen.setBit(bit);
    }
    const auto isUnique = [&](const ArrayEntry& entry) { return !isRepeated[entry.hash & (bitCount - 1)]; };
    return {arrays.begin(), std::ranges::remove_if(arrays, isUnique).begin()};
}

void DuplicateFinder::findDuplicates(std::int64_t stringSize, Waste& waste, const LoadContext& context)
{
    struct StringGroup {
        ObjectIndex array;
        bool isUtf16;
        std::int64_t count;
        std::int64_t wastedBytes;
    };

    assignStringsToArrays();
    const std::span<ArrayEntry> arrays = removeUniqueArrays();
    context.advance();
    std::ranges::sort(arrays, {}, &ArrayEntry::hash);
    context.advance();
    WasteList<StringGroup> strings;
    for (auto first = arrays.begin(), end = first; first != arrays.end(); first = end) {
        std::int64_t stringCount = 0;
        for (; end != arrays.end() && end->hash == first->hash; ++end)
            stringCount += end->stringCount & ~utf16Flag;
        const std::int64_t arrayBytes = (end - first - 1) * m_graph.getShallowSize(first->array);
        if (stringCount > 1)
            strings.entries.push_back({first->array, first->stringCount >= utf16Flag, stringCount,
                                       arrayBytes + (stringCount - 1) * stringSize});
        else if (arrayBytes > 0)
            waste.duplicateArrays.entries.push_back({first->array, end - first, arrayBytes});
    }
    finishWasteList(waste.duplicateArrays);
    finishWasteList(strings);

    waste.duplicateStrings.wastedBytes = strings.wastedBytes;
    ObjectReader reader(m_graph);
    for (const auto& [array, isUtf16, count, wastedBytes] : strings.entries) {
        waste.duplicateStrings.entries.push_back(
            {.value = reader.readCharacters(array, isUtf16, DuplicateString::maxValueLength),
             .length = m_graph.getArrayLength(array) / (isUtf16 ? 2 : 1),
             .array = array,
             .count = count,
             .wastedBytes = wastedBytes});
    }
}

} // namespace gclens::heapdump
