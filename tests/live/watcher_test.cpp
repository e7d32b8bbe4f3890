#include "live/watcher.h"
#include "tests/live/jvm_fixture.h"

#include <sstream>

namespace gclens::live {
namespace {

using namespace testing;

/// Returns the cells of `jstat OPTION` by column name. "-" is 0.
std::map<std::string, double> runJstat(const TestJvm& jvm, const std::string& option)
{
    const ChildProcess jstat({"sh", "-c", R"(LC_ALL=C "$@"; echo done)", "sh", TestJvm::getToolPath("jstat"),
                              option, jvm.getPidText()});
    std::istringstream output(jstat.runCommand({}));
    std::string header;
    std::getline(output, header);
    std::istringstream names(header);
    std::map<std::string, double> cells;
    for (std::string name, cell; names >> name && output >> cell;)
        cells.emplace(name, std::strtod(cell.c_str(), nullptr));
    return cells;
}

class WatchedCollector : public TestWithParam<std::string> { };

TEST_P(WatchedCollector, AgreesWithJstat)
{
    const TestJvm jvm({"-XX:+Use" + GetParam() + "GC"});
    Watcher watcher(openJvm(jvm.getPid()), "JVM");
    jvm.runCommand("allocate");
    jvm.runCommand("gc");
    std::map<std::string, double> jstat = runJstat(jvm, "-gc");
    watcher.run(1s, 0s, {}, [] { });

    const GcLog log = watcher.createSnapshot();
    const Statistics statistics = statisticsOf(LogView(log));
    EXPECT_EQ(toString(statistics.collector), GetParam());
    EXPECT_EQ(statistics.maxHeap, mebibytes(64));
    EXPECT_EQ(statistics.fullGcCount, 1);
    EXPECT_EQ(statistics.pauseCount.toDouble(), jstat["YGC"] + jstat["FGC"] + jstat["CGC"]);
    EXPECT_NEAR(statistics.totalPauseTime.toSeconds(), jstat["GCT"], 0.001);
    EXPECT_NEAR(statistics.lastUsage[MemoryPool::Old].used.toDouble() / 1024, jstat["OU"], 1);
    EXPECT_NEAR(statistics.lastUsage[MemoryPool::Metaspace].used.toDouble() / 1024, jstat["MU"], 1);
    EXPECT_FALSE(std::filesystem::exists(getSocketPath(jvm))); // Watching only reads.
}

INSTANTIATE_TEST_SUITE_P(Live, WatchedCollector, Values("Serial", "Parallel", "G1"), makeTestName);

TEST(Watcher, ClassCountAgreesWithJstatAndSamplingEndsAtExit)
{
    TestJvm jvm;
    jvm.runCommand("nothing");
    Watcher watcher(openJvm(jvm.getPid()), "JVM");
    const double loadedClassCount = runJstat(jvm, "-class")["Loaded"];
    jvm.closeInput();
    watcher.run(10ms, {}, {}, [] { });
    const GcLog log = watcher.createSnapshot();
    EXPECT_EQ(log.runs.front().counters->getValue(Counter::LoadedClassCount, 0), loadedClassCount);
    EXPECT_THAT(log.warnings, ElementsAre(Field(&ParseWarning::message, EndsWith("has exited."))));
}

TEST(Watcher, ReplacedCounterFileIsNotRead)
{
    const TestJvm jvm;
    const std::string path = getPerfDataPath(jvm);
    std::filesystem::copy_file(path, path + ".copy");
    std::filesystem::rename(path + ".copy", path);
    EXPECT_THAT(findListedJvm(jvm.getPid()).value().unavailableReason, HasSubstr("deleted or replaced"));
}

} // namespace
} // namespace gclens::live
