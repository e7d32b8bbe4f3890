// Benchmarks that run the gclens executable as a child process.
#include "core/formatting.h"
#include "tests/bench/bench.h"

#include <QProcess>
#include <QTemporaryDir>
#include <fmt/format.h>

#include <filesystem>
#include <span>

namespace gclens::bench {
namespace {

namespace fs = std::filesystem;

StringList makeSummaryCommand(const std::string& log)
{
    return {GCLENS_BINARY, "summary", log};
}

StringList listLogFiles(const std::string& log)
{
    if (!fs::is_directory(log))
        return {log};
    StringList files;
    for (const auto& entry : fs::recursive_directory_iterator(log)) {
        if (entry.is_regular_file())
            files.push_back(entry.path().string());
    }
    return files;
}

StringList makeMd5sumCommand(const std::string& log)
{
    StringList command = listLogFiles(log);
    command.insert(command.begin(), "md5sum");
    return command;
}

double computeSizeMegabytes(const std::string& log)
{
    double bytes = 0;
    for (const std::string& file : listLogFiles(log))
        bytes += static_cast<double>(fs::file_size(file));
    return bytes / 1e6;
}

/// Counts in a child process, to keep the peak memory of this process low.
double countEvents(const std::string& log)
{
    QProcess process;
    process.start(QStringLiteral("sh"),
                  {QStringLiteral("-c"), QStringLiteral(R"("$0" events "$1" | wc -l)"),
                   QStringLiteral(GCLENS_BINARY), QString::fromStdString(log)});
    process.waitForFinished(-1);
    return process.readAllStandardOutput().trimmed().toDouble() - 1;
}

} // namespace

void benchmarkSummaries(const StringList& logs, const StringList& peerCommands)
{
    StringList columns{"Log",  "Events", "md5sum",      "summary", "Ratio to md5sum",
                       "MB/s", "Memory", "Memory limit"};
    for (const std::string& peerCommand : peerCommands)
        columns.push_back(getFileName(peerCommand.substr(0, peerCommand.find(' ')))
                          + ": time ratio, memory ratio");
    printHeader(
        "summary. Targets: at most md5sum's time, and a tenth of a peer's; 40 MB plus 120 bytes per event.",
        columns);
    for (const std::string& log : logs) {
        const std::vector<ResourceUsage> usages
            = measureCommands({makeMd5sumCommand(log), makeSummaryCommand(log)});
        const ResourceUsage gclensUsage = usages[1];
        const double eventCount = countEvents(log);
        StringList row{getFileName(log),
                       formatCount(static_cast<std::uint64_t>(eventCount)),
                       fmt::format("{:.2f} s", usages[0].seconds),
                       fmt::format("{:.2f} s", gclensUsage.seconds),
                       fmt::format("{:.2f}", gclensUsage.seconds / usages[0].seconds),
                       fmt::format("{:.0f}", computeSizeMegabytes(log) / gclensUsage.seconds),
                       fmt::format("{:.0f} MB", gclensUsage.peakMegabytes),
                       fmt::format("{:.0f} MB", 40 + 120 * eventCount / 1e6)};
        for (const std::string& peerCommand : peerCommands) {
            const ResourceUsage peerUsage
                = measureCommands({{"sh", "-c", peerCommand + R"( "$0" 2>/dev/null)", log}}, 3).front();
            row.push_back(fmt::format("{:.0f}, {:.0f}", peerUsage.seconds / gclensUsage.seconds,
                                      peerUsage.peakMegabytes / gclensUsage.peakMegabytes));
        }
        printRow(row);
    }
}

void benchmarkScaling(const std::string& smallLog, const std::string& largeLog)
{
    printHeader("Scaling to 10 times the log size. Target: at most 11 times the time and the memory.",
                {"Size", "Time", "Memory"});
    const std::vector<ResourceUsage> usages
        = measureCommands({makeSummaryCommand(smallLog), makeSummaryCommand(largeLog)});
    printRow({fmt::format("{:.1f}", computeSizeMegabytes(largeLog) / computeSizeMegabytes(smallLog)),
              fmt::format("{:.1f}", usages[1].seconds / usages[0].seconds),
              fmt::format("{:.1f}", usages[1].peakMegabytes / usages[0].peakMegabytes)});
}

void benchmarkFleet(const std::string& directory, const std::string& benchmarkExecutable)
{
    printHeader("500 JVMs of 2 MB each. Target: 1.5 times md5sum's time.",
                {"Command", "Time", "Ratio to md5sum", "Memory"});
    const std::vector<ResourceUsage> usages = measureCommands({makeMd5sumCommand(directory),
                                                               {GCLENS_BINARY, "fleet", directory},
                                                               {benchmarkExecutable, "--draw", directory}});
    for (const auto& [name, usage] : {std::pair("fleet", usages[1]), std::pair("The window", usages[2])})
        printRow({name, fmt::format("{:.2f} s", usage.seconds),
                  fmt::format("{:.2f}", usage.seconds / usages[0].seconds),
                  fmt::format("{:.0f} MB", usage.peakMegabytes)});
}

void benchmarkIncident(const StringList& files)
{
    printHeader("An incident. Target: no longer than its parts.", {"Parts", "Together", "Ratio", "Memory"});
    std::vector<StringList> commands{{GCLENS_BINARY, "summary"}};
    commands.front().append_range(files);
    for (const std::string& file : files)
        commands.push_back(makeSummaryCommand(file));
    const std::vector<ResourceUsage> usages = measureCommands(commands, 3);
    ResourceUsage sum;
    for (const ResourceUsage& usage : std::span(usages).subspan(1))
        sum.seconds += usage.seconds;
    StringList row = formatUsageCells(usages.front(), sum);
    row.insert(row.begin(), fmt::format("{:.2f} s", sum.seconds));
    printRow(row);
}

void benchmarkEncodings(const StringList& logs, const std::string& plainDirectory)
{
    printHeader("Time per byte of text, as a ratio to the plain log. Targets: 2; for gzip, 1.3.",
                {"Log", "Ratio"});
    for (const std::string& log : logs) {
        const std::string plainLog = (plainDirectory / fs::path(log).stem()).string();
        const std::vector<ResourceUsage> usages
            = measureCommands({makeSummaryCommand(plainLog), makeSummaryCommand(log)});
        // Compression and UTF-16 change the file size, but not the length of the decoded text.
        const bool hasSameText = log.ends_with(".gz") || log.ends_with(".utf16");
        const double textSizeRatio
            = hasSameText ? 1 : computeSizeMegabytes(log) / computeSizeMegabytes(plainLog);
        printRow(
            {getFileName(log), fmt::format("{:.2f}", usages[1].seconds / usages[0].seconds / textSizeRatio)});
    }
}

void benchmarkExports(const StringList& logs)
{
    const StringList outputs{"chart.png", "chart.svg", "chart.pdf", "report.html", "report.pdf"};
    StringList columns{"Log", "check"};
    columns.insert(columns.end(), outputs.begin(), outputs.end());
    columns.insert(columns.end(), {"Largest file", "CSV", "JSON lines"});
    printHeader("Seconds in addition to summary; and million rows per second, including and excluding the "
                "summary time. "
                "Targets: 0.3 s; 3 MB; 1.5.",
                columns);
    const QTemporaryDir temporaryDirectory;
    for (const std::string& log : logs) {
        std::vector<StringList> commands{makeSummaryCommand(log),
                                         {GCLENS_BINARY, "check", log, "--max-pause", "1d"}};
        for (const std::string& output : outputs)
            commands.push_back({GCLENS_BINARY, fs::path(output).stem().string(), log, "-o",
                                temporaryDirectory.path().toStdString() + '/' + output});
        for (const char* format : {"csv", "jsonl"})
            commands.push_back({GCLENS_BINARY, "events", log, "--format", format});
        const std::vector<ResourceUsage> usages = measureCommands(commands);

        StringList row{getFileName(log)};
        for (const ResourceUsage& usage : std::span(usages).subspan(1, outputs.size() + 1))
            row.push_back(fmt::format("{:.2f}", usage.seconds - usages[0].seconds));
        double maxFileMegabytes = 0;
        for (const std::string& file : listLogFiles(temporaryDirectory.path().toStdString()))
            maxFileMegabytes = std::max(maxFileMegabytes, computeSizeMegabytes(file));
        row.push_back(fmt::format("{:.1f} MB", maxFileMegabytes));
        const double eventCount = countEvents(log);
        for (const ResourceUsage& usage : std::span(usages).last(2))
            row.push_back(fmt::format("{:.1f}, {:.1f}", eventCount / usage.seconds / 1e6,
                                      eventCount / (usage.seconds - usages[0].seconds) / 1e6));
        printRow(row);
    }
}

void benchmarkStartup(const StringList& logs, const std::string& benchmarkExecutable)
{
    printHeader(
        "Time from process start. Targets: for a small log 30 ms and 300 ms; else twice md5sum's time.",
        {"Log", "summary", "Window rendered", "Ratio to md5sum"});
    for (const std::string& log : logs) {
        const std::vector<ResourceUsage> usages = measureCommands(
            {makeSummaryCommand(log), {benchmarkExecutable, "--draw", log}, makeMd5sumCommand(log)});
        printRow({getFileName(log), fmt::format("{:.0f} ms", usages[0].seconds * 1000),
                  fmt::format("{:.0f} ms", usages[1].seconds * 1000),
                  computeSizeMegabytes(log) > 10
                      ? fmt::format("{:.1f}", usages[1].seconds / usages[2].seconds)
                      : ""});
    }
}

} // namespace gclens::bench
