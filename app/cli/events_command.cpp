#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/report/event_export.h"

namespace gclens {
namespace {

struct EventsCommandOptions {
    LogOptions log;
    std::string outputPath;
    std::optional<EventFormat> format;
};

ExitStatus runEventsCommand(const EventsCommandOptions& options)
{
    const OutputPath outputPath = requireOutputPath(options.outputPath);
    const LoadedLog loadedLog(options.log);
    const GcLog& log = loadedLog.view.getLog();
    Output output = openOutput(outputPath, loadedLog.workspace);
    // Checked last, so that an attempt to overwrite an archive among the inputs is reported as such.
    const std::optional<EventFormat> format
        = options.format ? options.format : detectEventFormat(options.outputPath);
    if (!format) {
        printError("--output: expected a path ending in .csv, .json or .jsonl, not \"" + options.outputPath
                   + "\". To use this name anyway, specify --format.");
        return ExitStatus::UsageError;
    }
    writeEvents(log, findEvents(loadedLog.view), *format, output);
    output.commit();
    return ExitStatus::Success;
}

} // namespace

Command defineEventsCommand(CLI::App& app)
{
    const auto options = std::make_shared<EventsCommandOptions>();
    addLogOptions(app, options->log);
    app.add_option("-o,--output", options->outputPath, "Output file (default: standard output)")
        ->type_name("OUT");
    addChoiceOption<EventFormat>(
        app, "--format", options->format,
        {{"csv", EventFormat::Csv}, {"json", EventFormat::JsonArray}, {"jsonl", EventFormat::JsonLines}},
        "Output format (default: by the extension of OUT, or csv)");
    return [options] { return runEventsCommand(*options); };
}

} // namespace gclens
