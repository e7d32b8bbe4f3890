#pragma once

#include "heapdump/hprof/file_index.h"
#include "heapdump/large_array.h"

namespace gclens::heapdump {

/// Maps object indexes to ids and back, without sorting or searching. A bitmap marks the occupied addresses,
/// in the 32 KB pages that contain an object. Where the file is in address order, the rank of an id's bit
/// gives its index. Elsewhere, as in a dump from ZGC, it gives a position in a table of indexes.
class IdIndex {
public:
    static constexpr std::size_t maxBatchSize = 512;

    IdIndex(const FileIndex& fileIndex, std::size_t objectCount);

    /// Returns false if `id` contradicts the first pass. Threads may set different objects.
    bool setId(ObjectIndex object, ObjectId id)
    {
        m_keys.setValue(object, toKey(id));
        return isInRange(id);
    }
    /// Call it once, after every setId(). Returns the number of objects whose id an earlier object has.
    std::int64_t buildLookupTable(std::size_t workerCount, const LoadContext& context);

    ObjectId getId(ObjectIndex object) const { return m_minId + (m_keys[object] << m_shift); }
    ObjectIndex findObject(ObjectId id) const;
    /// As findObject(), for up to maxBatchSize ids. The cache misses of separate loops overlap.
    void findObjects(std::span<const ObjectId> ids, std::uint32_t* objects) const;

private:
    static constexpr std::uint32_t bitsPerWord = 32;
    static constexpr std::uint32_t wordsPerPage = 128;
    static constexpr std::uint32_t keysPerPage = bitsPerWord * wordsPerPage;

    /// Marks a position in m_unorderedObjects, whose first entry is noObject. Any other is an object index.
    static constexpr std::uint32_t unorderedFlag = 1U << 31U;

    struct Word {
        std::uint32_t bits = 0;
        std::uint32_t firstPosition = 0; ///< Of the lowest set bit.
    };

    std::uint64_t toKey(ObjectId id) const { return (id - m_minId) >> m_shift; }
    bool isInRange(ObjectId id) const
    {
        return id - m_minId <= m_idRange && toKey(id) << m_shift == id - m_minId;
    }
    std::size_t findWordIndex(std::uint64_t key) const;
    static std::uint32_t computePosition(Word word, std::uint64_t key);
    ObjectIndex resolvePosition(std::uint32_t position) const
    {
        return position < unorderedFlag ? position : m_unorderedObjects[position - unorderedFlag];
    }
    /// Returns the number of repeated ids.
    std::int64_t markAddresses();

    ObjectId m_minId;
    ObjectId m_idRange;
    unsigned m_shift;
    std::size_t m_objectCount;
    PackedArray m_keys;
    IdMap m_pageIndexes;
    std::vector<Word> m_words; // The first page is empty, and stands for every absent one.
    LargeArray<ObjectIndex> m_unorderedObjects;
};

} // namespace gclens::heapdump
