#pragma once

#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>

// Each function adds a command's options to `app`, and returns the command, which owns their parsed values.
namespace gclens {

Command defineWindowCommand(CLI::App& app, const std::string& programPath);

Command defineSummaryCommand(CLI::App& app);
Command defineEventsCommand(CLI::App& app);
Command defineChartCommand(CLI::App& app);
Command defineReportCommand(CLI::App& app);
Command defineSizeCommand(CLI::App& app);
Command defineCompareCommand(CLI::App& app);
Command defineFleetCommand(CLI::App& app);
Command defineCheckCommand(CLI::App& app);
Command defineHeapCommand(CLI::App& app);
Command defineThreadsCommand(CLI::App& app);
Command defineProfileCommand(CLI::App& app);
Command definePsCommand(CLI::App& app);
Command defineWatchCommand(CLI::App& app);
Command defineCaptureCommand(CLI::App& app);

} // namespace gclens
