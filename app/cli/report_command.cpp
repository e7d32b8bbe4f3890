#include "app/cli/commands.h"
#include "app/cli/loaded_incident.h"
#include "app/cli/offscreen_application.h"
#include "app/cli/options.h"
#include "app/report/output.h"
#include "app/report/report.h"
#include "core/io/block_reader.h"
#include "core/io/file_stream.h"
#include "logparse/analysis/input_warnings.h"

namespace gclens {
namespace {

struct ReportCommandOptions {
    LogOptions log;
    std::string outputPath;
    std::string notes;
    std::string notesPath;
    Goals goals;
    Appearance appearance = Appearance::Light;
    DumpContents contents = DumpContents::Omitted;
};

std::string readNotesFile(const std::string& path)
{
    constexpr std::size_t maxNotesBytes = 100'000;
    const StreamPtr stream = openFileStream(path);
    if (stream->peek(maxNotesBytes + 1).size() > maxNotesBytes)
        throw InputError(fmt::format("{}: the notes exceed the limit of {} bytes.", path, maxNotesBytes));
    std::string notes = readText(*stream, maxNotesBytes);
    std::erase(notes, '\r');
    notes.erase(notes.find_last_not_of(" \n") + 1);
    return notes;
}

std::string renderJvmReport(const IncidentJvms& incident, const ReportCommandOptions& options,
                            const std::string& notes, ReportFormat format)
{
    const Selection& selection = options.log.selection;
    const DiagnosedJvm& jvm = incident.jvms.front();
    const JvmAnalysis& analysis = *jvm.analysis;
    std::optional<JvmAnalysis> wholeLog;
    if (selection.hasTimeBounds())
        wholeLog.emplace(analysis.instance, options.goals, Selection{.runIndex = selection.runIndex});
    const bool isWholeInput = options.log.jvmName.empty() && incident.jvms.size() == 1;
    ReportBuilder builder(
        {.text = &getGcLog(analysis.instance).text,
         .view = &analysis.view,
         .wholeLogDiagnosis = wholeLog ? &wholeLog->diagnosis : nullptr,
         .jvmName = jvm.getName() + (isWholeInput ? formatOtherSourcesSuffix(analysis.view.getLog()) : ""),
         .goals = options.goals,
         .notes = notes,
         .appearance = options.appearance,
         .otherJvms = buildJvmVerdictSection("Other JVMs and files", std::span(incident.jvms).subspan(1)),
         .analysis = &analysis});
    while (builder.renderNextChart()) { }
    return builder.renderReport(format, jvm.digests);
}

ExitStatus runReportCommand(const ReportCommandOptions& options)
{
    const OutputPath outputPath = requireOutputPath(options.outputPath);
    const std::string notes = options.notesPath.empty() ? options.notes : readNotesFile(options.notesPath);
    Workspace workspace(options.log.inputs, SourceAccess::Seekable); // The report quotes log lines.
    const IncidentJvms incident = loadIncident(workspace, options.log, options.goals, options.contents);
    Output output = openOutput(outputPath, workspace);
    const auto application = makeOffscreenApplication();
    const ReportFormat format = detectReportFormat(options.outputPath).value_or(ReportFormat::Html);
    output.write(renderJvmReport(incident, options, notes, format));
    output.commit();
    return ExitStatus::Success;
}

} // namespace

Command defineReportCommand(CLI::App& app)
{
    const auto options = std::make_shared<ReportCommandOptions>();
    addLogOptions(app, options->log);
    app.add_option("-o,--output", options->outputPath, "Output file")
        ->required()
        ->check([](const std::string& path) {
            return detectReportFormat(path) ? ""
                                            : "expected a path ending in .html or .pdf, not \"" + path + '"';
        })
        ->type_name("OUT.html|pdf");
    CLI::Option* notesOption
        = app.add_option("--notes", options->notes, "Your notes, as plain text")->type_name("TEXT");
    app.add_option("--notes-file", options->notesPath, "A text file with your notes")
        ->excludes(notesOption)
        ->type_name("PATH");
    addGoalOptions(app, options->goals);
    addContentsOption(app, options->contents);
    addThemeOption(app, options->appearance);
    return [options] { return runReportCommand(*options); };
}

} // namespace gclens
