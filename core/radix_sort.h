#pragma once

#include "core/units.h"

#include <cstdint>
#include <vector>

namespace gclens {

struct KeyedRow {
    std::uint64_t key;
    EventIndex row;
};

/// A stable sort by key. On 5 million items it takes half the CPU time of Boost's pdqsort and a third of that
/// of tbb::parallel_sort. Boost's spreadsort is not stable.
void radixSort(std::vector<KeyedRow>& items);

} // namespace gclens
