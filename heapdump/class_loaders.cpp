#include "heapdump/class_loaders.h"

#include "heapdump/heap_dump.h"

#include <algorithm>
#include <map>

namespace gclens::heapdump {

std::vector<ClassLoader> findClassLoaders(const HeapDump& dump)
{
    std::map<ObjectId, ClassLoader> loadersById;
    for (const JavaClass& javaClass : dump.graph.getClasses()) {
        if (javaClass.object == noObject)
            continue;
        ClassLoader& loader = loadersById[javaClass.loaderId];
        loader.classCount += javaClass.elementType ? 0 : 1;
        loader.instanceCount += javaClass.instanceCount;
        loader.shallowBytes += javaClass.shallowBytes;
    }
    std::vector<ClassLoader> loaders;
    for (auto& [id, loader] : loadersById) {
        loader.object = dump.graph.findObject(id);
        loader.name = id == 0           ? "<bootstrap>"
            : loader.object == noObject ? "<missing>"
                                        : dump.graph.getClass(loader.object).name;
        loaders.push_back(std::move(loader));
    }
    std::ranges::stable_sort(loaders, std::greater(), &ClassLoader::classCount);
    return loaders;
}

std::vector<DuplicateClass> findDuplicateClasses(const HeapDump& dump)
{
    std::map<std::string_view, std::vector<ClassIndex>> classesByName;
    for (const JavaClass& javaClass : dump.graph.getClasses()) {
        if (javaClass.object != noObject && !javaClass.elementType
            && dump.pathTree.getReachability(javaClass.object) == Reachability::Strong)
            classesByName[javaClass.name].push_back(javaClass.object);
    }
    std::vector<DuplicateClass> duplicates;
    for (auto& [name, classes] : classesByName) {
        // Before JDK 15, the anonymous classes of one loader, such as LambdaForm$MH, share a name.
        const auto getLoaderId = [&](ClassIndex index) { return dump.graph.getClasses()[index].loaderId; };
        if (std::ranges::adjacent_find(classes, std::not_equal_to(), getLoaderId) != classes.end())
            duplicates.push_back({std::string(name), std::move(classes)});
    }
    std::ranges::stable_sort(duplicates, std::greater(),
                             [](const DuplicateClass& duplicate) { return duplicate.classes.size(); });
    return duplicates;
}

} // namespace gclens::heapdump
