#include "app/cli/loaded_log.h"

#include "app/cli/terminal_progress.h"
#include "core/formatting.h"
#include "logparse/analysis/input_warnings.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace gclens {
namespace {

template <typename Result>
Result runWithProgress(const Workspace& workspace, const std::function<Result()>& load)
try {
    Result result{};
    runWithTerminalProgress(
        [&] { result = load(); },
        [&] { return "Read " + formatBytes(Bytes(workspace.getProgress().completedUnits)); });
    return result;
} catch (const std::bad_alloc&) {
    throw InputError("Out of memory while reading " + workspace.getInputs().front().path + '.');
}

} // namespace

JvmInstance loadSelectedJvm(Workspace& workspace, const LogOptions& options)
{
    if (!options.jvmName.empty())
        return findJvm(loadJvmsWithProgress(workspace, options.loadOptions), options.jvmName);
    return runWithProgress<JvmInstance>(workspace, [&] { return workspace.load(options.loadOptions); });
}

LoadedInput::LoadedInput(const LogOptions& options, SourceAccess sourceAccess)
    : workspace(options.inputs, sourceAccess)
    , instance(loadSelectedJvm(workspace, options))
{
    printInputWarnings(getGcLog(instance).log);
}

LogView requireJvmView(const JvmInstance& instance, const Selection& selection)
{
    requireGcLog(instance);
    return makeJvmView(instance, selection);
}

LoadedDigests loadDigests(const JvmInstance& jvm, DumpContents contents,
                          const std::function<bool(const ArtifactReporter&)>& isSelected)
{
    LoadedDigests result;

    for (const auto& artifact : jvm.artifacts) {
        const ArtifactReporter* reporter = findReporter(*artifact);
        if (!reporter || (isSelected && !isSelected(*reporter)))
            continue;
        try {
            result.digests.push_back(buildDigest(artifact, {jvm, contents, {}, runWithTerminalProgress}));
            for (const std::string& warning : result.digests.back().warnings)
                printError(fmt::format("{}: {}", artifact->getSourceNames().front(), warning));
        } catch (const InputError& error) {
            result.errors.emplace_back(error.what());
        }
    }
    const bool isFatal = !jvm.hasGcLog() && result.digests.empty() && (!result.errors.empty() || !isSelected);
    std::ranges::for_each(result.errors | std::views::drop(isFatal ? 1 : 0), printError);
    if (isFatal)
        throw InputError(result.errors.empty() ? jvm.missingGcLogMessage : result.errors.front());
    return result;
}

bool hasOtherArtifacts(Workspace& workspace)
{
    return runWithProgress<bool>(workspace, [&] { return workspace.hasOtherArtifacts(); });
}

Output openOutput(const OutputPath& path, const Workspace& workspace)
{
    GcLog allInputs;
    for (const std::string& name : workspace.getSourceNames())
        allInputs.sources.push_back({.name = name});
    return {path, allInputs};
}

LoadedJvms loadJvmsWithProgress(Workspace& workspace, const LoadOptions& options)
{
    return runWithProgress<LoadedJvms>(workspace, [&] { return workspace.loadJvms(options); });
}

JvmInstance findJvm(const LoadedJvms& loadedJvms, const std::string& jvmName)
{
    constexpr std::size_t maxListedNameCount = 12;
    const std::vector<JvmInstance>& jvms = loadedJvms.jvms;
    if (const auto jvm = std::ranges::find(jvms, jvmName, &JvmInstance::name); jvm != jvms.end())
        return *jvm;
    throw SelectionError(fmt::format(
        "No JVM has the name \"{}\". The input contains {}{}.", jvmName,
        fmt::join(jvms | std::views::take(maxListedNameCount) | std::views::transform(&JvmInstance::name),
                  ", "),
        jvms.size() > maxListedNameCount ? " and more; `gclens fleet` lists them" : ""));
}

Fleet loadFleet(Workspace& workspace, const LogOptions& options, const Goals& goals)
{
    Fleet fleet
        = analyseFleet(loadJvmsWithProgress(workspace, options.loadOptions), goals, options.selection);
    printFleetWarnings(fleet);
    return fleet;
}

void printFleetWarnings(const Fleet& fleet)
{
    for (const ParseWarning& warning : fleet.warnings)
        printError(warning.message);
    std::set<const GcLog*> reportedLogs;
    for (const FleetMember& jvm : fleet.jvms) {
        const GcLog& log = jvm.analysis->view.getLog();
        const bool namesJvm = fleet.jvms.size() > 1 && jvm.analysis->instance.runIndexes.empty();
        if (reportedLogs.insert(&log).second)
            printInputWarnings(log, namesJvm ? jvm.getName() : "");
    }
}

void printInputWarnings(const GcLog& log, const std::string& jvmName)
{
    for (const std::string& warning : buildInputWarnings(log))
        printError(jvmName.empty() ? warning : fmt::format("{}: {}", jvmName, warning));
}

OutputPath requireOutputPath(const std::string& path)
{
    std::expected<OutputPath, std::string> outputPath = OutputPath::validate(path);
    if (!outputPath)
        throw OutputError(outputPath.error());
    return *std::move(outputPath);
}

void printOutput(std::string_view text)
{
    Output(OutputPath(), GcLog()).write(text);
}

void printError(const std::string& message)
{
    std::fputs(sanitizeText("gclens: " + message + '\n').c_str(), stderr);
}

} // namespace gclens
