// Fuzzes the JFR reader and every analysis. With GCLENS_FUZZ_SEEDS set, it first writes seeds to that
// directory.
#include "core/errors.h"
#include "jfr/diagnosis/code_sites.h"
#include "jfr/diagnosis/recording_diagnosis.h"
#include "jfr/gc/gc_log_builder.h"
#include "jfr/profile/call_tree.h"
#include "logparse/analysis/diagnosis.h"
#include "tests/support/jfr_writer.h"

#include <cstdlib>
#include <fstream>

namespace {

using namespace gclens;
using namespace gclens::jfr;

std::string writeSeed(const char* youngCollector, const char* oldCollector, const char* pauseName,
                      const char* jdkVersion)
{
    JfrWriter writer(0, 9000, JfrWriter::defaultJvmStartMs, jdkVersion);
    writer.addConfiguration(youngCollector, oldCollector);
    writer.addCollection(0, 100, 20, youngCollector, "Allocation Failure", 200, 250, pauseName);
    writer.addCollection(1, 121, 900, oldCollector, "System.gc()", 250, 90, pauseName);
    writer.addEvent("ExecuteVMOperation", 99, 2000, {{"operation", "Collect"}, {"safepointId", 1}});
    writer.addEvent("JavaMonitorEnter", 10, 5000,
                    {{"stackTrace", writer.addStack("A.a")}, {"previousOwner", writer.addThread("main")}});
    writer.addCpuSample(1, "A.a;B.b;A.a");
    writer.addAllocationSample(2, "A.a;B.b", 1 << 30);
    writer.addAllocationSample(3, "A.a", 1 << 10);
    return writer.writeChunk();
}

void checkInvariants(const RecordingPtr& recording)
{
    describeOldObjects(*recording);
    describeHumongousSites({recording});
    const TimeRange time = recording->getTimeRange();
    const Duration middle = time.from + time.getLength() * 0.001;
    for (const ProfileKind kind : profileKinds) {
        const Profile whole = computeProfile({{recording}}, {.kind = kind});
        const Profile halves
            = computeProfile({{recording, {{}, middle}}, {recording, {middle, {}}}}, {.kind = kind});
        const CallTree tree(whole, CallDirection::TopDown, &halves);
        if (halves.totals.sampleCount != whole.totals.sampleCount
            || tree.getNodes().front().totals.sampleCount != whole.totals.sampleCount)
            std::abort();
        tree.layOutBoxes(CallTree::rootIndex, 0.001);
        tree.formatCollapsedStacks();
        computeMethodTotals(whole, &halves);
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/)
{
    if (const char* directory = std::getenv("GCLENS_FUZZ_SEEDS")) { // NOLINT(concurrency-mt-unsafe)
        int index = 0;
        for (const std::string& seed : {writeSeed("DefNew", "SerialOld", "GC Pause", "11"),
                                        writeSeed("G1New", "G1Old", "Pause Remark", "21"),
                                        writeSeed("ZGC Minor", "ZGC Major", "Pause Mark End", "25")})
            std::ofstream(std::string(directory) + "/seed-" + std::to_string(index++), std::ios::binary)
                << seed;
    }
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    const std::vector<RecordingPtr> recordings = readRecordingBytes({{data, size}}).recordings;
    if (recordings.empty())
        return 0;
    std::ranges::for_each(recordings, checkInvariants);
    diagnoseRecordings(recordings, false);
    const GcLog log = buildGcLog(recordings);
    const LogView view(log);
    diagnose(view, statisticsOf(view));
    return 0;
} catch (const InputError&) {
    return 0;
}
