#include "jvmreports/threads/stack_groups.h"

#include "core/formatting.h"
#include "jvmreports/threads/search.h"

#include <fmt/core.h>

#include <map>
#include <unordered_map>

namespace gclens::threads {

std::vector<StackGroup> groupByStack(const ThreadDump& dump, std::span<const ThreadIndex> threads)
{
    std::vector<StackGroup> groups;
    std::unordered_map<const Stack*, std::size_t> indexesByStack;
    for (const ThreadIndex index : threads) {
        const auto [entry, isNew] = indexesByStack.try_emplace(dump.threads[index].stack, groups.size());
        if (isNew)
            groups.push_back({{}, classifyActivity(dump.threads[index])});
        groups[entry->second].threads.push_back(index);
    }
    std::ranges::stable_sort(groups, std::greater(),
                             [](const StackGroup& group) { return group.threads.size(); });
    return groups;
}

std::vector<StackGroup> groupByStack(const ThreadDump& dump)
{
    return groupByStack(dump, selectThreads(dump, {}));
}

void sortByRelevance(std::vector<StackGroup>& groups)
{
    std::ranges::stable_sort(groups, {}, [](const StackGroup& group) {
        return group.activity == Activity::Internal ? 2 : group.activity >= Activity::Waiting ? 1 : 0;
    });
}

std::string summarizeNames(const ThreadDump& dump, std::span<const ThreadIndex> threads)
{
    if (threads.size() == 1)
        return getDisplayName(dump.threads[threads.front()]);
    std::map<std::string, std::size_t> countsByPattern;
    for (const ThreadIndex index : threads)
        ++countsByPattern[buildNamePattern(dump.threads[index].name)];
    const auto mostFrequent
        = std::ranges::max_element(countsByPattern, {}, [](const auto& entry) { return entry.second; });
    const std::string pattern = mostFrequent->first.empty() ? "(unnamed)" : mostFrequent->first;
    return countsByPattern.size() == 1
        ? pattern
        : fmt::format("{} and {}", pattern, formatCount(threads.size() - mostFrequent->second, "other"));
}

StateCounts countStates(const ThreadDump& dump)
{
    StateCounts counts{};
    for (const Thread& thread : dump.threads)
        ++counts[std::to_underlying(thread.state)];
    return counts;
}

} // namespace gclens::threads
