// Benchmarks of heap dump analysis.
#include "app/window/heap/class_rows.h"
#include "app/window/heap/member_rows.h"
#include "heapdump/inspection/merged_paths.h"
#include "heapdump/inspection/object_lists.h"
#include "heapdump/inspection/retention_summary.h"
#include "tests/bench/bench.h"

#include <fmt/format.h>

#include <filesystem>

namespace gclens::bench {
namespace {

std::string formatMilliseconds(const std::function<void()>& task)
{
    const auto start = std::chrono::steady_clock::now();
    task();
    return fmt::format(
        "{:.0f} ms",
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
}

} // namespace

void benchmarkHeapCommands(const StringList& dumps)
{
    printHeader(
        "heap. Targets on the 500 MB dump, as ratios to md5sum's time: 0.35 in 100 MB for the histogram; 2.9 "
        "in 48 "
        "bytes per object for the report. At most 11 times the time and the memory for 10 times the size.",
        {"Dump", "Objects", "md5sum", "--histogram", "Ratio", "Memory", "Report", "Ratio", "Memory",
         "Bytes per object"});
    for (const std::string& dump : dumps) {
        const std::vector<ResourceUsage> usages
            = measureCommands({{"md5sum", dump},
                               {GCLENS_BINARY, "heap", dump, "--histogram", "--json"},
                               {GCLENS_BINARY, "heap", dump, "--json"}},
                              3);
        const auto objectCount
            = static_cast<double>(heapdump::readHistogram(heapdump::DumpFile(dump))->objectCount);
        StringList row{
            fmt::format("{}, {} MB", getFileName(dump), std::filesystem::file_size(dump) / 1'000'000),
            fmt::format("{:.1f} million", objectCount / 1e6), fmt::format("{:.2f} s", usages[0].seconds)};
        for (const ResourceUsage& usage : std::span(usages).subspan(1))
            row.append_range(formatUsageCells(usage, usages[0]));
        row.push_back(fmt::format("{:.0f}", usages[2].peakMegabytes * 1e6 / objectCount));
        printRow(row);
    }
}

void benchmarkHeapNavigation(const std::string& dumpPath)
{
    using namespace heapdump;
    const auto dump = analyseDump(readHistogram(DumpFile(dumpPath)));
    const std::uint32_t objectCount = dump->graph.getObjectCount();
    std::vector<std::uint32_t> childCounts(objectCount);
    for (ObjectIndex object = 0; object < objectCount; ++object) {
        if (const ObjectIndex dominator = dump->dominators.getDominator(object); dominator != noObject)
            ++childCounts[dominator];
    }
    const auto widest = static_cast<ObjectIndex>(std::ranges::max_element(childCounts) - childCounts.begin());
    ObjectIndex leaf = widest;
    while (childCounts[leaf] > 0)
        leaf = dump->dominators.findLargestChildren(leaf, 1).front();
    printHeader("The rows of the Heap page, which are built off the GUI thread. Target: 100 ms to expand, to "
                "sort and for a path.",
                {"Action", "Time"});
    const auto measureAction = [](const std::string& name, const std::function<void()>& action) {
        printRow({name, formatMilliseconds(action)});
    };
    const RowSource children = makeDominatorSource(dump, {}, widest);
    measureAction(fmt::format("Expand a node with {} children", childCounts[widest]), [&] { children({}); });
    measureAction("Sort them by class name", [&] { children({.sortColumn = 0}); });
    measureAction("Path to roots", [&] { dump->findPath(leaf); });
    measureAction("Incoming references", [&] { makeReferrerSource(dump, leaf)({}); });
    std::vector<TreeRow> classes;
    measureAction("Histogram", [&] {
        classes
            = buildHistogramRows(std::shared_ptr<const HeapHistogram>(dump, &dump->getHistogram()), dump, {});
    });
    measureAction("Instances of the largest class", [&] { classes.front().getChildren({}); });
    measureAction("Merged paths to all of them",
                  [&] { mergeRootPaths(*dump, findInstances(dump->graph, classes.front().group.classes)); });
    measureAction("Treemap", [&] { summarizeRetention(*dump, noObject); });
}

} // namespace gclens::bench
