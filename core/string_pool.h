#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

namespace gclens {

/// An index into a StringPool. StringId::None is the empty string.
// NOLINTNEXTLINE(performance-enum-size): values are string indexes, not only the named enumerator.
enum class StringId : std::uint32_t { None };

class StringPool {
public:
    StringPool() = default;
    StringPool(StringPool&&) noexcept = default;
    StringPool& operator=(StringPool&&) = default;
    ~StringPool() = default;
    /// Interns each string again, because the keys of `m_index` point into `m_strings`.
    StringPool(const StringPool& other)
    {
        for (const std::string& text : other.m_strings)
            internString(text);
    }
    StringPool& operator=(const StringPool&) = delete;

    StringId internString(std::string_view text)
    {
        if (text.empty())
            return StringId::None;
        const auto getByte
            = [text](std::size_t index) { return std::size_t{static_cast<unsigned char>(text[index])}; };
        Entry& cachedEntry
            = m_cache[(text.size() * 7 + getByte(text.size() - 1) + getByte(text.size() / 2) * 29)
                      % m_cache.size()];
        if (cachedEntry.first != text)
            cachedEntry = findOrInsert(text);
        return cachedEntry.second;
    }
    std::string_view getString(StringId id) const { return m_strings[static_cast<std::size_t>(id)]; }
    std::size_t size() const { return m_strings.size(); }

private:
    using Entry = std::pair<std::string_view, StringId>;

    Entry findOrInsert(std::string_view text);

    std::deque<std::string> m_strings{1};
    std::unordered_map<std::string_view, StringId> m_index;
    // Direct-mapped cache. A log has a few dozen distinct strings, so most lookups avoid the hash map.
    std::array<Entry, 256> m_cache{};
};

} // namespace gclens
