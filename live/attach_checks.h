#pragma once

#include "live/jvm_process.h"

// Each function only reads, and throws InputError with the cause if its check fails.
namespace gclens::live {

/// Checks that the JVM can answer a request of this user.
void checkAttachAllowed(const JvmProcess& jvm, const ProcessStatus& status);

/// Checks that SIGQUIT reaches the JVM's own handler. Any other action could end the process.
void checkSignalIsSafe(const JvmProcess& jvm);

} // namespace gclens::live
