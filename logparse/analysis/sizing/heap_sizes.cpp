#include "logparse/analysis/sizing/heap_sizes.h"

#include <bit>

namespace gclens::sizing {

Bytes roundUpToMultiple(Bytes size, Bytes unit)
{
    return size < Bytes(maxSizeBytes) ? unit * std::ceil(size / unit) : Bytes();
}

Bytes roundUpHeapSize(Bytes size)
{
    if (!size.hasValue())
        return {};
    size = size.clampMin(mebibytes(16));
    return roundUpToMultiple(
        size,
        Bytes(static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(size.getCount())) / 4)));
}

} // namespace gclens::sizing
