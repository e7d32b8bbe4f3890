#pragma once

#include "live/jvm_process.h"

namespace gclens::live {

struct AttachOptions {
    static constexpr Duration defaultTimeout = 10s;

    Duration timeout = defaultTimeout; ///< For each answer of the JVM.
    std::stop_token stop = {};
};

/// Runs a `jcmd` command in `jvm`, and returns its output. Sends SIGQUIT if the JVM has not opened its attach
/// socket yet, and only if that is safe. Throws Cancelled, and InputError, which names the cause. Many
/// commands report a failure only in their output.
std::string executeCommand(const JvmProcess& jvm, std::string_view command, const AttachOptions& options);

/// Throws InputError with the first lines of `output`, which is the JVM's answer to a failed `command`.
[[noreturn]] void throwCommandError(const JvmProcess& jvm, std::string_view command, std::string_view output);

} // namespace gclens::live
