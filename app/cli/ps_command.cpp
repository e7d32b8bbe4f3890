#include "app/cli/commands.h"
#include "app/cli/loaded_log.h"
#include "app/report/live_report.h"
#include "app/report/text_renderer.h"

namespace gclens {
namespace {

ExitStatus runPsCommand(bool printsJson)
{
    const std::vector<live::JvmSummary> jvms = live::listJvms();
    if (printsJson) {
        printOutput(formatJvmListJson(jvms));
        return ExitStatus::Success;
    }
    const TextTable table = buildJvmTable(jvms);
    printOutput(renderText({"", {{"", {table}}}}));
    if (jvms.empty())
        printError(table.emptyMessage);
    for (const live::JvmSummary& jvm : jvms) {
        if (!jvm.unavailableReason.empty())
            printError(jvm.unavailableReason);
    }
    return ExitStatus::Success;
}

} // namespace

Command definePsCommand(CLI::App& app)
{
    const auto printsJson = std::make_shared<bool>();
    app.add_flag("--json", *printsJson, "Print one JSON object");
    return [printsJson] { return runPsCommand(*printsJson); };
}

} // namespace gclens
