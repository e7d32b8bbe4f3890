#include "tests/app/cli/process.h"
#include "tests/support/logs.h"
#include "tests/support/test_jvm.h"

#include <nlohmann/json.hpp>

namespace gclens {
namespace {

using namespace testing;

TEST(LiveCommands, PsAndWatchDescribeJvmWithoutItsArguments)
{
    const TestJvm jvm({"-XX:+UseG1GC"});
    jvm.runCommand("gc");
    const std::string list = runGclens({"ps", "--json"}).standardOutput;
    const nlohmann::json jvms = nlohmann::json::parse(list)["jvms"];
    const auto row
        = std::ranges::find_if(jvms, [&](const auto& entry) { return entry["pid"] == jvm.getPid(); });
    ASSERT_NE(row, jvms.end());
    EXPECT_EQ((*row)["main_class"], "gclens.test.Workload");
    EXPECT_EQ((*row)["collector"], "G1");
    EXPECT_EQ((*row)["heap_max_bytes"], 64 << 20);

    const std::string json
        = runGclens({"watch", jvm.getPidText(), "--duration", "50ms", "--json"}).standardOutput;
    const nlohmann::json summary = nlohmann::json::parse(json);
    EXPECT_EQ(summary["format"], "hsperfdata");
    EXPECT_EQ(summary["full"], 1);
    EXPECT_EQ(summary["heap_max_bytes"], 64 << 20);
    EXPECT_GT(summary["counters"]["classes_loaded"], 100);

    const std::string text = runGclens({"ps"}).standardOutput
        + runGclens({"watch", jvm.getPidText(), "--duration", "0"}).standardOutput;
    EXPECT_THAT(text,
                AllOf(ContainsRegex(jvm.getPidText() + " +gclens.test.Workload .* G1 .* 64 MB"),
                      HasSubstr("Methods compiled")));
    EXPECT_THAT(list + json + text, Not(HasSubstr("hunter2")));
}

TEST(LiveCommands, CaptureAnnouncesPauseAndOverwritesNothing)
{
    const TestJvm jvm;
    const TemporaryDirectory directory;
    const std::vector<std::string> arguments{"capture", jvm.getPidText(), "histogram", "-o",
                                             directory.getPath("h.txt")};
    const ProcessResult result = runGclens(arguments);
    EXPECT_EQ(result.standardOutput, directory.getPath("h.txt") + '\n');
    EXPECT_THAT(result.standardError, ContainsRegex("stops the world.* max"));
    EXPECT_THAT(runGclens({"summary", directory.getPath("h.txt")}).standardOutput,
                HasSubstr("java.lang.String"));
    EXPECT_EQ(runGclens(arguments).exitStatus, 4);
}

TEST(LiveCommands, CapturedThreadDumpsNameMethodThatUsesCpu)
{
    const TestJvm jvm;
    const TemporaryDirectory directory;
    jvm.runCommand("spin");
    runGclens({"capture", jvm.getPidText(), "threads", "--duration", "600ms", "-o", directory.getPath()});
    nlohmann::json threads
        = nlohmann::json::parse(runGclens({"threads", directory.getPath(), "--json"}).standardOutput);
    EXPECT_EQ(threads["dump_count"], 3);
    EXPECT_EQ(threads["hot_threads"][0]["method"], "gclens.test.Workload.burnCpu");
}

TEST(LiveCommands, CapturedFlagsAreSummarised)
{
    const TestJvm jvm;
    const TemporaryDirectory directory;
    runGclens({"capture", jvm.getPidText(), "flags", "-o", directory.getPath()});
    EXPECT_THAT(runGclens({"summary", directory.getPath()}).standardOutput,
                ContainsRegex("\nMaxHeapSize +67108864 \\(64 MB\\)"));
}

TEST(LiveCommands, ProcessThatIsNoJvmGivesStatus3AndSurvives)
{
    const ChildProcess process({"cat"});
    const TemporaryDirectory directory;
    for (const ProcessResult& result :
         {runGclens({"watch", process.getPidText()}),
          runGclens({"capture", process.getPidText(), "all", "-o", directory.getPath("all")})}) {
        EXPECT_EQ(result.exitStatus, 3);
        EXPECT_THAT(result.standardError, HasSubstr("(cat) is not a JVM"));
    }
    EXPECT_TRUE(process.isAlive());
    EXPECT_TRUE(std::filesystem::is_empty(directory.getPath()));
    EXPECT_EQ(runGclens({"watch", "0"}).exitStatus, 2);
}

} // namespace
} // namespace gclens
