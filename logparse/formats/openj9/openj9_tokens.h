#pragma once

#include "logparse/lexer/tokens.h"

namespace gclens::openj9 {

struct ExclusiveStarted {
    static constexpr bool activatesFormat = true;

    std::int64_t id;
    Duration interval; ///< Since the previous pause, on a monotonic clock.
};

struct ExclusiveEnded {
    static constexpr bool activatesFormat = true;

    Duration duration;
};

struct CollectionStarted {
    EventKind kind;
};

struct CollectionEnded {
    EventKind kind;
    Duration user;
    Duration sys;
};

enum class Pool : std::uint8_t { Heap, Nursery, Survivor, Tenure };

struct Memory {
    Pool pool;
    Bytes used;
    Bytes total;
};

struct Cause {
    std::string_view text;
};

/// The size of the objects that a scavenge copied to `pool`.
struct Copied {
    Pool pool;
    Bytes size;
};

} // namespace gclens::openj9
