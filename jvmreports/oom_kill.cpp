#include "jvmreports/oom_kill.h"

#include "core/formatting.h"

#include <fmt/core.h>

namespace gclens::oom_kill {

std::optional<Kill> parseKill(const std::string& sourceName, const ReportLine& line)
{
    const auto* marker
        = std::ranges::find_if(markers, [&](std::string_view text) { return line.text.contains(text); });
    if (marker == std::end(markers))
        return std::nullopt;
    Kill kill{{sourceName, {0, line.number}}};
    if (marker->contains("OOMKilled")) {
        // An application can log the same words in a sentence.
        return line.text.find_first_not_of(" \t") == line.text.find(*marker) ? std::optional(kill)
                                                                             : std::nullopt;
    }
    // Memory cgroup out of memory: Killed process 4711 (java) total-vm:3145728kB, anon-rss:524288kB, ...
    kill.pid = findNumberAfter(line.text, "Killed process ");
    kill.residentSize = Bytes::fromDouble(findNumberAfter(line.text, "anon-rss:").toDouble() * 1024);
    return line.text.contains(" (java)") ? std::optional(kill) : std::nullopt;
}

Diagnosis diagnoseKill(const Kill& kill)
{
    Diagnosis diagnosis;
    diagnosis.findings.push_back(
        {.id = findingId,
         .severity = Severity::Critical,
         .title = kill.residentSize.hasValue()
             ? "The kernel killed the JVM for lack of memory, at a resident size of "
                 + formatBytes(kill.residentSize)
             : "The container was killed for lack of memory (OOMKilled)",
         .detail
         = "A memory limit applies to the whole process, which includes the committed heap and all memory "
           "outside it. The JVM throws no OutOfMemoryError and writes no dump.",
         .recommendation
         = "Keep -Xmx well below the memory limit, and find out what uses the memory outside the heap.",
         .evidence = {kill.evidence}});
    diagnosis.verdict = diagnosis.findings.front().title + '.';
    return diagnosis;
}

} // namespace gclens::oom_kill
