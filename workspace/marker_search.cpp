#include "workspace/marker_search.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace gclens {
namespace {

constexpr std::size_t markerWordBytes = sizeof(std::uint64_t);

std::size_t hashMarkerWord(const char* bytes)
{
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word * 0x9e3779b97f4a7c15 >> 48;
}

} // namespace

MarkerSearch::MarkerSearch(std::vector<std::string_view> markers)
    : m_markers(std::move(markers))
{
    if (m_markers.empty())
        return;
    m_stride = std::ranges::min(m_markers, {}, &std::string_view::size).size() - markerWordBytes + 1;
    for (const std::string_view marker : m_markers) {
        for (std::size_t shift = 0; shift < m_stride; ++shift)
            m_wordHashes.set(hashMarkerWord(&marker[marker.size() - markerWordBytes - shift]));
    }
}

bool MarkerSearch::containsMarker(std::string_view text) const
{
    for (std::size_t offset = 0; m_stride > 0 && offset + markerWordBytes <= text.size();
         offset += m_stride) {
        if (!m_wordHashes[hashMarkerWord(&text[offset])]) [[likely]]
            continue;
        for (std::size_t shift = 0; shift < m_stride; ++shift) {
            const std::string_view prefix = text.substr(0, offset + markerWordBytes + shift);
            if (std::ranges::any_of(m_markers,
                                    [&](std::string_view marker) { return prefix.ends_with(marker); }))
                return true;
        }
    }
    return false;
}

} // namespace gclens
