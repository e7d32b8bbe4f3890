#include "tests/bench/bench.h"

#include <CLI/CLI.hpp>
#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <fmt/format.h>

#include <filesystem>

namespace gclens::bench {
namespace {

StringList listFiles(const std::string& directory)
{
    StringList files;
    for (const auto& entry : std::filesystem::directory_iterator(directory))
        files.push_back(entry.path().string());
    std::ranges::sort(files);
    return files;
}

int runBenchmarks(int argc, char** argv)
{
    const std::string smallLog = SOURCE_DIR "/resources/samples/parallel-leak.log";
    StringList logs;
    StringList peerCommands;
    StringList benchmarkNames{"summary", "fleet",   "wrapped", "exports",   "start-up", "heap",
                              "profile", "threads", "window",  "following", "live",     "incident"};
    std::string inputDirectory;
    std::string logToRender;
    CLI::App app("Benchmarks gclens and prints the results as tables.");
    app.add_option("FILE", logs, "Logs to use instead of the generated ones")->check(CLI::ExistingFile);
    app.add_option("--peer", peerCommands, "A command to compare with gclens; the log path is appended to it")
        ->allow_extra_args(false);
    app.add_option("--only", benchmarkNames, "The benchmarks to run")
        ->check(CLI::IsMember(StringList(benchmarkNames)))
        ->delimiter(',')
        ->allow_extra_args(false);
    app.add_option("--inputs", inputDirectory, "The directory for the generated logs")
        ->envname("GCLENS_BENCH_INPUTS");
    app.add_option("--draw", logToRender)->group("");
    CLI11_PARSE(app, argc, argv);
    const auto isSelected
        = [&](const char* benchmarkName) { return std::ranges::count(benchmarkNames, benchmarkName) > 0; };

    const bool usesGeneratedLogs = logs.empty() && logToRender.empty();
    if (usesGeneratedLogs) {
        inputDirectory = inputDirectory.empty()
            ? (std::filesystem::temp_directory_path() / "gclens-bench").string()
            : inputDirectory;
        measureCommands({{SOURCE_DIR "/tests/bench/inputs.sh", inputDirectory}}, 1);
        if (isSelected("heap") || isSelected("incident"))
            measureCommands({{SOURCE_DIR "/tests/bench/heap_inputs.sh", inputDirectory + "/heap"}}, 1);
        if (isSelected("profile") || isSelected("incident"))
            measureCommands({{SOURCE_DIR "/tests/bench/recording_input.sh", inputDirectory + "/jfr"}}, 1);
        logs = listFiles(inputDirectory + "/plain");
    }
    // Run the child process benchmarks first: a child inherits the peak resident set size of its parent.
    if (logToRender.empty()) {
        if (isSelected("summary"))
            benchmarkSummaries(logs, peerCommands);
        if (isSelected("summary") && usesGeneratedLogs) {
            benchmarkSummaries(listFiles(inputDirectory + "/other"), {});
            benchmarkSummaries(listFiles(inputDirectory + "/rest"), {});
            benchmarkScaling(inputDirectory + "/plain/jdk8-parallel", inputDirectory + "/rest/2-gigabytes");
        }
        if (isSelected("fleet") && usesGeneratedLogs)
            benchmarkFleet(inputDirectory + "/fleet", argv[0]);
        if (isSelected("wrapped") && usesGeneratedLogs)
            benchmarkEncodings(listFiles(inputDirectory + "/wrapped"), inputDirectory + "/plain");
        if (isSelected("live"))
            benchmarkRunningJvms();
        if (isSelected("exports"))
            benchmarkExports(logs);
        StringList smallAndLarge = logs;
        smallAndLarge.insert(smallAndLarge.begin(), smallLog);
        if (isSelected("start-up"))
            benchmarkStartup(smallAndLarge, argv[0]);
        if (isSelected("profile") && usesGeneratedLogs)
            benchmarkProfileCommand(inputDirectory + "/jfr/bench.jfr");
        if (isSelected("threads") && usesGeneratedLogs) {
            writeThreadInputs(inputDirectory + "/threads");
            benchmarkThreadCommands(listFiles(inputDirectory + "/threads"));
        }
        if (isSelected("incident") && usesGeneratedLogs) {
            writeThreadInputs(inputDirectory + "/threads");
            benchmarkIncident({logs.front(), inputDirectory + "/heap/bench-500",
                               inputDirectory + "/jfr/bench.jfr", inputDirectory + "/threads/jstack"});
        }
        if (isSelected("heap") && usesGeneratedLogs) {
            benchmarkHeapCommands(listFiles(inputDirectory + "/heap"));
            benchmarkHeapNavigation(inputDirectory + "/heap/bench-500");
        }
    }

    const QTemporaryDir settingsDirectory;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settingsDirectory.path());
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_SCALE_FACTOR", "2");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName(QStringLiteral("gclens"));
    if (!logToRender.empty())
        renderWindowAndExit(logToRender);
    if (isSelected("window"))
        benchmarkWindow(usesGeneratedLogs ? inputDirectory + "/rest/5-million" : logs.front());
    if (isSelected("window") && usesGeneratedLogs)
        benchmarkOpening({inputDirectory + "/plain/jdk17-g1", inputDirectory + "/plain/jdk21-zgc",
                          inputDirectory + "/fleet"});
    if (isSelected("heap") && usesGeneratedLogs)
        benchmarkHeapPage(inputDirectory + "/heap/bench-500");
    if (isSelected("profile") && usesGeneratedLogs)
        benchmarkProfilePage(inputDirectory + "/jfr/bench.jfr");
    if (isSelected("threads") && usesGeneratedLogs)
        benchmarkThreadsPage(inputDirectory + "/threads/virtual-threads");
    logs.insert(logs.begin(), smallLog);
    if (usesGeneratedLogs)
        logs.insert(logs.end(),
                    {inputDirectory + "/rest/5-million", inputDirectory + "/rest/only-failures",
                     inputDirectory + "/rest/jstat", inputDirectory + "/other/jdk11-serial-leak-gc"});
    if (isSelected("following"))
        benchmarkFollowMode(logs);
    return 0;
}

} // namespace
} // namespace gclens::bench

int main(int argc, char** argv)
{
    try {
        return gclens::bench::runBenchmarks(argc, argv);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
