#pragma once

#include "logparse/load.h"

namespace gclens {

/// Loads `inputs` and computes all results that the GUI displays. Aborts if an invariant is violated.
void loadAndCheckInvariants(std::vector<Input> inputs, std::size_t blockSize);

} // namespace gclens
