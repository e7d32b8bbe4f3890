#include "tests/app/cli/process.h"
#include "tests/support/pod_logs.h"

#include <nlohmann/json.hpp>

namespace gclens {
namespace {

using namespace testing;

class FleetCommand : public Test {
protected:
    nlohmann::json runJsonCommand(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.end(), {podsPath, "--json"});
        const ProcessResult result = runGclens(arguments);
        EXPECT_EQ(result.exitStatus, 0) << result.standardError;
        return nlohmann::json::parse(result.standardOutput);
    }

    const TemporaryDirectory directory;
    const std::string podsPath = writeTwelvePods(directory);
};

TEST_F(FleetCommand, TextNamesOutlierWithReasonsAboveTable)
{
    EXPECT_THAT(runGclens({"fleet", podsPath}).standardOutput,
                AllOf(StartsWith("1 of 12 JVMs is an outlier: checkout-07.\n\ncheckout-07:\n"),
                      HasSubstr("  Max pause is 4.5 s, 409 times the fleet median of 11 ms.\n"),
                      ContainsRegex("\ncheckout-12 +normal +1.0 % +11 ms")));
}

TEST_F(FleetCommand, JsonHasSummaryOfEachJvmWorstFirst)
{
    nlohmann::json jvms = runJsonCommand({"fleet"})["jvms"];
    ASSERT_EQ(jvms.size(), 12U);
    EXPECT_EQ(jvms[0]["name"], "checkout-07");
    EXPECT_EQ(jvms[0]["is_outlier"], true);
    EXPECT_EQ(jvms[1]["is_outlier"], false);
    EXPECT_EQ(jvms[1]["reasons"], nlohmann::json::array());
    for (const char* field : {"name", "is_outlier", "reasons"})
        jvms[0].erase(field);
    EXPECT_EQ(
        jvms[0],
        nlohmann::json::parse(runGclens({"summary", "--json", podsPath + "/checkout-07"}).standardOutput));
    EXPECT_EQ(jvms[0], runJsonCommand({"summary", "--jvm", "checkout-07"}));
}

TEST_F(FleetCommand, RangeAppliesToEveryJvm)
{
    EXPECT_EQ(runJsonCommand({"fleet", "--to", "2027-01-04T09:00:20"})["verdict"],
              "No outlier among 12 JVMs.");
}

TEST_F(FleetCommand, CheckNamesJvmThatFailed)
{
    const ProcessResult result = runGclens({"check", podsPath, "--max-pause", "1s", "--max-full", "0"});
    EXPECT_EQ(result.exitStatus, 1);
    EXPECT_THAT(result.standardOutput,
                AllOf(ContainsRegex("FAIL +checkout-07 +Max pause +at most 1 s +4.5 s\n"),
                      ContainsRegex("pass +11 JVMs +Max pause"), ContainsRegex("pass +12 JVMs +Full GCs"),
                      EndsWith("Failed: checkout-07 (1 of 12 JVMs).\n")));
    EXPECT_EQ(runGclens({"check", podsPath, "--max-pause", "5s"}).exitStatus, 0);
}

TEST_F(FleetCommand, CheckIsUnknownIfOnePodIsUnreadable)
{
    writeNestedFile(directory, "pods/checkout-13/gc.log.gz", "\x1f\x8b\x08 truncated");
    const ProcessResult result = runGclens({"check", podsPath, "--max-pause", "5s"});
    EXPECT_EQ(result.exitStatus, 1);
    EXPECT_THAT(result.standardOutput, ContainsRegex("UNKNOWN .*incomplete input"));
    EXPECT_THAT(result.standardError, HasSubstr("checkout-13"));
}

TEST_F(FleetCommand, ComparesTwoJvmsOrTwoRangesOfOneInput)
{
    const nlohmann::json jvms
        = runJsonCommand({"compare", "--before-jvm", "checkout-01", "--after-jvm", "checkout-07"});
    EXPECT_EQ(jvms["verdict"], "worse");
    EXPECT_EQ(jvms["after"]["pause_max_s"], 4.5);
    const nlohmann::json ranges
        = runJsonCommand({"compare", "--jvm", "checkout-07", "--before-to", "40s", "--after-from", "40s"});
    EXPECT_EQ(ranges["verdict"], "better");
    EXPECT_EQ(ranges["before"]["pauses"].get<int>() + ranges["after"]["pauses"].get<int>(), 60);
}

TEST_F(FleetCommand, UnknownJvmNameIsUsageErrorThatListsNames)
{
    const ProcessResult result = runGclens({"summary", podsPath, "--jvm", "checkout"});
    EXPECT_EQ(result.exitStatus, 2);
    EXPECT_THAT(result.standardError,
                HasSubstr("No JVM has the name \"checkout\". The input contains checkout-01, "));
}

TEST_F(FleetCommand, InputOfAnotherJvmIsNotOverwritten)
{
    const std::string path = writeNestedFile(directory, "pods/checkout-01/notes.csv", "Deployed at 09:00\n");
    EXPECT_EQ(runGclens({"events", podsPath, "--jvm", "checkout-07", "-o", path}).exitStatus, 4);
}

} // namespace
} // namespace gclens
