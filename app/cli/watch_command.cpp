#include "app/cli/commands.h"
#include "app/cli/live_options.h"
#include "app/cli/options.h"
#include "app/report/live_report.h"
#include "live/watcher.h"

namespace gclens {
namespace {

struct WatchCommandOptions {
    int pid = 0;
    Duration duration;
    Duration interval = live::Watcher::defaultInterval;
    Goals goals;
    bool printsJson = false;
};

ExitStatus runWatchCommand(const WatchCommandOptions& options)
{
    const live::JvmPtr jvm = live::openJvm(options.pid);
    if (const auto data = jvm->readPerfData(); !data)
        throw InputError(data.error());
    const InterruptListener interruptListener;
    live::Watcher watcher(jvm, fmt::format("JVM {}", options.pid));
    int lineCount = 0;
    const auto printSample = [&] {
        constexpr int headerInterval = 40;
        if (options.printsJson)
            return;
        GcLog log = watcher.createSnapshot();
        log.checkpoints = nullptr; // Each line has another range, so none would be reused.
        printOutput((lineCount++ % headerInterval == 0 ? formatSampleHeader() : "") + formatLastSample(log));
    };
    printSample();
    watcher.run(options.interval, options.duration, interruptListener.getToken(), printSample);

    const GcLog log = watcher.createSnapshot();
    printInputWarnings(log);
    printOutput(options.printsJson ? formatWatchJson(log, options.goals)
                                   : '\n' + formatWatchText(log, options.goals));
    return ExitStatus::Success;
}

} // namespace

Command defineWatchCommand(CLI::App& app)
{
    const auto options = std::make_shared<WatchCommandOptions>();
    addPidOption(app, "PID", options->pid, "The JVM's process id")->required();
    addDurationOption(app, "--duration", options->duration, 0s,
                      "How long to watch (default: until Ctrl+C or the JVM's exit)");
    addDurationOption(app, "--interval", options->interval, 10ms, "Time between samples (default 1s)");
    app.add_flag("--json", options->printsJson, "Print only the summary, as one JSON object");
    addGoalOptions(app, options->goals);
    return [options] { return runWatchCommand(*options); };
}

} // namespace gclens
