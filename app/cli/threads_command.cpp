#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/cli/terminal_progress.h"
#include "app/report/text_renderer.h"
#include "app/report/thread_report.h"
#include "core/formatting.h"
#include "workspace/importers/thread_dump_importer.h"

namespace gclens {
namespace {

struct ThreadsCommandOptions {
    std::vector<Input> inputs;
    std::string jvmName;
    bool printsJson = false;
};

std::vector<threads::ThreadAnalysisPtr> loadThreadAnalyses(const std::vector<Input>& inputs)
{
    Workspace workspace(inputs);
    std::vector<threads::ThreadAnalysisPtr> jvms;
    runWithTerminalProgress(
        [&] { jvms = findThreadAnalyses(workspace.importSeries(threadDumpImporter)); },
        [&] { return "Read " + formatBytes(Bytes(workspace.getProgress().completedUnits)); });
    if (jvms.empty())
        throw InputError(fmt::format(
            "{} contains no thread dump. To take one, run: gclens capture PID threads -o OUT",
            inputs.size() == 1 && inputs.front().path != "-" ? inputs.front().path : "The input"));
    return jvms;
}

const threads::ThreadAnalysis& selectThreadJvm(std::span<const threads::ThreadAnalysisPtr> jvms,
                                               const std::string& jvmName)
{
    constexpr std::size_t maxListedNameCount = 12;
    std::vector<std::string_view> names;
    for (const threads::ThreadAnalysisPtr& jvm : jvms) {
        if (jvm->series.name == jvmName)
            return *jvm;
        if (names.size() <= maxListedNameCount)
            names.push_back(names.size() < maxListedNameCount ? std::string_view(jvm->series.name) : "...");
    }
    if (!jvmName.empty())
        throw SelectionError(fmt::format("No JVM has the name \"{}\". The input contains {}.", jvmName,
                                         fmt::join(names, ", ")));
    if (jvms.size() > 1)
        printError(fmt::format(
            "The input has dumps of {} JVMs. This is {}, which has the newest; --jvm selects another.",
            jvms.size(), jvms.back()->series.name));
    return *jvms.back();
}

ExitStatus runThreadsCommand(const ThreadsCommandOptions& options)
{
    const std::vector<threads::ThreadAnalysisPtr> jvms = loadThreadAnalyses(options.inputs);
    const threads::ThreadAnalysis& analysis = selectThreadJvm(jvms, options.jvmName);
    for (const std::string& warning : analysis.series.warnings)
        printError(warning);
    printOutput(options.printsJson ? formatThreadJson(analysis, jvms)
                                   : renderText(buildThreadReport(analysis, jvms)));
    return ExitStatus::Success;
}

} // namespace

Command defineThreadsCommand(CLI::App& app)
{
    const auto options = std::make_shared<ThreadsCommandOptions>();
    addFileOption(app, options->inputs, "Thread dump, console log, top -H output, archive, directory, or -")
        ->required();
    app.add_option("--jvm", options->jvmName, "Only this JVM, if the input has several")->type_name("NAME");
    app.add_flag("--json", options->printsJson, "Print one JSON object");
    return [options] { return runThreadsCommand(*options); };
}

} // namespace gclens
