#include "heapdump/graph/id_index.h"

#include "core/parallel.h"

namespace gclens::heapdump {
namespace {

/// std::popcount is a library call on the baseline x86-64, which doubles the time of a lookup.
constexpr std::uint32_t countBits(std::uint32_t bits)
{
    bits -= bits >> 1U & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2U & 0x33333333U);
    return ((bits + (bits >> 4U)) & 0x0f0f0f0fU) * 0x01010101U >> 24U;
}

} // namespace

IdIndex::IdIndex(const FileIndex& fileIndex, std::size_t objectCount)
    : m_minId(fileIndex.minId)
    , m_idRange(objectCount > 0 ? fileIndex.maxId - fileIndex.minId : 0)
    , m_shift(static_cast<unsigned>(std::countr_zero(fileIndex.idBitUnion | 1ULL << 63U)))
    , m_objectCount(objectCount)
    , m_keys(objectCount, m_idRange >> m_shift)
    , m_words(wordsPerPage)
{
}

[[gnu::always_inline]] inline std::size_t IdIndex::findWordIndex(std::uint64_t key) const
{
    const std::uint32_t page = m_pageIndexes.findValue(key / keysPerPage);
    return page == IdMap::notFound ? 0 : std::size_t{page} * wordsPerPage + key / bitsPerWord % wordsPerPage;
}

[[gnu::always_inline]] inline std::uint32_t IdIndex::computePosition(Word word, std::uint64_t key)
{
    const std::uint32_t bit = 1U << key % bitsPerWord;
    return (word.bits & bit) != 0 ? word.firstPosition + countBits(word.bits & (bit - 1)) : unorderedFlag;
}

ObjectIndex IdIndex::findObject(ObjectId id) const
{
    return isInRange(id) ? resolvePosition(computePosition(m_words[findWordIndex(toKey(id))], toKey(id)))
                         : noObject;
}

std::int64_t IdIndex::markAddresses()
{
    std::int64_t duplicateCount = 0;
    std::uint64_t previousKey = ~0ULL;
    Word* pageWords = nullptr;
    for (ObjectIndex object = 0; object < m_objectCount; ++object) {
        const std::uint64_t key = m_keys[object];
        if (key / keysPerPage != previousKey / keysPerPage || !pageWords) {
            const std::size_t page
                = m_pageIndexes.insertValue(key / keysPerPage, m_words.size() / wordsPerPage);
            m_words.resize(std::max(m_words.size(), (page + 1) * wordsPerPage));
            pageWords = &m_words[page * wordsPerPage];
        }
        Word& word = pageWords[key / bitsPerWord % wordsPerPage];
        const std::uint32_t bit = 1U << key % bitsPerWord;
        const bool continuesWord = key / bitsPerWord == previousKey / bitsPerWord && key > previousKey;
        word.firstPosition = word.bits == 0 ? object : continuesWord ? word.firstPosition : unorderedFlag;
        duplicateCount += (word.bits & bit) != 0 ? 1 : 0;
        word.bits |= bit;
        previousKey = key;
    }
    return duplicateCount;
}

std::int64_t IdIndex::buildLookupTable(std::size_t workerCount, const LoadContext& context)
{
    const std::int64_t duplicateCount = markAddresses();
    context.advance();
    std::uint32_t unorderedCount = 1;
    for (Word& word : m_words) {
        if (word.firstPosition == unorderedFlag) {
            word.firstPosition += unorderedCount;
            unorderedCount += countBits(word.bits);
        }
    }
    m_unorderedObjects = LargeArray<ObjectIndex>(unorderedCount);
    m_unorderedObjects[0] = noObject;
    // With duplicates, one thread goes backwards, so that the first object has the id.
    const std::size_t partCount = duplicateCount > 0 ? 1 : workerCount;
    parallelFor(partCount, partCount > 1, [&](std::size_t part) {
        const std::size_t begin = m_objectCount * part / partCount;
        for (std::size_t object = m_objectCount * (part + 1) / partCount; object-- > begin;) {
            const std::uint64_t key = m_keys[object];
            if (const Word word = m_words[findWordIndex(key)]; word.firstPosition > unorderedFlag)
                m_unorderedObjects[computePosition(word, key) - unorderedFlag]
                    = static_cast<ObjectIndex>(object);
        }
    });
    return duplicateCount;
}

void IdIndex::findObjects(std::span<const ObjectId> ids, std::uint32_t* objects) const
{
    std::array<const Word*, maxBatchSize> words{};
    for (std::size_t index = 0; index < ids.size(); ++index) {
        words[index] = &m_words[isInRange(ids[index]) ? findWordIndex(toKey(ids[index])) : 0];
        __builtin_prefetch(words[index]);
    }
    for (std::size_t index = 0; index < ids.size(); ++index)
        objects[index] = computePosition(*words[index], toKey(ids[index]));
    for (std::uint32_t& object : std::span(objects, ids.size()))
        object = resolvePosition(object);
}

} // namespace gclens::heapdump
