#pragma once

#include "logparse/model/run.h"

namespace gclens::live {

class JvmProcess;

/// One row of `gclens ps`. It contains no argument and no property.
struct JvmSummary {
    int pid = 0;
    std::string mainClass; ///< Or the JAR file. Empty if it is unknown, like `version`.
    std::string userName;
    std::string version;
    Collector collector = Collector::Unknown;
    Duration uptime;
    Bytes usedHeap;
    Bytes maxHeap;
    std::optional<int> namespacePid; ///< Set if the JVM is in another PID namespace.
    bool isStopped = false;
    std::string unavailableReason; ///< A sentence, if the counters cannot be read.

    /// Returns "4711 OrderService" for "com.example.OrderService", and "4711 app.jar" for "/opt/app.jar".
    std::string formatTitle() const;
    /// Returns words such as "container" and "stopped", separated by commas.
    std::string formatRemarks() const;
};

/// Throws InputError if the JVM has exited.
JvmSummary summarizeJvm(const JvmProcess& jvm);

/// Returns the JVMs of this host and its containers, by PID. It only reads. The JVMs of other users are
/// recognised by the process name "java".
std::vector<JvmSummary> listJvms();

} // namespace gclens::live
