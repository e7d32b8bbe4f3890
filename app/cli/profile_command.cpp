#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "app/report/flame_graph_svg.h"
#include "app/report/profile_report.h"
#include "app/report/text_renderer.h"
#include "logparse/analysis/input_warnings.h"
#include "workspace/importers/jfr_importer.h"

namespace gclens {
namespace {

struct ProfileCommandOptions {
    LogOptions log;
    LogOptions baseline;
    jfr::ProfileFilter filter;
    std::string method;
    std::string svgPath;
    Appearance appearance = Appearance::Light;
    bool isInverted = false;
    bool printsJson = false;
    bool printsCollapsedStacks = false;
};

/// Returns the recordings of the JVM `jvmName`, or of all JVMs. Throws InputError and SelectionError.
jfr::RecordingSlices requireRecordingSlices(LoadedInput& input, const LogOptions& options, bool isLoadedJvm)
{
    const JvmInstance jvm = isLoadedJvm ? input.instance : loadSelectedJvm(input.workspace, options);
    const GcLog& log = getGcLog(jvm).log;
    if (findRecordingSlices(jvm, makeJvmView(jvm)).empty()) {
        const auto error = std::ranges::find_if(log.warnings, &ParseWarning::hasDataLoss);
        throw InputError(error != log.warnings.end()
                             ? error->message
                             : fmt::format("{} contains no JFR recording. Take one with \"jcmd PID JFR.start "
                                           "settings=profile duration=60s filename=recording.jfr\".",
                                           jvm.name));
    }
    jfr::RecordingSlices slices = findRecordingSlices(jvm, makeJvmView(jvm, options.selection));
    if (slices.empty())
        throw SelectionError("The selected range or run has no JFR recording.");
    return slices;
}

void checkProfileNames(const jfr::Profile& profile, const ProfileCommandOptions& options,
                       std::vector<std::string>& warnings)
{
    const auto checkNames = [&](const char* noun, const std::vector<std::string>& names, const auto& items) {
        for (const std::string& name : names) {
            if (std::ranges::none_of(items, [&](const auto& item) { return item.name == name; }))
                warnings.push_back(fmt::format("No selected sample has the {} \"{}\".", noun, name));
        }
    };
    checkNames("thread", options.filter.threads, profile.threads);
    checkNames("class", options.filter.classes, profile.classes);
    if (!options.method.empty())
        checkNames("method", {options.method}, jfr::computeMethodTotals(profile));
    if (profile.totals.sampleCount == 0 && warnings.empty())
        warnings.emplace_back(options.log.selection.hasTimeBounds()
                                  ? "No samples in the selected range."
                                  : jfr::describeMissingSamples(profile.kind));
}

ExitStatus runProfileCommand(const ProfileCommandOptions& options)
{
    const OutputPath svgPath = options.svgPath.empty() ? OutputPath() : requireOutputPath(options.svgPath);
    const LogOptions& baselineOptions = options.baseline;
    const bool isBaselineOtherJvm = baselineOptions.inputs.empty() && !baselineOptions.jvmName.empty();
    LoadedInput input(options.log, isBaselineOtherJvm ? SourceAccess::Seekable : SourceAccess::Streaming);
    const jfr::Profile profile
        = jfr::computeProfile(requireRecordingSlices(input, options.log, true), options.filter);
    ProfileOutput output{.profile = profile,
                         .method = options.method,
                         .warnings = jfr::listProfileWarnings(profile, options.filter)};
    checkProfileNames(profile, options, output.warnings);

    std::optional<jfr::Profile> baseline;
    if (!baselineOptions.inputs.empty()) {
        LogOptions otherOptions = baselineOptions;
        otherOptions.loadOptions = options.log.loadOptions;
        LoadedInput other(otherOptions);
        baseline = jfr::computeProfile(requireRecordingSlices(other, otherOptions, true), options.filter);
    } else if (isBaselineOtherJvm || baselineOptions.selection.hasTimeBounds()
               || baselineOptions.selection.runIndex) {
        baseline = jfr::computeProfile(requireRecordingSlices(input, baselineOptions, !isBaselineOtherJvm),
                                       options.filter);
    }
    output.baseline = baseline ? &*baseline : nullptr;
    if (baseline && baseline->totals.sampleCount == 0)
        output.warnings.emplace_back("The baseline has no samples.");
    for (const std::string& warning : output.warnings)
        printError(warning);
    output.warnings.insert_range(output.warnings.begin(), buildInputWarnings(getGcLog(input.instance).log));

    const auto buildCallTree = [&] {
        return jfr::CallTree(profile,
                             options.isInverted ? jfr::CallDirection::BottomUp : jfr::CallDirection::TopDown,
                             output.baseline);
    };
    if (!options.svgPath.empty()) {
        Output file = openOutput(svgPath, input.workspace);
        file.write(renderFlameGraphSvg(
            buildCallTree(), jfr::CallTree::rootIndex,
            fmt::format("{} of {}", getProfileTitle(profile.kind), input.instance.name), options.appearance));
        file.commit();
    }
    if (options.printsJson)
        printOutput(formatProfileJson(output));
    else if (options.printsCollapsedStacks)
        printOutput(buildCallTree().formatCollapsedStacks());
    else if (options.svgPath.empty())
        printOutput(renderText(buildProfileReport(output, input.instance.name)));
    return ExitStatus::Success;
}

} // namespace

Command defineProfileCommand(CLI::App& app)
{
    const auto options = std::make_shared<ProfileCommandOptions>();
    addLogOptions(app, options->log)
        ->description("JFR file, archive, repository directory, or - for standard input");
    for (const char* name : {"--max-heap", "--max-metaspace", "--start-time", "--interval"})
        app.remove_option(app.get_option(name));
    std::vector<std::pair<std::string, jfr::ProfileKind>> kinds;
    kinds.reserve(jfr::profileKinds.size());
    for (const jfr::ProfileKind kind : jfr::profileKinds)
        kinds.emplace_back(toString(kind), kind);
    addChoiceOption(app, "--kind", options->filter.kind, kinds, "Profile kind (default allocation)");
    const auto addNameOption = [&](const char* name, std::vector<std::string>& names, const char* help) {
        // A vector option would take "[virtual threads]" for a list.
        app.add_option_function<std::string>(
               name, [&names](const std::string& value) { names.push_back(value); }, help)
            ->trigger_on_parse()
            ->type_name("NAME");
    };
    addNameOption("--thread", options->filter.threads, "Only this thread; can be repeated");
    addNameOption("--class", options->filter.classes,
                  "Only this allocated class or lock class; can be repeated");
    app.add_flag("--exclude-first-samples", options->filter.excludesInflatedSamples,
                 "Omit samples that include allocation from before the recording");
    app.add_option("--method", options->method, "List the callers and callees of this method")
        ->type_name("NAME");
    app.add_option_function<std::string>(
           "--baseline", [options](const std::string& path) { options->baseline.inputs = {{path}}; },
           "An earlier recording, for a differential profile")
        ->type_name("FILE");
    addSelectionOptions(app, "baseline", options->baseline);
    app.add_option("-o,--output", options->svgPath, "Write a flame graph")
        ->check([](const std::string& path) {
            return path.ends_with(".svg") ? "" : "expected a path ending in .svg, not \"" + path + '"';
        })
        ->type_name("OUT.svg");
    addThemeOption(app, options->appearance);
    app.add_flag("--inverted", options->isInverted, "Start the stacks at their top frames");
    CLI::Option* jsonOption = app.add_flag("--json", options->printsJson, "Print one JSON object");
    app.add_flag("--collapsed", options->printsCollapsedStacks, "Print collapsed stacks, for other tools")
        ->excludes(jsonOption);
    return [options] { return runProfileCommand(*options); };
}

} // namespace gclens
