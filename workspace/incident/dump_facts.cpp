#include "workspace/incident/dump_facts.h"

#include "heapdump/diagnosis.h"

#include <map>

namespace gclens {
namespace {

void addClassLoaderFacts(const heapdump::HeapDump& dump, DumpFacts& facts)
{
    struct LoaderGroup {
        std::vector<heapdump::ObjectIndex> loaders;
        std::int64_t classCount = 0;
    };
    std::map<std::string_view, LoaderGroup> groups;
    facts.classCount = 0;
    for (const heapdump::ClassLoader& loader : dump.classLoaders) {
        facts.classCount += loader.classCount;
        if (loader.object == heapdump::noObject || loader.name.contains("ClassLoaders$")
            || loader.name.contains("Launcher$")
            || dump.pathTree.getReachability(loader.object) != heapdump::Reachability::Strong)
            continue;
        groups[loader.name].loaders.push_back(loader.object);
        groups[loader.name].classCount += loader.classCount;
    }
    if (groups.empty())
        return;
    const auto& [name, group]
        = *std::ranges::max_element(groups, {}, [](const auto& entry) { return entry.second.classCount; });
    // The newest loader is in use, and so has another owner than those that leaked.
    constexpr std::size_t maxSampleCount = 9;
    std::map<std::string, int> ownerCounts;
    for (std::size_t index = 0; index < group.loaders.size();
         index += group.loaders.size() / maxSampleCount + 1)
        ++ownerCounts[dump.findPath(group.loaders[index]).describeOwner()];
    facts.classLoaders
        = {.className = std::string(heapdump::getSimpleClassName(name)),
           .owner
           = std::ranges::max_element(ownerCounts, {}, [](const auto& entry) { return entry.second; })->first,
           .count = group.loaders.size(),
           .classCount = group.classCount};
}

} // namespace

DumpFacts collectDumpFacts(const heapdump::HeapDump& dump)
{
    DumpFacts facts{dump.getHistogram().isTruncated ? Bytes() : Bytes(dump.getStronglyReachableBytes())};
    for (const heapdump::Suspect& suspect : dump.suspects) {
        const heapdump::PathStep* field = suspect.path.findOwningField();
        const bool hasOwnContent = suspect.instanceCount > 1 || suspect.contentInstanceCount == 0;
        facts.suspects.push_back({heapdump::describeSuspect(dump, suspect), suspect.path.describeOwner(),
                                  field ? field->className : "",
                                  hasOwnContent ? suspect.className : suspect.contentClassName,
                                  Bytes(suspect.retainedBytes), heapdump::recommendFix(suspect.path)});
    }
    addClassLoaderFacts(dump, facts);
    if (const auto buffers
        = std::ranges::find(dump.directBuffers, false, &heapdump::DirectBufferGroup::isMapped);
        buffers != dump.directBuffers.end() && !buffers->path.steps.empty())
        facts.directBuffers = {.className = {},
                               .owner = buffers->owner,
                               .count = buffers->count,
                               .size = Bytes(buffers->capacityBytes)};
    return facts;
}

} // namespace gclens
