#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace gclens {

/// Finds a sequence of up to 10,000 hashes that is directly followed by a copy of itself.
class RepetitionFinder {
public:
    /// Returns n if the last n hashes equal the n before them, and otherwise 0.
    std::size_t addHash(std::uint64_t hash)
    {
        constexpr std::size_t maxHashCount = 40'000;
        if (m_hashes.size() == maxHashCount) [[unlikely]]
            m_hashes.erase(m_hashes.begin(), m_hashes.begin() + maxHashCount / 2);
        const std::size_t index = m_hashes.size();
        m_hashes.push_back(hash);
        const Occurrence earlier = recordOccurrence(index);
        if (m_period > 0 && m_period <= index && m_hashes[index - m_period] == hash)
            ++m_matchCount;
        else if (earlier.tag == getTag(hash) && earlier.index < index && m_hashes[earlier.index] == hash)
            startPeriod(earlier.index);
        else
            m_period = 0;
        return m_matchCount >= m_period && 2 * m_period <= m_hashes.size() ? std::exchange(m_period, 0) : 0;
    }

    /// The count of the latest hashes, which are all that are stored.
    std::size_t size() const { return m_hashes.size(); }

    /// Removes the copy that addHash() has just reported, so that a further copy is found too.
    void removeCopy(std::size_t period)
    {
        m_hashes.resize(m_hashes.size() - period);
        for (std::size_t index = m_hashes.size() - period; index < m_hashes.size(); ++index)
            recordOccurrence(index);
    }

    void clear()
    {
        m_hashes.clear();
        m_period = 0;
    }

private:
    struct Occurrence {
        std::uint16_t index; ///< In m_hashes.
        std::uint16_t tag; ///< Avoids a cache miss in m_hashes for most hashes that are new.
    };

    /// The first hashes of a copy may be frequent ones, whose last occurrence was not that in the original.
    void startPeriod(std::size_t earlierIndex)
    {
        const std::size_t index = m_hashes.size() - 1;
        m_period = index - earlierIndex;
        m_matchCount = 1;
        while (m_matchCount < m_period && m_matchCount <= earlierIndex
               && m_hashes[earlierIndex - m_matchCount] == m_hashes[index - m_matchCount])
            ++m_matchCount;
    }

    static std::uint16_t getTag(std::uint64_t hash) { return static_cast<std::uint16_t>(hash >> 48U); }

    /// Returns the entry that it replaces.
    Occurrence recordOccurrence(std::size_t index)
    {
        const std::uint64_t hash = m_hashes[index];
        return std::exchange(m_lastOccurrences[hash % m_lastOccurrences.size()],
                             {static_cast<std::uint16_t>(index), getTag(hash)});
    }

    std::vector<std::uint64_t> m_hashes;
    std::array<Occurrence, 4096> m_lastOccurrences{}; // By hash. An entry may be stale.
    std::size_t m_period = 0;
    std::size_t m_matchCount = 0; // The number of last hashes that equal those m_period earlier.
};

} // namespace gclens
