#pragma once

#include "logparse/lexer/tokens.h"

namespace gclens::snapshot {

/// The following values belong to `pool`. If `pool` is empty, they belong to an untracked memory pool.
struct PoolHeading {
    std::optional<MemoryPool> pool;
    Collector collector;
};

struct UsageValue {
    Bytes MemoryUsage::* field;
    Bytes size;
};

/// jhsdb's "committed" line for Shenandoah. It means that the preceding "capacity" is the max size.
struct CommittedSize {
    Bytes size;
};

/// The distances from the lowest printed address to the second and to the last address.
struct AddressRange {
    Bytes sizeToSecondAddress;
    Bytes sizeToLastAddress;
};

struct ClassRow {
    std::string_view name;
    std::int64_t instanceCount;
    Bytes size;
};

/// The "Heap" line that a JVM logs at exit. It identifies the input as a GC log, even one without events.
struct ExitHeading {
    Format format;
};

struct HistogramStarted { };

struct HistogramEnded { };

} // namespace gclens::snapshot
