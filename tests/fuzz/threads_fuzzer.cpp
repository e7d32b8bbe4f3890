// Fuzzes the thread dump parsers and every analysis. With GCLENS_FUZZ_SEEDS set, it first writes seeds to
// that directory.
#include "core/errors.h"
#include "jvmreports/threads/analysis.h"
#include "jvmreports/threads/lock_diagram.h"
#include "jvmreports/threads/parse.h"
#include "tests/support/thread_dumps.h"

#include <fstream>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    using namespace gclens::test;
    const std::string seeds[] = {
        writeDeadlockDump(1) + writeDeadlockDump(20) + writeDeadlockDump(30),
        writeDeadlockDump()
            + "Found one Java-level deadlock:\n\"pay-1\":\n  waiting to lock monitor 0x1 (object 0xa0, a "
              "A),\n  which is held by \"pay-2\"\n"
              "top - 07:47:10\n PID S %CPU TIME+ COMMAND\n 1000 R 99.9 0:01.52 java\n",
        std::string("77\n2027-01-03T07:47:10Z\n25.0.2+10\n#3 \"a\" BLOCKED\n")
            + "    at a.B.c(B.java:1)\n    - waiting to lock <a.B@1>\n",
        std::string(jsonDump),
        std::string(javacoreDump),
    };
    const char* directory = std::getenv("GCLENS_FUZZ_SEEDS"); // NOLINT(concurrency-mt-unsafe)
    for (std::size_t index = 0; directory && index < std::size(seeds); ++index)
        std::ofstream(fmt::format("{}/seed-{}", directory, index)) << seeds[index];
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    using namespace gclens::threads;
    for (const ThreadAnalysisPtr& analysis : analyseThreadDumps(parseThreadDumpText({data, size}, "input"))) {
        ThreadFilter filter("a");
        buildLockDiagram(analysis->getLastDump(), analysis->lockGraphs.back(), filter);
        selectHistories(analysis->histories, "a 0x0");
        for (const gclens::Finding& finding : analysis->diagnosis.findings)
            analysis->findCitedThread(finding.evidence.at(0));
    }
    return 0;
} catch (const gclens::InputError&) {
    return 0;
}
