#include "app/cli/commands.h"
#include "app/cli/heap_inspection.h"
#include "app/cli/loaded_dump.h"
#include "app/cli/options.h"
#include "app/report/text_renderer.h"

namespace gclens {
namespace {

struct HeapCommandOptions {
    std::string dumpPath;
    std::optional<std::string> baselinePath;
    std::optional<std::string> objectId;
    std::optional<std::string> sql;
    bool isHistogramOnly = false;
    bool printsJson = false;
};

std::string formatHeapOutput(const HeapCommandOptions& options)
{
    if (options.isHistogramOnly) {
        const auto histogram = loadDumpHistogram(options.dumpPath);
        return options.printsJson ? formatHistogramJson(*histogram)
                                  : renderText(buildHistogramReport(*histogram));
    }
    if (options.dumpPath == "-" && options.baselinePath == "-")
        throw SelectionError("DUMP and --baseline cannot both be standard input.");
    const auto dump = loadDump(options.dumpPath);
    std::optional<heapdump::HeapDifference> difference;
    if (options.baselinePath) {
        const auto baseline = loadDump(*options.baselinePath);
        if (dump->getHistogram().dumpTime - baseline->getHistogram().dumpTime < 0s)
            printError("The baseline was taken after the dump, so growth appears as a decrease.");
        difference = heapdump::compareDumps(*baseline, *dump);
    }
    const heapdump::HeapDifference* changes = difference ? &*difference : nullptr;
    return options.printsJson ? formatHeapJson(*dump, changes) : renderText(buildHeapReport(*dump, changes));
}

} // namespace

Command defineHeapCommand(CLI::App& app)
{
    const auto options = std::make_shared<HeapCommandOptions>();
    const auto storeDumpPath
        = [options](const std::string& path) { options->dumpPath = removeLiteralSuffix(path); };
    app.add_option_function<std::string>("DUMP", storeDumpPath,
                                         "HPROF file, archive, or - for standard input")
        ->required()
        ->type_name("");
    const auto storeBaselinePath = [options](const std::string& path) { options->baselinePath = path; };
    CLI::Option* baselineOption = app.add_option_function<std::string>("--baseline", storeBaselinePath,
                                                                       "An earlier dump, to find what grew")
                                      ->type_name("DUMP");
    CLI::Option* histogramOption = app.add_flag("--histogram", options->isHistogramOnly,
                                                "Print only the class histogram, which needs little memory")
                                       ->excludes(baselineOption);
    CLI::Option* objectOption
        = app.add_option_function<std::string>(
                 "--object", [options](const std::string& id) { options->objectId = id; },
                 "Print an object's contents, referrers and path")
              ->type_name("ID")
              ->excludes(baselineOption, histogramOption);
    app.add_option_function<std::string>(
           "--query", [options](const std::string& sql) { options->sql = sql; },
           "Run a SELECT on objects, refs, classes, roots, threads or frames")
        ->type_name("SQL")
        ->excludes(baselineOption, histogramOption, objectOption);
    app.add_flag("--json", options->printsJson, "Print one JSON object");
    return [options] {
        if (options->sql)
            printHeapQuery(options->dumpPath, *options->sql, options->printsJson);
        else if (options->objectId)
            printHeapObject(options->dumpPath, *options->objectId, options->printsJson);
        else
            printOutput(formatHeapOutput(*options));
        return ExitStatus::Success;
    };
}

} // namespace gclens
