#pragma once

#include "core/diagnosis/finding.h"
#include "jvmreports/report_line.h"

// The kernel's OOM killer leaves no trace in the JVM's own output, but does in that of kubectl, docker and
// dmesg.
namespace gclens::oom_kill {

constexpr std::string_view findingId = "oom-kill";

constexpr std::string_view markers[] = {
    "Reason:       OOMKilled", // kubectl describe pod
    "reason: OOMKilled",
    R"("reason": "OOMKilled")",
    R"("OOMKilled": true)", // docker inspect
    "ut of memory: Killed process",
};

struct Kill {
    Evidence evidence;
    Count pid = {}; ///< On the host. Only the kernel's message has it, and `residentSize`.
    Bytes residentSize = {};
};

/// Returns nullopt for any other line, and for a message of the kernel about a process that is not java.
std::optional<Kill> parseKill(const std::string& sourceName, const ReportLine& line);

Diagnosis diagnoseKill(const Kill& kill);

} // namespace gclens::oom_kill
