#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace gclens::jfr {

/// Numbers distinct keys of `WordCount` words from 0, in the order of their insertion. It is searched for
/// each sample and each frame, where std::unordered_map is several times slower; Boost 1.74 has no flat hash
/// map.
template <std::size_t WordCount>
class DenseIndex {
public:
    using Key = std::array<std::uint64_t, WordCount>;

    struct Insertion {
        std::uint32_t index = 0;
        bool isNew = false;
    };

    std::size_t size() const { return m_keys.size(); }
    const Key& getKey(std::size_t index) const { return m_keys[index]; }

    std::optional<std::uint32_t> findKey(const Key& key) const
    {
        const std::uint32_t index = m_slots[findSlot(key)];
        return index == emptySlot ? std::nullopt : std::optional(index);
    }

    /// Returns the index of `key`, unless it is absent or has collided. It has no branch to mispredict, so
    /// the cache misses of consecutive calls overlap. The index must not be empty.
    std::uint32_t predictIndex(const Key& key) const
    {
        const std::uint32_t index
            = std::min(m_slots[computeFirstSlot(key)], static_cast<std::uint32_t>(m_keys.size() - 1));
        __builtin_prefetch(&m_keys[index]);
        return index;
    }

    [[gnu::always_inline]] bool hasKeyAt(std::uint32_t index, const Key& key) const
    {
        // Comparing the arrays would call memcmp().
        std::uint64_t difference = 0;
        for (std::size_t word = 0; word < WordCount; ++word)
            difference |= m_keys[index][word] ^ key[word];
        return difference == 0;
    }

    [[gnu::always_inline]] Insertion insertKey(const Key& key)
    {
        const std::size_t slot = findSlot(key);
        if (m_slots[slot] != emptySlot) [[likely]]
            return {m_slots[slot], false};
        return {appendKey(slot, key), true};
    }

private:
    static constexpr std::uint32_t emptySlot = ~std::uint32_t{0};

    std::size_t computeFirstSlot(const Key& key) const
    {
        std::uint64_t hash = 0;
        for (const std::uint64_t word : key)
            hash = (hash ^ (hash >> 29) ^ word) * 0x9e3779b97f4a7c15;
        return hash >> m_shift;
    }

    [[gnu::always_inline]] std::size_t findSlot(const Key& key) const
    {
        std::size_t slot = computeFirstSlot(key);
        while (m_slots[slot] != emptySlot && !hasKeyAt(m_slots[slot], key))
            slot = (slot + 1) & (m_slots.size() - 1);
        return slot;
    }

    [[gnu::noinline]] std::uint32_t appendKey(std::size_t slot, const Key& key)
    {
        m_slots[slot] = static_cast<std::uint32_t>(m_keys.size());
        m_keys.push_back(key);
        // Few slots are used, as each collision is a mispredicted branch.
        if (4 * m_keys.size() > m_slots.size()) {
            m_slots.assign(2 * m_slots.size(), emptySlot);
            --m_shift;
            for (std::uint32_t index = 0; index < m_keys.size(); ++index)
                m_slots[findSlot(m_keys[index])] = index;
        }
        return static_cast<std::uint32_t>(m_keys.size() - 1);
    }

    std::vector<Key> m_keys;
    std::vector<std::uint32_t> m_slots = std::vector<std::uint32_t>(4, emptySlot);
    int m_shift = 62;
};

} // namespace gclens::jfr
