#pragma once

#include "app/exit_status.h"

#include <expected>
#include <functional>

namespace gclens {

/// A subcommand, or the window, bound to its parsed options.
using Command = std::function<ExitStatus()>;

/// Returns an ExitStatus instead of a Command after printing the help, the version or a usage error.
std::expected<Command, ExitStatus> parseCommandLine(int argc, const char* const* argv);

/// Runs `command`. If it throws an error that is caused by the user's input or output, prints the message.
ExitStatus runCommand(const Command& command);

} // namespace gclens
