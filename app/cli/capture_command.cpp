#include "app/cli/commands.h"
#include "app/cli/live_options.h"
#include "app/cli/options.h"
#include "core/formatting.h"
#include "live/capture.h"
#include "live/capture_file.h"

#include <filesystem>

namespace gclens {
namespace {

struct CaptureCommandOptions {
    int pid = 0;
    std::optional<live::CaptureKind> kind; ///< nullopt is "all".
    std::string outputPath;
    live::CaptureOptions capture;
    bool includesHeapDump = false;
};

/// Returns the paths of the new files.
std::vector<std::string> writeCaptures(const live::JvmProcess& jvm, const CaptureCommandOptions& options)
{
    if (options.kind) {
        std::filesystem::path path = options.outputPath;
        if (std::error_code ignoredError; is_directory(path, ignoredError))
            path /= live::getDescriptor(*options.kind).fileName;
        live::captureToFile(jvm, *options.kind, path, options.capture);
        return {path};
    }
    const live::CaptureResults results = live::captureToDirectory(
        jvm, live::listAllCaptureKinds(options.includesHeapDump), options.outputPath, options.capture);
    std::ranges::for_each(results.errors, printError);
    if (!options.includesHeapDump)
        printError("The heap dump is left out. --with-heap-dump includes it.");
    if (results.hasWriteError)
        throw OutputError(fmt::format("The capture is incomplete; {} has {}.", options.outputPath,
                                      formatCount(results.paths.size(), "file")));
    if (results.paths.empty())
        throw InputError("No capture succeeded.");
    return results.paths;
}

ExitStatus runCaptureCommand(CaptureCommandOptions options)
try {
    const live::JvmPtr jvm = live::openJvm(options.pid);
    const InterruptListener interruptListener;
    options.capture.attach.stop = interruptListener.getToken();
    options.capture.onStart = [&](live::CaptureKind kind) {
        printError(
            live::describeStopTheWorld(*jvm, kind).value_or(live::describeCapture(kind, options.capture)));
    };
    for (const std::string& path : writeCaptures(*jvm, options))
        printOutput(sanitizeText(path) + '\n');
    return ExitStatus::Success;
} catch (const live::CaptureFileError& error) {
    throw OutputError(error.what());
} catch (const Cancelled&) {
    throw InputError(
        "The capture was interrupted. A command that the JVM has received still runs to its end.");
}

} // namespace

Command defineCaptureCommand(CLI::App& app)
{
    const auto options = std::make_shared<CaptureCommandOptions>();
    addPidOption(app, "PID", options->pid, "The JVM's process id")->required();
    std::vector<std::pair<std::string, std::optional<live::CaptureKind>>> kinds;
    for (const live::CaptureDescriptor& descriptor : live::captureDescriptors)
        kinds.emplace_back(descriptor.id, descriptor.kind);
    kinds.emplace_back("all", std::nullopt);
    addChoiceOption(app, "KIND", options->kind, kinds, "What to capture")
        ->transform(removeLiteralSuffix)
        ->required();
    app.add_option("-o,--output", options->outputPath, "A new file, or the directory for \"all\"")
        ->type_name("OUT")
        ->check([](const std::string& path) { return path == "-" || path.empty() ? "expected a path" : ""; })
        ->required();
    addDurationOption(app, "--duration", options->capture.duration, 100ms,
                      "Of a recording (default 30s) or of a series of thread dumps (default 4s)");
    addDurationOption(app, "--timeout", options->capture.attach.timeout, 100ms,
                      "How long to wait for an answer of the JVM (default 10s)");
    app.add_flag("--with-heap-dump", options->includesHeapDump, "Include a heap dump in \"all\"");
    return [options] { return runCaptureCommand(*options); };
}

} // namespace gclens
