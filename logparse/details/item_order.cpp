#include "logparse/details/item_order.h"

#include <algorithm>
#include <ranges>

namespace gclens::details {
namespace {

/// Whether the JVM logs `second` before `first`.
bool isReversedPair(const Item& first, const Item& second)
{
    using enum Item::Role;
    if (first.role == ZgcCycleEnd || second.role == ZgcCycleStart)
        return first.role != second.role;
    if (first.isWholeGc && first.role == PauseEnd)
        return second.role != PauseEnd;
    if (second.isWholeGc && second.role == PauseStart)
        return first.role != PauseStart;
    const auto* firstAge = std::get_if<AgeEntry>(&first.entry);
    const auto* secondAge = std::get_if<AgeEntry>(&second.entry);
    return (firstAge && secondAge && firstAge->age > secondAge->age)
        || (first.hasName("Other") && second.role == IndentedPhase);
}

/// A timer can enclose a single line with the same name, whose children then become its own.
void removeRepeatedNames(std::vector<PhaseEntry>& phases)
{
    for (std::size_t index = 1; index < phases.size(); ++index) {
        const PhaseEntry repeated = phases[index];
        if (repeated.name != phases[index - 1].name || repeated.depth != phases[index - 1].depth + 1)
            continue;
        for (std::size_t child = index + 1; child < phases.size() && phases[child].depth > repeated.depth;
             ++child)
            --phases[child].depth;
        phases.erase(phases.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

void removeEmptyPhases(std::vector<PhaseEntry>& phases)
{
    // Backwards, so that the parent of a remaining phase remains too.
    auto firstKept = phases.end();
    for (const PhaseEntry& phase : phases | std::views::reverse) {
        if (phase.duration.getValue() > 0s || phase.workerMax.getValue() > 0s
            || (firstKept != phases.end() && firstKept->depth > phase.depth))
            *--firstKept = phase;
    }
    phases.erase(phases.begin(), firstKept);
}

} // namespace

void restoreUnifiedOrder(std::vector<Item>& items)
{
    // An export that is sorted newest first can have the lines of one timestamp in either order.
    const bool areTiesReversed
        = std::ranges::adjacent_find(items,
                                     [](const Item& first, const Item& second) {
                                         return first.time.getCount() == second.time.getCount()
                                             && isReversedPair(first, second);
                                     })
        != items.end();
    if (areTiesReversed)
        std::ranges::reverse(items);
    std::ranges::stable_sort(items, {}, [](const Item& item) { return item.time.getCount(); });
}

bool isReversedG1Record(std::span<const Item> items)
{
    const auto firstPhase = std::ranges::find_if(items, &Item::isPhase);
    return firstPhase != items.end() && std::any_of(items.begin(), firstPhase, [](const Item& item) {
               return std::holds_alternative<SpaceEntry>(item.entry);
           });
}

std::vector<PhaseEntry> nestPhases(std::span<const Item> items)
{
    constexpr std::size_t maxDepth = 12;
    struct OpenTimer {
        std::uint64_t nameHash;
        std::size_t phaseIndex;
    };
    std::vector<PhaseEntry> phases;
    std::vector<OpenTimer> timers; // Also other lines that resemble a name. They never end.
    std::vector<std::uint32_t> indents;
    for (const Item& item : items) {
        if (item.role == Item::Role::TimerStart) {
            timers.push_back({item.nameHash, phases.size()});
        } else if (item.role == Item::Role::IndentedPhase) {
            while (!indents.empty() && (indents.back() >= item.indent || indents.size() >= maxDepth))
                indents.pop_back();
            phases.push_back(std::get<PhaseEntry>(item.entry));
            phases.back().depth = static_cast<std::uint8_t>(indents.size());
            indents.push_back(item.indent);
        } else if (item.role == Item::Role::TimerEnd) {
            const auto start = std::ranges::find_last(timers, item.nameHash, &OpenTimer::nameHash).begin();
            const std::size_t index = start == timers.end() ? phases.size() : start->phaseIndex;
            timers.erase(start, timers.end());
            for (PhaseEntry& child : std::span(phases).subspan(index))
                child.depth = static_cast<std::uint8_t>(std::min<std::size_t>(child.depth + 1, maxDepth));
            phases.insert(phases.begin() + static_cast<std::ptrdiff_t>(index),
                          std::get<PhaseEntry>(item.entry));
            indents.clear();
        }
    }
    removeRepeatedNames(phases);
    removeEmptyPhases(phases);
    return phases;
}

} // namespace gclens::details
