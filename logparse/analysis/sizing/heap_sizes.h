#pragma once

#include "core/units.h"

namespace gclens::sizing {

/// G1 needs at least this number of regions to size its generations.
constexpr double minRegionCount = 64;

Bytes roundUpToMultiple(Bytes size, Bytes unit);
/// Rounds `size` up to 1, 1.25, 1.5 or 1.75 times a power of two, and to at least 16 MB.
Bytes roundUpHeapSize(Bytes size);
/// Returns the smallest result of roundUpHeapSize() above `size`.
inline Bytes getNextHeapSize(Bytes size)
{
    return roundUpHeapSize(size + Bytes(1));
}

/// Returns the memory to allow for a size that Native Memory Tracking measured. It sees neither the
/// allocations of native libraries nor the overhead of malloc.
inline Bytes addNativeMemoryMargin(Bytes measuredSize)
{
    return measuredSize * 1.25 + mebibytes(64);
}

} // namespace gclens::sizing
