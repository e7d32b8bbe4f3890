#pragma once

#include <string>
#include <vector>

// Each benchmark function prints a table of its results. docs/performance.md describes the method.
namespace gclens::bench {

using StringList = std::vector<std::string>;

struct ResourceUsage {
    double seconds = 0;
    double peakMegabytes = 0; ///< Peak resident set size.
};

/// Runs each command `runCount` times and returns its run with the median time. The runs are interleaved, so
/// that all commands see the same system load and page cache state. Throws if a command fails.
std::vector<ResourceUsage> measureCommands(const std::vector<StringList>& commands, int runCount = 5);
void printRow(const StringList& cells);
void printHeader(const std::string& title, const StringList& columns);
/// Returns the time, its ratio to that of `reference`, and the memory.
StringList formatUsageCells(const ResourceUsage& usage, const ResourceUsage& reference);
std::string getFileName(const std::string& path);

/// `peerCommands` are shell commands to compare with. The log path is appended to each.
void benchmarkSummaries(const StringList& logs, const StringList& peerCommands);
void benchmarkScaling(const std::string& smallLog, const std::string& largeLog);
void benchmarkFleet(const std::string& directory, const std::string& benchmarkExecutable);
/// Compares `summary` on all of `files` with the sum of its times on each.
void benchmarkIncident(const StringList& files);
/// The file name of each of `logs` is that of a log in `plainDirectory`, plus a suffix for the encoding.
void benchmarkEncodings(const StringList& logs, const std::string& plainDirectory);
void benchmarkRunningJvms();
void benchmarkExports(const StringList& logs);
void benchmarkStartup(const StringList& logs, const std::string& benchmarkExecutable);

void benchmarkProfileCommand(const std::string& recording);
void benchmarkHeapCommands(const StringList& dumps);
/// Runs in this process, so it must follow every benchmark that measures the memory of a child.
void benchmarkHeapNavigation(const std::string& dumpPath);

/// Does nothing if `directory` exists.
void writeThreadInputs(const std::string& directory);
void benchmarkThreadCommands(const StringList& inputs);

/// The functions below require a QApplication.
void benchmarkThreadsPage(const std::string& dumpPath);
void benchmarkWindow(const std::string& log);
void benchmarkProfilePage(const std::string& recording);
void benchmarkOpening(const StringList& inputs);
void benchmarkHeapPage(const std::string& dumpPath);
void benchmarkFollowMode(const StringList& logs);
/// The child process of benchmarkStartup(). Exits as soon as the window has rendered `log`.
[[noreturn]] void renderWindowAndExit(const std::string& log);

} // namespace gclens::bench
