#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/report/summary_export.h"

namespace gclens {
namespace {

struct CompareCommandOptions {
    LogOptions log;
    LogOptions before; ///< Only the selection and the JVM name of each side are used.
    LogOptions after;
    bool printsJson = false;
};

bool hasSideOptions(const LogOptions& side)
{
    return !side.jvmName.empty() || side.selection.runIndex || side.selection.hasTimeBounds();
}

/// Returns `common` with the values that `side` sets.
LogOptions mergeSideOptions(LogOptions common, const LogOptions& side, const Input& input)
{
    common.inputs = {input};
    if (!side.jvmName.empty())
        common.jvmName = side.jvmName;
    if (side.selection.runIndex)
        common.selection.runIndex = side.selection.runIndex;
    for (const auto bound : {&Selection::from, &Selection::to}) {
        if (!std::holds_alternative<std::monostate>(side.selection.*bound))
            common.selection.*bound = side.selection.*bound;
    }
    return common;
}

void printComparison(const LogView& beforeView, const LogView& afterView, bool printsJson)
{
    const ComparisonInput before(beforeView);
    const ComparisonInput after(afterView);
    const Comparison comparison = compareLogs(before, after);
    const auto formatSide = [](const ComparisonInput& input) {
        return formatSummaryJson(input.view, input.statistics, input.diagnosis);
    };
    printOutput(printsJson ? formatComparisonJson(comparison, formatSide(before), formatSide(after))
                           : formatComparisonText(comparison));
}

/// Reads the input once, because it can be a pipe.
void compareWithinInput(const LogOptions& before, const LogOptions& after, bool printsJson)
{
    if (before.jvmName.empty() != after.jvmName.empty())
        throw SelectionError("With one input, specify both --before-jvm and --after-jvm, or neither.");
    if (before.jvmName.empty()) {
        const LoadedLog loadedLog(before);
        printComparison(loadedLog.view, makeJvmView(loadedLog.instance, after.selection), printsJson);
        return;
    }
    Workspace workspace(before.inputs);
    const LoadedJvms loadedJvms = loadJvmsWithProgress(workspace, before.loadOptions);
    const LogView beforeView = makeJvmView(findJvm(loadedJvms, before.jvmName), before.selection);
    const LogView afterView = makeJvmView(findJvm(loadedJvms, after.jvmName), after.selection);
    printInputWarnings(beforeView.getLog());
    if (&afterView.getLog() != &beforeView.getLog())
        printInputWarnings(afterView.getLog());
    printComparison(beforeView, afterView, printsJson);
}

ExitStatus runCompareCommand(const CompareCommandOptions& options)
{
    const LogOptions before = mergeSideOptions(options.log, options.before, options.log.inputs.front());
    const LogOptions after = mergeSideOptions(options.log, options.after, options.log.inputs.back());
    if (options.log.inputs.size() == 1) {
        compareWithinInput(before, after, options.printsJson);
    } else {
        const LoadedLog beforeLog(before);
        printComparison(beforeLog.view, LoadedLog(after).view, options.printsJson);
    }
    return ExitStatus::Success;
}

} // namespace

Command defineCompareCommand(CLI::App& app)
{
    const auto options = std::make_shared<CompareCommandOptions>();
    addLogOptions(app, options->log)
        ->description("BEFORE and AFTER: each a log file, an archive or a directory");
    addSelectionOptions(app, "before", options->before);
    addSelectionOptions(app, "after", options->after);
    app.add_flag("--json", options->printsJson, "Print one JSON object");
    app.footer("With a --before or --after option, one input can be both sides.");
    app.callback([options] {
        const std::size_t inputCount = options->log.inputs.size();
        if (inputCount != 2
            && !(inputCount == 1 && (hasSideOptions(options->before) || hasSideOptions(options->after))))
            throw CLI::ValidationError(
                "compare", "expected 2 inputs (BEFORE and AFTER), found " + std::to_string(inputCount));
    });
    return [options] { return runCompareCommand(*options); };
}

} // namespace gclens
