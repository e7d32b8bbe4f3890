#include "heapdump/load_progress.h"

#include <algorithm>
#include <array>
#include <utility>

namespace gclens::heapdump {

std::string_view getStageLabel(LoadStage stage)
{
    constexpr std::array labels{"Extracting the dump", "Counting objects",     "Indexing objects",
                                "Reading references",  "Computing dominators", "Computing retained sizes"};
    return labels.at(std::to_underlying(stage));
}

double LoadProgress::getRatio() const
{
    // The ratio at which each stage starts, from its measured share of the time.
    constexpr std::array startRatios{0.0, 0.0, 0.1, 0.25, 0.4, 0.8, 1.0};
    const std::size_t stage = std::to_underlying(getStage());
    const auto total = static_cast<double>(m_totalUnits);
    const double stageRatio = total > 0 ? std::min(1.0, static_cast<double>(m_completedUnits) / total) : 0;
    return startRatios.at(stage) + stageRatio * (startRatios.at(stage + 1) - startRatios.at(stage));
}

void LoadProgress::startStage(LoadStage stage, std::int64_t totalUnits)
{
    m_completedUnits = 0;
    m_totalUnits = totalUnits;
    m_stage = stage;
}

void LoadContext::startStage(LoadStage stage, std::int64_t totalUnits) const
{
    if (progress)
        progress->startStage(stage, totalUnits);
    advance();
}

void LoadContext::advance(std::int64_t unitCount) const
{
    if (stop.stop_requested())
        throw Cancelled();
    if (progress)
        progress->addUnits(unitCount);
}

} // namespace gclens::heapdump
