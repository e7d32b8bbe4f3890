#pragma once

#include <bitset>
#include <span>
#include <string_view>
#include <vector>

namespace gclens {

/// Searches for several strings in one pass, several times as fast as memmem() finds one. It tests one word
/// in every few bytes against the words at the ends of the markers, and compares only around a match.
class MarkerSearch {
public:
    /// Each of `markers` must have at least 8 bytes. The search is faster if the shortest is longer.
    explicit MarkerSearch(std::vector<std::string_view> markers);

    bool containsMarker(std::string_view text) const;

private:
    std::vector<std::string_view> m_markers;
    std::size_t m_stride = 0;
    std::bitset<std::size_t{1} << 16> m_wordHashes;
};

} // namespace gclens
