#include "heapdump/heap_dump.h"

#include "core/formatting.h"
#include "core/parallel.h"
#include "heapdump/available_memory.h"
#include "heapdump/graph/dominators.h"
#include "heapdump/graph/graph_builder.h"
#include "heapdump/hprof/file_scan.h"

#include <fmt/core.h>

namespace gclens::heapdump {
namespace {

/// An edge has 31 bits for its target.
constexpr std::int64_t maxObjectCount = 2'000'000'000;
/// The references include one from each object to its class.
constexpr std::int64_t maxReferenceCount = 4'200'000'000;

Bytes estimateMemory(std::int64_t objectCount, std::int64_t edgeCount)
{
    constexpr std::int64_t bytesPerObject = 36;
    constexpr std::int64_t bytesPerEdge = 8;
    return Bytes(bytesPerObject * objectCount + bytesPerEdge * edgeCount);
}

[[noreturn]] void throwTooLarge(const HeapHistogram& histogram, std::int64_t edgeCount,
                                std::string_view cause)
{
    throw DumpTooLargeError(
        fmt::format("{} has {}, whose analysis needs about {} of memory, but {}. Its class histogram needs "
                    "little memory: gclens heap --histogram.",
                    histogram.file.getName(), formatCount(histogram.objectCount, "object"),
                    formatBytes(estimateMemory(histogram.objectCount, edgeCount)), cause));
}

void checkLimits(const HeapHistogram& histogram, std::int64_t edgeCount, Bytes availableMemory)
{
    if (histogram.objectCount > maxObjectCount)
        throwTooLarge(histogram, edgeCount,
                      fmt::format("the limit is {}", formatCount(maxObjectCount, "object")));
    if (histogram.objectCount + edgeCount > maxReferenceCount)
        throwTooLarge(histogram, edgeCount,
                      fmt::format("it exceeds the limit of {}", formatCount(maxReferenceCount, "reference")));
    if (estimateMemory(histogram.objectCount, edgeCount) > availableMemory)
        throwTooLarge(histogram, edgeCount,
                      fmt::format("only {} is available", formatBytes(availableMemory)));
}

void sumReachability(HeapDump& dump)
{
    dump.classReachability.resize(dump.graph.getClasses().size());
    for (ObjectIndex object = 0; object < dump.graph.getObjectCount(); ++object) {
        const Reachability reachability = dump.pathTree.getReachability(object);
        if (reachability == Reachability::Strong)
            continue;
        const bool isWeak = reachability == Reachability::Weak;
        for (ReachabilityTotals* totals :
             {&dump.reachability, &dump.classReachability[dump.graph.getClassIndex(object)]}) {
            ++(isWeak ? totals->weaklyReachableCount : totals->unreachableCount);
            (isWeak ? totals->weaklyReachableBytes : totals->unreachableBytes)
                += dump.graph.getShallowSize(object);
        }
    }
}

void analyseGraph(HeapDump& dump, const LoadContext& context)
{
    constexpr double minSuspectRatio = 0.1;
    const ObjectGraph& graph = dump.graph;
    const LoadContext contextWithoutProgress{context.stop};
    const auto buildDominatorTree
        = [&] { dump.dominators = DominatorTree(graph, computeDominators(graph, context), context); };
    const auto analyseReachableObjects = [&] {
        dump.pathTree = PathTree(graph, contextWithoutProgress);
        sumReachability(dump);
        dump.waste = findWaste(graph, dump.pathTree, contextWithoutProgress);
        dump.directBuffers = findDirectBuffers(graph, dump.pathTree, contextWithoutProgress);
        dump.classLoaders = findClassLoaders(dump);
        dump.duplicateClasses = findDuplicateClasses(dump);
    };
    parallelInvoke(getWorkerCount(dump.getHistogram().file) > 1,
                   {buildDominatorTree, analyseReachableObjects});
    dump.suspects = findSuspects(dump, minSuspectRatio, context);
}

} // namespace

std::shared_ptr<const HeapDump> analyseDump(const std::shared_ptr<const HeapHistogram>& histogram,
                                            const LoadContext& context, Bytes availableMemory)
{
    availableMemory = availableMemory.valueOr(readAvailableMemory());
    std::int64_t edgeCount = histogram->objectCount * 3 / 2; // A typical heap, until the edges are counted.
    checkLimits(*histogram, edgeCount, availableMemory);
    try {
        GraphBuilder builder(histogram, context);
        edgeCount = static_cast<std::int64_t>(builder.indexObjects());
        checkLimits(*histogram, edgeCount, availableMemory);
        const auto dump = std::make_shared<HeapDump>(builder.readEdges());
        analyseGraph(*dump, context);
        return dump;
    } catch (const std::bad_alloc&) {
        throwTooLarge(*histogram, edgeCount, "the system refused an allocation");
    }
}

} // namespace gclens::heapdump
