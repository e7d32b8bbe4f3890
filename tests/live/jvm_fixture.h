#pragma once

#include "live/attach_client.h"
#include "live/discovery.h"
#include "tests/support/logs.h"
#include "tests/support/test_jvm.h"

#include <unistd.h>

namespace gclens::live {

inline std::optional<JvmSummary> findListedJvm(int pid)
{
    const std::vector<JvmSummary> jvms = listJvms();
    const auto jvm = std::ranges::find(jvms, pid, &JvmSummary::pid);
    return jvm == jvms.end() ? std::nullopt : std::optional(*jvm);
}

/// Returns the message of the error, or an empty string if the process answers.
inline std::string getAttachError(int pid, Duration timeout = AttachOptions::defaultTimeout)
try {
    executeCommand(*openJvm(pid), "VM.version", {timeout});
    return {};
} catch (const InputError& error) {
    return error.what();
}

inline std::string getSocketPath(const ChildProcess& process)
{
    return "/tmp/.java_pid" + process.getPidText();
}

inline std::string getPerfDataPath(const ChildProcess& process)
{
    return "/tmp/hsperfdata_" + findUserName(geteuid()) + '/' + process.getPidText();
}

inline bool isJdk8(const JvmProcess& jvm)
{
    return summarizeJvm(jvm).version.starts_with("1.8");
}

} // namespace gclens::live
