#include "logparse/model/restart_chains.h"

#include <map>
#include <ranges>

namespace gclens {

std::vector<std::size_t> findRestartChains(std::span<const Interval> lifetimes)
{
    auto firstIndexes = std::views::iota(0UZ, lifetimes.size()) | std::ranges::to<std::vector>();
    std::vector<std::size_t> order = firstIndexes;
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return lifetimes[index].from; });
    std::multimap<double, std::size_t> chainsByEnd;
    for (const std::size_t index : order) {
        const auto hasEnded
            = [&](auto chain) { return chain != chainsByEnd.end() && chain->first < lifetimes[index].from; };
        if (const auto first = chainsByEnd.begin(); hasEnded(first) && !hasEnded(std::next(first))) {
            firstIndexes[index] = first->second;
            chainsByEnd.erase(first);
        }
        // An end that is unknown or before the start would break the order of the map.
        chainsByEnd.emplace(std::max(lifetimes[index].from, lifetimes[index].to), firstIndexes[index]);
    }
    return firstIndexes;
}

} // namespace gclens
