#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/report/sizing_report.h"
#include "app/report/summary_export.h"
#include "app/report/text_renderer.h"
#include "logparse/value_parsers.h"

namespace gclens {
namespace {

struct SizeCommandOptions {
    LogOptions log;
    Goals goals;
    std::vector<Bytes> heapSizes;
    Bytes youngGenSize;
    bool printsJson = false;
};

/// Returns an unknown value for a size that no JVM accepts.
Bytes parseHeapOptionSize(std::string_view text)
{
    const Bytes size = parseSize(text);
    return size >= mebibytes(1) && size < Bytes(maxSizeBytes) ? size : Bytes();
}

ExitStatus runSizeCommand(const SizeCommandOptions& options)
{
    const LoadedLog loadedLog(options.log);
    const Statistics statistics = statisticsOf(loadedLog.view);
    const GcDiagnosis diagnosis = diagnose(loadedLog.view, statistics, options.goals);
    if (!diagnosis.heapModel)
        throw SelectionError("The selected range contains no JVM run.");
    const std::vector<sizing::HeapPrediction> predictions
        = predictHeaps(*diagnosis.heapModel, options.heapSizes, options.youngGenSize);
    if (options.printsJson)
        printOutput(formatSizingJson(diagnosis, predictions));
    else
        printOutput(renderText({"", {{"", buildSizingBlocks(loadedLog.view, diagnosis, predictions)}}}));
    return ExitStatus::Success;
}

} // namespace

Command defineSizeCommand(CLI::App& app)
{
    const auto options = std::make_shared<SizeCommandOptions>();
    addLogOptions(app, options->log);
    const auto storeHeapSizes = [options](const std::vector<std::string>& texts) {
        for (const std::string& text : texts)
            options->heapSizes.push_back(parseOptionValue("--heap", text, parseHeapOptionSize, "4g"));
    };
    app.add_option_function<std::vector<std::string>>(
           "--heap", storeHeapSizes, "Heap size to predict; may be repeated (default: a range)")
        ->allow_extra_args(false)
        ->type_name("4g");
    addValueOption(app, "--young", options->youngGenSize, parseHeapOptionSize, "1g",
                   "Young generation size (-Xmn) for the predictions");
    app.add_flag("--json", options->printsJson, "Print one JSON object");
    addGoalOptions(app, options->goals);
    return [options] { return runSizeCommand(*options); };
}

} // namespace gclens
