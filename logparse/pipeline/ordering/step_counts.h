#pragma once

#include <cstddef>

namespace gclens {

/// The number of steps in each direction between consecutive keys.
struct StepCounts {
    std::size_t forwardCount = 0;
    std::size_t backwardCount = 0;

    void addStep(bool isForward, bool isBackward)
    {
        forwardCount += isForward ? 1U : 0U;
        backwardCount += isBackward ? 1U : 0U;
    }
    /// A single backward step is a restart or a late batch.
    bool isNewestFirst() const { return backwardCount >= 2 && backwardCount > 2 * forwardCount; }
};

} // namespace gclens
