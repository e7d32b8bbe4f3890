#pragma once

#include "core/range.h"

#include <span>
#include <vector>

namespace gclens {

/// Decides which of several processes with the same name are restarts of each other. `lifetimes` are in
/// seconds. A process is a restart if exactly one other has ended before it and has no successor yet. Returns
/// for each process the index of the first process of its chain.
std::vector<std::size_t> findRestartChains(std::span<const Interval> lifetimes);

} // namespace gclens
