// Fuzzes the parsers of crash reports, Native Memory Tracking and OOM kills, and the analyses of their
// results.
#include "jvmreports/hs_err/crash_rules.h"
#include "tests/support/jvm_reports.h"
#include "workspace/fleet/fleet.h"
#include "workspace/importers/crash_importer.h"
#include "workspace/importers/native_memory_importer.h"
#include "workspace/importers/oom_kill_importer.h"

#include <fstream>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer requires these names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    using namespace gclens;
    if (const char* directory = std::getenv("GCLENS_FUZZ_SEEDS")) { // NOLINT(concurrency-mt-unsafe)
        std::ofstream(std::string(directory) + "/seed-crash") << formatCrashReport();
        std::ofstream(std::string(directory) + "/seed-console")
            << formatNmtSummary(1) << formatNmtSummary(99) << formatCrashHeader();
        std::ofstream(std::string(directory) + "/seed-kill")
            << "  Reason: OOMKilled\n[8.2] Out of memory: Killed process 7 (java) total-vm:9kB, "
               "anon-rss:5kB\n";
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    using namespace gclens;
    Workspace workspace({{"report", std::string(data, size)}});
    const JvmAnalysis analysis(workspace.load(), {});
    for (const auto& artifact : analysis.instance.artifacts) {
        if (const auto* crash = dynamic_cast<const CrashArtifact*>(artifact.get()))
            hs_err::diagnoseCrash(crash->report);
        else if (const auto* usage = dynamic_cast<const NativeMemoryArtifact*>(artifact.get()))
            nmt::diagnoseUsage(usage->series, findJvmMemory(analysis.instance));
        else if (const auto* oomKill = dynamic_cast<const OomKillArtifact*>(artifact.get()))
            oom_kill::diagnoseKill(oomKill->kill);
    }
    return 0;
} catch (const gclens::InputError&) {
    return 0;
}
// NOLINTEND(readability-identifier-naming)
