#include "core/radix_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace gclens {

void radixSort(std::vector<KeyedRow>& items)
{
    constexpr int digitBits = 11;
    constexpr std::uint64_t digitMask = (1U << digitBits) - 1;
    if (std::ranges::is_sorted(items, {}, &KeyedRow::key))
        return;
    std::uint64_t varyingBits = 0;
    for (const KeyedRow& item : items)
        varyingBits |= item.key ^ items.front().key;
    std::vector<KeyedRow> sorted(items.size());
    while (varyingBits != 0) {
        const int shift = std::countr_zero(varyingBits);
        std::array<std::uint32_t, digitMask + 1> bucketOffsets{};
        for (const KeyedRow& item : items)
            ++bucketOffsets[item.key >> shift & digitMask];
        std::exclusive_scan(bucketOffsets.begin(), bucketOffsets.end(), bucketOffsets.begin(), 0U);
        for (const KeyedRow& item : items)
            sorted[bucketOffsets[item.key >> shift & digitMask]++] = item;
        items.swap(sorted);
        varyingBits &= ~(digitMask << shift);
    }
}

} // namespace gclens
