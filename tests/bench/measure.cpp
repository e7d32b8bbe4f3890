#include "tests/bench/bench.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

namespace gclens::bench {
namespace {

// Uses posix_spawn and wait4 because QProcess does not report the peak memory of a child.
ResourceUsage measureCommand(StringList command)
{
    std::vector<char*> arguments;
    for (std::string& argument : command)
        arguments.push_back(argument.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = -1;
    rusage usage{};
    if (posix_spawnp(&child, arguments.front(), &actions, nullptr, arguments.data(), environ) == 0)
        wait4(child, &status, 0, &usage);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0)
        throw std::runtime_error(
            fmt::format("Command failed with wait status {}: {}", status, fmt::join(command, " ")));
    return {elapsed.count(), static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

} // namespace

std::vector<ResourceUsage> measureCommands(const std::vector<StringList>& commands, int runCount)
{
    std::vector<std::vector<ResourceUsage>> usagesByCommand(commands.size());
    for (int run = 0; run < runCount; ++run) {
        for (std::size_t index = 0; index < commands.size(); ++index)
            usagesByCommand[index].push_back(measureCommand(commands[index]));
    }
    std::vector<ResourceUsage> medians;
    for (std::vector<ResourceUsage>& usages : usagesByCommand) {
        std::ranges::sort(usages, {}, &ResourceUsage::seconds);
        medians.push_back(usages[usages.size() / 2]);
    }
    return medians;
}

void printRow(const StringList& cells)
{
    fmt::print("| {} |\n", fmt::join(cells, " | "));
    std::fflush(stdout);
}

void printHeader(const std::string& title, const StringList& columns)
{
    fmt::print("\n{}\n\n", title);
    printRow(columns);
    printRow(StringList(columns.size(), "---"));
}

StringList formatUsageCells(const ResourceUsage& usage, const ResourceUsage& reference)
{
    return {fmt::format("{:.2f} s", usage.seconds), fmt::format("{:.2f}", usage.seconds / reference.seconds),
            fmt::format("{:.0f} MB", usage.peakMegabytes)};
}

std::string getFileName(const std::string& path)
{
    return std::filesystem::path(path).filename().string();
}

} // namespace gclens::bench
