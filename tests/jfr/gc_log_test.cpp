#include "jfr/diagnosis/code_sites.h"
#include "jfr/diagnosis/recording_diagnosis.h"
#include "jfr/gc/gc_log_builder.h"
#include "tests/support/jfr_writer.h"
#include "tests/support/logs.h"

#include <fmt/format.h>

namespace gclens::jfr {
namespace {

using namespace testing;

struct RecordingAnalysis {
    explicit RecordingAnalysis(const std::string& content)
        : recordings(readRecordingBytes({content}).recordings)
        , log(buildGcLog(recordings))
        , view(log)
        , statistics(statisticsOf(view))
        , diagnosis(diagnose(view, statistics))
    {
    }

    /// Returns "KIND GC_ID START_MS DURATION_MS NAME/CAUSE MARKERS" for each event.
    std::vector<std::string> formatEvents() const
    {
        std::vector<std::string> rows;
        rows.reserve(log.events.size());
        for (EventIndex row = 0; row < log.events.size(); ++row)
            rows.push_back(
                fmt::format("{} {} {} {} {}/{} {}", toString(log.events.getKind(row)),
                            log.events.getGcId(row).toDouble(), log.getUptime(row).toDouble() / 1e6,
                            log.events.getDuration(row).toDouble() / 1e6, log.getEventName(row),
                            log.getCauseText(row), fmt::join(log.events.getMarkers(row).getNames(), ",")));
        return rows;
    }

    std::string getDetail(std::string_view findingId) const
    {
        const Finding* finding = diagnosis.find(findingId);
        return finding ? finding->detail : "no finding";
    }

    std::vector<RecordingPtr> recordings;
    GcLog log;
    LogView view;
    Statistics statistics;
    GcDiagnosis diagnosis;
};

void addSafepoint(JfrWriter& writer, int id, double startMs, double durationMs, const char* operation)
{
    writer.addEvent("SafepointBegin", startMs, 1, {{"safepointId", id}});
    writer.addEvent("ExecuteVMOperation", startMs + 1, durationMs - 1,
                    {{"operation", operation}, {"safepoint", 1}, {"safepointId", id}});
}

TEST(JfrGcLog, G1EventsHaveKindsSizesAndTenuring)
{
    JfrWriter writer;
    writer.addConfiguration("G1New", "G1Old");
    writer.addEvent("GCSurvivorConfiguration", 0, 0, {{"maxTenuringThreshold", 15}});
    writer.addCollection(0, 1000, 10, "G1New", "G1 Evacuation Pause", 100, 30);
    writer.addEvent("G1GarbageCollection", 1000, 10, {{"gcId", 0}, {"type", "Concurrent Start"}});
    writer.addEvent("YoungGarbageCollection", 1000, 10, {{"gcId", 0}, {"tenuringThreshold", 2}});
    writer.addEvent("TenuringDistribution", 1009, 0, {{"gcId", 0}, {"age", 1}, {"size", 4096}});
    writer.addEvent("GCPhasePauseLevel1", 1001, 8, {{"gcId", 0}, {"name", "  Evacuate"}});
    for (const auto& [when, edenMb] : {std::pair("Before GC", 80), {"After GC", 0}})
        writer.addEvent("G1HeapSummary", 1000, 0,
                        {{"gcId", 0},
                         {"when", when},
                         {"edenUsedSize", edenMb << 20},
                         {"edenTotalSize", 90 << 20},
                         {"survivorUsedSize", 4 << 20}});
    writer.addCollection(1, 1011, 100, "G1Old", "G1 Evacuation Pause", 30, 50, nullptr);
    writer.addEvent("GCPhasePause", 1050, 2, {{"gcId", 1}, {"name", "Pause Remark"}});
    writer.addCollection(2, 2000, 20, "G1New", "G1 Evacuation Pause", 250, 250);
    writer.addEvent("G1GarbageCollection", 2000, 20, {{"gcId", 2}, {"type", "Mixed"}});
    writer.addEvent("EvacuationFailed", 2010, 0, {{"gcId", 2}});
    const RecordingAnalysis analysis(writer.writeChunk());
    EXPECT_THAT(analysis.formatEvents(),
                ElementsAre("young 0 1000 10 Pause Young (Concurrent Start)/G1 Evacuation Pause ",
                            "remark 1 1050 2 Pause Remark/ ", "cycle 1 1011 100 Concurrent Mark Cycle/ ",
                            "mixed 2 2000 20 /G1 Evacuation Pause promotion-failure"));
    const EventTable& events = analysis.log.events;
    EXPECT_THAT(events.getOccupancy(0, MemoryPool::Young), hasOccupancyKb(84 << 10, 4 << 10, 94 << 10));
    EXPECT_THAT(events.getOccupancy(0, MemoryPool::Old), hasOccupancyKb(16 << 10, 26 << 10, 162 << 10));
    EXPECT_THAT(events.getTenuring(0), Optional(FieldsAre(2, 15)));
    EXPECT_THAT(events.getAgeTable(0), ElementsAre(FieldsAre(1, Bytes(4096))));
    EXPECT_EQ(analysis.log.stringPool.getString(events.getPhases(0).at(0).name), "Evacuate");
    EXPECT_EQ(analysis.statistics.logDuration, Duration(60s));
}

TEST(JfrGcLog, YoungAndFullGcOfOneSafepointAreOnePauseUpToJdk12)
{
    const auto listEvents = [](const char* jdkVersion) {
        JfrWriter writer(0, 60'000, JfrWriter::defaultJvmStartMs, jdkVersion);
        writer.addConfiguration("DefNew", "SerialOld");
        writer.addCollection(4, 1000, 20, "DefNew", "Allocation Failure", 200, 250);
        writer.addEvent("PromotionFailed", 1019, 0, {{"gcId", 4}});
        writer.addCollection(5, 1021, 30, "SerialOld", "Allocation Failure", 250, 90);
        return RecordingAnalysis(writer.writeChunk()).formatEvents();
    };
    EXPECT_THAT(listEvents("1.8.0_472-b08"),
                ElementsAre("full 4 1000 51 /Allocation Failure promotion-failure"));
    EXPECT_THAT(listEvents("17.0.1+12"),
                ElementsAre("young 4 1000 20 /Allocation Failure promotion-failure",
                            "full 5 1021 30 /Allocation Failure "));
}

TEST(JfrGcLog, ShenandoahHasDegeneratedPausesAndUnknownAllocationRate)
{
    JfrWriter writer;
    writer.addConfiguration("N/A", "Shenandoah");
    writer.addCollection(0, 1000, 50, "Shenandoah", "Concurrent GC", 200, 240, nullptr);
    writer.addEvent("GCPhaseConcurrent", 1001, 40,
                    {{"gcId", 0}, {"name", "Concurrent marking (unload classes)"}});
    writer.addEvent("GCPhaseConcurrent", 1002, 38, {{"gcId", 0}, {"name", "Concurrent Marking"}});
    writer.addCollection(1, 1060, 30, "Shenandoah", "Allocation Failure", 240, 80,
                         "Pause Degenerated GC (Mark)");
    const RecordingAnalysis analysis(writer.writeChunk());
    EXPECT_THAT(analysis.formatEvents(),
                ElementsAre("concurrent 0 1001 40 Concurrent marking/ ", "cycle 0 1000 50 Concurrent Cycle/ ",
                            "degenerated 1 1060 30 Pause Degenerated GC/Allocation Failure "));
    EXPECT_TRUE(std::isnan(analysis.statistics.allocationRate));
}

TEST(JfrGcLog, ZgcStallCountIsUnknownBeforeJdk15)
{
    const auto countStalls = [](const char* jdkVersion) {
        JfrWriter writer(0, 60'000, JfrWriter::defaultJvmStartMs, jdkVersion);
        writer.addConfiguration("N/A", "Z");
        writer.addCollection(0, 1000, 50, "Z", "Warmup", 200, 40, "Pause Relocate Start");
        return RecordingAnalysis(writer.writeChunk()).statistics.allocationStallCount;
    };
    EXPECT_FALSE(countStalls("11.0.2+9").hasValue());
    EXPECT_EQ(countStalls("17.0.1+12"), 0);
}

TEST(JfrGcLog, PauseCountIsUnknownWithoutGcEvents)
{
    JfrWriter writer;
    writer.addCpuSample(1, "A.a");
    EXPECT_FALSE(RecordingAnalysis(writer.writeChunk()).statistics.pauseCount.hasValue());
    writer.addConfiguration("G1New", "G1Old");
    EXPECT_EQ(RecordingAnalysis(writer.writeChunk()).statistics.pauseCount, 0);
}

TEST(JfrGcLog, JvmInfoHasSetFlagsAndContainerLimits)
{
    JfrWriter writer = makeShopRecording();
    for (const auto& [name, origin] : {std::pair("MaxGCPauseMillis", "Command line"),
                                       {"ConcGCThreads", "Ergonomic"},
                                       {"NewRatio", "Default"}})
        writer.addEvent("LongFlag", 0, 0, {{"name", name}, {"value", 50}, {"origin", origin}});
    writer.addEvent("PhysicalMemory", 0, 0, {{"totalSize", std::int64_t{64} << 30}});
    writer.addEvent("ContainerConfiguration", 0, 0, {{"effectiveCpuCount", 2}, {"memoryLimit", 512 << 20}});
    const JvmInfo jvm = RecordingAnalysis(writer.writeChunk()).log.runs.front().jvm;
    EXPECT_EQ(jvm.version, "21.0.1+12");
    EXPECT_THAT(jvm.flags, ElementsAre("-XX:MaxGCPauseMillis=50"));
    EXPECT_EQ(jvm.maxHeap, mebibytes(256));
    EXPECT_EQ(jvm.physicalMemory, mebibytes(512));
    EXPECT_EQ(jvm.cpuCount, 2);
}

TEST(JfrFindings, SlowSafepointIsNotHiddenByEarlierPauses)
{
    JfrWriter writer = makeShopRecording();
    addSafepoint(writer, 9, 16'400, 800, "ThreadDump");
    writer.addEvent("ExecuteVMOperation", 30'400, 900,
                    {{"operation", "HandshakeAllThreads"}, {"safepoint", 0}, {"safepointId", 0}});
    const RecordingAnalysis analysis(writer.writeChunk());
    EXPECT_THAT(analysis.view.getEventsOfKind(EventKind::Safepoint), SizeIs(1));
    EXPECT_THAT(analysis.getDetail("slow-safepoint"), HasSubstr("(ThreadDump)"));
}

TEST(JfrFindings, ExplicitGcNamesCallerAndAllocationNamesSites)
{
    const RecordingAnalysis analysis(makeShopRecording().writeChunk());
    EXPECT_THAT(analysis.getDetail("explicit-gc"),
                HasSubstr("Callers of System.gc(), by 6 recorded calls: shop.Cache.trim:7 (100"));
    EXPECT_THAT(
        describeAllocationSites({analysis.recordings.front()}),
        MatchesRegex(
            R"(Top allocation sites, by 60 samples: shop.Report.render:7 \(75.*\), shop.Cart.add:7 \(25.*)"));
}

TEST(JfrFindings, HumongousSitesExcludeSmallerAllocations)
{
    JfrWriter writer;
    writer.addEvent("LongFlag", 0, 0,
                    {{"name", "G1HeapRegionSize"}, {"value", 4 << 20}, {"origin", "Ergonomic"}});
    for (const auto& [frames, size] :
         {std::pair("A.small", 2 << 20), {"A.small", 2 << 20}, {"A.large", 3 << 20}})
        writer.addEvent("ObjectAllocationOutsideTLAB", 1, 0,
                        {{"stackTrace", writer.addStack(frames)}, {"allocationSize", size}});
    EXPECT_THAT(describeHumongousSites({readRecordingBytes({writer.writeChunk()}).recordings.at(0)}),
                HasSubstr("by 1 sample: A.large:7 (100"));
}

TEST(JfrFindings, OldObjectsNameSiteAndPathFromRoot)
{
    JfrWriter writer;
    const auto addHolder = [&](const char* className, const char* description, const JfrValue& referrer) {
        return writer.addConstant(
            "jdk.types.OldObject",
            {{"type", writer.addClass(className)}, {"description", description}, {"referrer", referrer}});
    };
    const auto addReference = [&](const char* field, const JfrValue& holder) {
        return writer.addConstant(
            "Reference", {{"field", writer.addConstant("Field", {{"name", field}})}, {"object", holder}});
    };
    const JfrValue root
        = addHolder("java/lang/Class", "Class Name: shop.Cart", JfrValue("Reference", encodeVarint(0), true));
    const JfrValue object = addHolder(
        "[J", "", addReference("table", addHolder("java/util/HashMap", "", addReference("ITEMS", root))));
    // The first sample is from an earlier dump.
    for (const double timeMs : {1000, 9000, 9000})
        writer.addEvent("OldObjectSample", timeMs, 0,
                        {{"stackTrace", writer.addStack("shop.Cart.add")}, {"object", object}});
    EXPECT_EQ(describeOldObjects(*readRecordingBytes({writer.writeChunk()}).recordings.at(0)),
              "2 of 2 old-object samples are long[], allocated at shop.Cart.add:7, held by shop.Cart.ITEMS "
              "-> java.util.HashMap.table.");
}

TEST(JfrFindings, FreezeNamesLockOwnerAndItsIoUnlessGcExplainsIt)
{
    const auto diagnoseWait = [](double pauseMs) {
        JfrWriter writer;
        writer.addCollection(0, 1100, pauseMs, "G1Full", "System.gc()", 100, 50);
        writer.addEvent("JavaMonitorEnter", 1000, 3000,
                        {{"eventThread", writer.addThread("web-1")},
                         {"stackTrace", writer.addStack("A.read")},
                         {"monitorClass", writer.addClass("Cache")},
                         {"previousOwner", writer.addThread("loader")}});
        writer.addEvent("SocketRead", 900, 3090,
                        {{"eventThread", writer.addThread("loader")},
                         {"stackTrace", writer.addStack("A.load")},
                         {"address", "192.0.2.1"},
                         {"port", 5432}});
        return diagnoseRecordings(readRecordingBytes({writer.writeChunk()}).recordings, true).findings;
    };
    EXPECT_THAT(diagnoseWait(100),
                ElementsAre(Field(&Finding::detail,
                                  AllOf(HasSubstr(R"("web-1" waited for a lock of class Cache at A.read:7)"),
                                        HasSubstr("socket I/O with 192.0.2.1:5432 at A.load:7")))));
    EXPECT_THAT(diagnoseWait(2500), IsEmpty());
}

TEST(RecordingDiagnosis, FreezeIsNotCheckedUnlessLockEventsAreEnabled)
{
    const auto findSkippedRules = [](const char* eventName, const char* isEnabled) {
        JfrWriter writer;
        writer.addEnabledSetting(eventName, isEnabled);
        return diagnoseRecordings(readRecordingBytes({writer.writeChunk()}).recordings, true).skippedRuleIds;
    };
    EXPECT_THAT(findSkippedRules("JavaMonitorEnter", "true"), Not(Contains("non-gc-freeze")));
    EXPECT_THAT(findSkippedRules("JavaMonitorEnter", "false"), Contains("non-gc-freeze"));
    EXPECT_THAT(findSkippedRules("ThreadSleep", "true"), Contains("non-gc-freeze"));
}

} // namespace
} // namespace gclens::jfr
