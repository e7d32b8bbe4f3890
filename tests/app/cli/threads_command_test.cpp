#include "tests/app/cli/process.h"
#include "tests/support/logs.h"
#include "tests/support/thread_dumps.h"
#include "tests/support/written_logs.h"

#include <nlohmann/json.hpp>

namespace gclens {
namespace {

using testing::HasSubstr;

TEST(ThreadsCommand, PrintsTheLastOfDumpsInAnyOrder)
{
    const TemporaryDirectory directory;
    const ProcessResult result
        = runGclens({"threads", directory.writeFile("a.txt", test::writeDeadlockDump(20)),
                     directory.writeFile("b.txt", test::writeThreadDump({}, 10)), "--json"});
    const auto json = nlohmann::json::parse(result.standardOutput);
    EXPECT_EQ(json["dump_count"], 2);
    EXPECT_EQ(json["thread_count"], 6);
    EXPECT_EQ(json["deadlocks"].dump(), R"([{"threads":["pay-1","pay-2"]}])");
    EXPECT_EQ(json["contended_locks"][0]["class"], "shop.Account");
    EXPECT_EQ(json["contended_locks"][0]["owner"], "pay-2");
    EXPECT_EQ(json["stack_groups"][0]["count"], 3);
    EXPECT_EQ(
        json["threads"][1].dump(),
        R"({"id":10,"name":"pay-1","native_id":1000,"state":"BLOCKED","top_frame":"shop.Ledger.post"})");
    EXPECT_EQ(json["findings"][0]["id"], "deadlock");
}

TEST(ThreadsCommand, SelectsOneOfSeveralJvmsAndRefusesOtherInput)
{
    const std::string text = test::writeDeadlockDump(1, 1) + test::writeThreadDump({}, 2, 2);
    const ProcessResult newest = runGclens({"threads", "-"}, text);
    EXPECT_THAT(newest.standardOutput,
                testing::ContainsRegex("No deadlock.*Other JVMs.*standard input +1 +Deadlock"));
    EXPECT_THAT(newest.standardError, HasSubstr("dumps of 2 JVMs"));
    EXPECT_THAT(runGclens({"threads", "-", "--jvm", "standard input"}, text).standardOutput,
                HasSubstr("[critical] Deadlock"));
    EXPECT_EQ(runGclens({"threads", "-", "--jvm", "other"}, text).exitStatus, 2);
    const ProcessResult refused = runGclens({"threads", "-"}, makeHealthyLog());
    EXPECT_EQ(refused.exitStatus, 3);
    EXPECT_THAT(refused.standardError, HasSubstr("contains no thread dump"));
}

TEST(ThreadsCommand, SummaryAndCheckFindTheGcLogAndTheDumpInOneConsoleLog)
{
    const std::string gcLog = makeHealthyLog();
    const std::string consoleLog = gcLog + test::writeDeadlockDump();
    const auto summary
        = nlohmann::json::parse(runGclens({"summary", "-", "--json"}, consoleLog).standardOutput);
    EXPECT_EQ(summary["pauses"],
              nlohmann::json::parse(runGclens({"summary", "-", "--json"}, gcLog).standardOutput)["pauses"]);
    EXPECT_EQ(summary["thread_dumps"][0]["thread_count"], 6);
    EXPECT_THAT(summary["verdict"].get<std::string>(), HasSubstr("Deadlock of 2 threads"));
    EXPECT_EQ(runGclens({"check", "-"}, consoleLog).exitStatus, 1);
    EXPECT_EQ(runGclens({"check", "-", "--fail-on", "lock-contention"}, consoleLog).exitStatus, 0);
    EXPECT_THAT(runGclens({"check", "-", "--fail-on", "thread-leak"}, consoleLog).standardOutput,
                HasSubstr("UNKNOWN"));
}

TEST(ThreadsCommand, DumpBelongsToTheJvmOfItsStream)
{
    const auto addPrefix = [](const std::string& text, const std::string& prefix) {
        return QString::fromStdString('\n' + text)
            .replace(u'\n', QString::fromStdString('\n' + prefix))
            .toStdString();
    };
    const std::string text = addPrefix(makeHealthyLog() + test::writeDeadlockDump(), "[pod/a] ")
        + addPrefix(makeHealthyLog(), "[pod/b] ");
    EXPECT_THAT(runGclens({"summary", "-", "--jvm", "a"}, text).standardOutput, HasSubstr("Deadlock"));
    EXPECT_THAT(runGclens({"summary", "-", "--jvm", "b"}, text).standardOutput,
                testing::AllOf(HasSubstr("Throughput"), testing::Not(HasSubstr("Deadlock"))));
}

} // namespace
} // namespace gclens
