#include "live/counter_log.h"
#include "live/jvm_arguments.h"
#include "tests/support/logs.h"
#include "tests/support/perf_data_writer.h"

namespace gclens::live {
namespace {

using namespace testing;

constexpr std::int64_t megabyte = 1 << 20;
constexpr std::int64_t ticksPerSecond = 1000;

PerfData parseCounters(PerfCounters counters)
{
    counters.emplace("sun.os.hrt.frequency", ticksPerSecond);
    return PerfData::parse(writePerfData(counters)).value();
}

/// Each collector in `gcCounts` has paused for a second per invocation.
PerfCounters makeGcCounters(const std::string& policy, const std::map<int, std::int64_t>& gcCounts)
{
    PerfCounters counters{{"sun.gc.policy.name", policy},
                          {"sun.gc.generation.0.maxCapacity", 100 * megabyte},
                          {"sun.gc.generation.1.maxCapacity", 100 * megabyte},
                          {"sun.gc.generation.1.name", "old"}};
    for (const auto& [index, count] : gcCounts) {
        const std::string prefix = "sun.gc.collector." + std::to_string(index);
        counters.insert({{prefix + ".name", "pauses"},
                         {prefix + ".invocations", count},
                         {prefix + ".time", count * ticksPerSecond}});
    }
    return counters;
}

Statistics computeCounterStatistics(const PerfCounters& counters)
{
    const PerfData data = parseCounters(counters);
    CounterLog counterLog("JVM", data, {});
    counterLog.addSample(readCounterSample(data, 100s));
    const GcLog log = counterLog.createSnapshot();
    return statisticsOf(LogView(log));
}

TEST(PerfData, ReadsBothByteOrders)
{
    for (const std::endian byteOrder : {std::endian::little, std::endian::big}) {
        const PerfData data
            = PerfData::parse(writePerfData({{"a", 258}, {"b", "text"}, {"c", -1}}, byteOrder)).value();
        EXPECT_EQ(data.getNumber("a"), 258);
        EXPECT_EQ(data.getText("b"), "text");
        EXPECT_THAT((std::array{data.getNumber("b"), data.getNumber("c"), data.getNumber("absent")}),
                    Each(IsNan()));
    }
}

TEST(PerfData, RejectsEachOffsetOutsideFileAndEachTruncation)
{
    const std::string file = writePerfData({{"a", 1}, {"b", "text"}});
    // The first entry's offset, the entry count, and an entry's length, name offset, vector length and data
    // offset.
    for (const std::size_t offset : {24, 28, 32, 36, 40, 48}) {
        for (const char* value : {"\xFF\xFF\xFF\xFF", "\xFF\xFF\xFF\x7F"})
            EXPECT_FALSE(PerfData::parse(std::string(file).replace(offset, 4, value))) << offset;
    }
    EXPECT_EQ(PerfData::parse(std::string(file).replace(32, 4, 4, '\0')).error(),
              "entry 0 at offset 32 has the invalid length 0");
    for (std::size_t size = 0; size < file.size(); ++size)
        EXPECT_FALSE(PerfData::parse(file.substr(0, size))) << size;
    EXPECT_THAT(PerfData::parse(file + std::string(PerfData::maxFileBytes, ' ')).error(), HasSubstr("limit"));
}

TEST(PerfCounters, GenerationLimitsAreAddedOnlyIfGenerationsAreFixed)
{
    EXPECT_EQ(readJvmInfo(parseCounters(makeGcCounters("ParScav:MSC", {}))).maxHeap, mebibytes(200));
    EXPECT_EQ(readJvmInfo(parseCounters(makeGcCounters("GarbageFirst", {}))).maxHeap, mebibytes(100));
}

TEST(PerfCounters, OldCollectorCountsFullGcsExceptInCmsOfJdk8)
{
    EXPECT_EQ(computeCounterStatistics(makeGcCounters("ParNew:CMS", {{0, 9}, {1, 1}, {2, 4}})).fullGcCount,
              1);
    const Statistics statistics = computeCounterStatistics(makeGcCounters("ParNew:CMS", {{0, 9}, {1, 5}}));
    EXPECT_EQ(statistics.collector, Collector::Cms);
    EXPECT_EQ(statistics.pauseCount, 14);
    EXPECT_EQ(statistics.totalPauseTime, 14s);
    EXPECT_FALSE(statistics.fullGcCount.hasValue());
}

TEST(PerfCounters, ZgcPausesAreUnknownWithoutCollectorCounters)
{
    EXPECT_EQ(computeCounterStatistics(makeGcCounters("", {{0, 3}, {2, 6}})).pauseCount, 9);
    EXPECT_EQ(computeCounterStatistics(makeGcCounters("", {{2, 6}})).fullGcCount, 0);
    const Statistics statistics = computeCounterStatistics(makeGcCounters("", {}));
    EXPECT_EQ(statistics.collector, Collector::Zgc);
    EXPECT_FALSE(statistics.pauseCount.hasValue());
}

TEST(PerfCounters, ShenandoahPhasesAreNeitherPausesNorFullGcs)
{
    PerfCounters counters = makeGcCounters("", {{0, 0}, {1, 116}});
    counters["sun.gc.collector.1.name"] = "Shenandoah full";
    const Statistics statistics = computeCounterStatistics(counters);
    EXPECT_EQ(statistics.collector, Collector::Shenandoah);
    EXPECT_FALSE(statistics.pauseCount.hasValue() || statistics.fullGcCount.hasValue()
                 || statistics.totalPauseTime.hasValue());
}

TEST(PerfCounters, PauseInProgressAddsToTimeButNotToCount)
{
    PerfCounters counters = makeGcCounters("Copy:MSC", {{0, 0}, {1, 2}});
    counters.insert({{"sun.gc.collector.1.lastExitTime", 50 * ticksPerSecond},
                     {"sun.gc.collector.1.lastEntryTime", 90 * ticksPerSecond}});
    const Statistics statistics = computeCounterStatistics(counters);
    EXPECT_EQ(statistics.fullGcCount, 1);
    EXPECT_EQ(statistics.totalPauseTime, 12s);
}

TEST(CounterLog, GrowingOldGenerationIsLeak)
{
    PerfCounters counters = makeGcCounters("ParScav:MSC", {{0, 0}, {1, 0}});
    CounterLog counterLog("JVM", parseCounters(counters), {});
    for (std::int64_t minute = 0; minute < 60; ++minute) {
        counters["sun.gc.collector.1.invocations"] = minute / 3;
        counters["sun.gc.generation.1.space.0.used"] = (20 + minute) * megabyte;
        counters["sun.gc.generation.1.space.0.capacity"] = 100 * megabyte;
        counterLog.addSample(readCounterSample(parseCounters(counters), std::chrono::minutes(minute)));
        const GcLog log = counterLog.createSnapshot();
        const LogView view(log);
        if (const GcDiagnosis diagnosis = diagnose(view, statisticsOf(view), {}); minute == 59) {
            EXPECT_THAT(diagnosis.findings, Contains(Field(&Finding::id, "heap-leak")));
        }
    }
}

TEST(JvmArguments, OnlyNumericValuesAreKept)
{
    EXPECT_THAT(redactJvmArguments(
                    "-Xmx4g -Dpassword=a b -Xc -javaagent:x.jar=key -XX:+UseG1GC -XX:MaxGCPauseMillis=50 "
                    "-XX:OnError=curl -u me:key -Xlog:gc:file=/key --add-opens=key"),
                ElementsAre("-Xmx4g", "-Dpassword", "-javaagent:x.jar", "-XX:+UseG1GC",
                            "-XX:MaxGCPauseMillis=50", "-XX:OnError", "-Xlog", "--add-opens"));
}

TEST(JvmArguments, MainClassExcludesArguments)
{
    using CommandLine = std::vector<std::string>;
    EXPECT_EQ(findMainClass(CommandLine{"/bin/java", "-cp", "lib", "-Da=b", "a.Main", "key"}), "a.Main");
    EXPECT_EQ(findMainClass(CommandLine{"java", "-jar", "app.jar", "key"}), "app.jar");
    EXPECT_EQ(findMainClass(CommandLine{"java", "@options", "key"}), "");
    EXPECT_EQ(findMainClass(CommandLine{"jsvc", "key"}), "");
    EXPECT_EQ(readMainClass(parseCounters({{"sun.rt.javaCommand", "/my app/a.jar key"},
                                           {"java.property.java.class.path", "/my app/a.jar"}})),
              "/my app/a.jar");
}

} // namespace
} // namespace gclens::live
