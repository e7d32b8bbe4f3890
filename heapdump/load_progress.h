#pragma once

#include "core/errors.h"

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <string_view>

namespace gclens::heapdump {

/// In the order of execution. The histogram is available after Histogram.
enum class LoadStage : std::uint8_t { Extraction, Histogram, Objects, References, Dominators, RetainedSizes };

/// Returns "Reading references" and so on.
std::string_view getStageLabel(LoadStage stage);

/// Written by the loading threads. Any thread may read it.
class LoadProgress {
public:
    LoadStage getStage() const { return m_stage; }
    /// Returns the completed part of all stages together, from 0 to 1.
    double getRatio() const;

    void startStage(LoadStage stage, std::int64_t totalUnits);
    void addUnits(std::int64_t unitCount) { m_completedUnits += unitCount; }

private:
    std::atomic<LoadStage> m_stage = LoadStage::Extraction;
    std::atomic<std::int64_t> m_completedUnits = 0;
    std::atomic<std::int64_t> m_totalUnits = 0;
};

/// Cancellation and progress for a long operation, which throws Cancelled once `stop` is requested.
struct LoadContext {
    std::stop_token stop = {};
    LoadProgress* progress = nullptr; ///< May be null.

    void startStage(LoadStage stage, std::int64_t totalUnits) const;
    /// Throws Cancelled.
    void advance(std::int64_t unitCount = 0) const;
};

} // namespace gclens::heapdump
