#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace gclens::heapdump {

/// An open-addressing hash map to 32-bit indexes. The reader does a lookup for each object and each
/// reference, for which std::unordered_map is several times slower. Boost has a flat map only from
/// version 1.81.
class IdMap {
public:
    static constexpr std::uint32_t notFound = ~0U;

    std::uint32_t findValue(std::uint64_t key) const { return m_slots[findSlotIndex(key)].value; }

    /// Returns the value of `key`, which is `value` if the key is new.
    std::uint32_t insertValue(std::uint64_t key, std::size_t value)
    {
        Slot& slot = m_slots[findSlotIndex(key)];
        if (slot.value != notFound)
            return slot.value;
        slot = {key, static_cast<std::uint32_t>(value)};
        if (++m_size * 2 > m_slots.size())
            growTable();
        return static_cast<std::uint32_t>(value);
    }

private:
    struct Slot {
        std::uint64_t key = 0;
        std::uint32_t value = notFound;
    };

    std::size_t findSlotIndex(std::uint64_t key) const
    {
        constexpr std::uint64_t fibonacciMultiplier = 0x9e3779b97f4a7c15;
        std::size_t index = key * fibonacciMultiplier >> m_shift;
        while (m_slots[index].key != key && m_slots[index].value != notFound)
            index = (index + 1) & (~std::uint64_t{0} >> m_shift);
        return index;
    }

    [[gnu::noinline]] void growTable()
    {
        std::vector<Slot> oldSlots(m_slots.size() * 2);
        oldSlots.swap(m_slots);
        --m_shift;
        for (const Slot& slot : oldSlots) {
            if (slot.value != notFound)
                m_slots[findSlotIndex(slot.key)] = slot;
        }
    }

    std::vector<Slot> m_slots = std::vector<Slot>(64);
    unsigned m_shift = 64 - 6;
    std::size_t m_size = 0;
};

} // namespace gclens::heapdump
