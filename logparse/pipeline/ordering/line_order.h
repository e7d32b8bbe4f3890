#pragma once

#include "logparse/pipeline/ordering/line_store.h"
#include "logparse/pipeline/pipeline.h"

namespace gclens {

/// The lines of one JVM in the order in which it logged them.
struct OrderedJvm {
    const LineStream* stream = nullptr;
    std::vector<std::uint32_t> groupIndexes;
};

struct LineOrder {
    std::deque<LineStream> streams;
    std::vector<OrderedJvm> jvms;
    std::vector<std::string> warnings; ///< Where the keys do not determine the order.
};

/// Takes the streams of `store`, which was filled from `plan`, and sorts them. Throws InputError and
/// Cancelled.
LineOrder computeLineOrder(LineStore& store, std::span<const PlannedSource> plan,
                           const std::stop_token& stop);

} // namespace gclens
