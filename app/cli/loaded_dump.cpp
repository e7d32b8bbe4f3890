#include "app/cli/loaded_dump.h"

#include "app/cli/terminal_progress.h"
#include "workspace/importers/heap_dump_importer.h"

#include <fmt/core.h>

namespace gclens {
namespace {

std::shared_ptr<const HeapDumpArtifact> findOnlyDump(const std::string& path)
{
    const HeapDumpList dumps = findHeapDumps(Workspace({{path}}).importArtifacts());
    if (dumps.empty()) {
        throw InputError(
            fmt::format("{} contains no HPROF heap dump. Take one with \"jcmd PID GC.heap_dump heap.hprof\".",
                        path == "-" ? standardInputName : path));
    }
    if (dumps.size() > 1) {
        throw SelectionError(
            fmt::format("{} contains {} heap dumps, such as {} and {}. Specify the file of one.", path,
                        dumps.size(), dumps[0]->getName(), dumps[1]->getName()));
    }
    return dumps.front();
}

ReadDumpResult readOnlyDump(const std::string& path, bool isHistogramOnly)
{
    const JvmInstance jvm;
    const auto artifact = findOnlyDump(path);
    ReadDumpResult result
        = readDump(*artifact, isHistogramOnly, {.jvm = jvm, .runWithProgress = runWithTerminalProgress});
    for (const std::string& warning :
         result.dump ? result.dump->graph.getWarnings() : result.histogram->warnings)
        printError(fmt::format("{}: {}", artifact->getName(), warning));
    return result;
}

} // namespace

std::shared_ptr<const heapdump::HeapHistogram> loadDumpHistogram(const std::string& path)
{
    return readOnlyDump(path, true).histogram;
}

std::shared_ptr<const heapdump::HeapDump> loadDump(const std::string& path)
{
    return readOnlyDump(path, false).dump;
}

} // namespace gclens
