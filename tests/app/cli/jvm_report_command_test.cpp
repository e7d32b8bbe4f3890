#include "tests/app/cli/process.h"
#include "tests/support/jvm_reports.h"
#include "tests/support/written_logs.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace gclens {
namespace {

class JvmReportCommand : public testing::Test {
protected:
    /// Expects no warning.
    static nlohmann::json runQuietly(std::vector<std::string> arguments, const std::string& input = {})
    {
        arguments.emplace_back("--json");
        const ProcessResult result = runGclens(arguments, input);
        EXPECT_EQ(result.standardError, "");
        return nlohmann::json::parse(result.standardOutput);
    }

    const TemporaryDirectory directory;
    const std::string crashPath = directory.writeFile("hs_err.log", formatCrashReport());
    const std::string nmtPath = directory.writeFile("nmt.txt", formatNmtSummary(100) + formatNmtSummary(900));
};

TEST_F(JvmReportCommand, CrashReportGivesItsCauseAndItsHeapHistory)
{
    const nlohmann::json summary = runQuietly({"summary", "-"}, formatCrashReport());
    EXPECT_EQ(summary["format"], "hs_err");
    EXPECT_EQ(summary["crash"]["signal"], "SIGSEGV");
    EXPECT_EQ(summary["findings"][0]["id"], "heap-exhausted");
    EXPECT_THAT(summary["verdict"].get<std::string>(), testing::HasSubstr("crashed with SIGSEGV"));
    EXPECT_TRUE(summary["pauses"].is_null());
    EXPECT_THAT(runGclens({"events", crashPath}).standardOutput, testing::HasSubstr(",full,"));
}

TEST_F(JvmReportCommand, ConsoleLogHasGcEventsNmtAndACrashThatIsCountedOnce)
{
    const std::string consolePath
        = directory.writeFile("console.log", makeHealthyLog() + formatNmtSummary(1) + formatCrashHeader());
    const nlohmann::json alone = runQuietly({"summary", consolePath});
    EXPECT_GT(alone["pauses"], 0);
    EXPECT_EQ(alone["crash"]["pid"], 7);
    EXPECT_EQ(alone["native_memory"]["thread_count"], 400);
    const nlohmann::json both = runQuietly({"summary", consolePath, crashPath});
    EXPECT_EQ(both["pauses"], alone["pauses"]);
    EXPECT_EQ(both["crashes"].size(), 1U);
    EXPECT_EQ(both["crash"]["java_frames"][0], "shop.Images.scale");
}

TEST_F(JvmReportCommand, OutputHasNoArgumentValueAndNoDirectory)
{
    const std::string reportPath = directory.getPath("report.html");
    ASSERT_EQ(runGclens({"report", crashPath, nmtPath, "-o", reportPath}).exitStatus, 0);
    EXPECT_THAT(readFile(reportPath),
                testing::AllOf(testing::HasSubstr("shop.Images.scale"),
                               testing::HasSubstr("Native memory growth"),
                               testing::Not(testing::HasSubstr(directory.getPath()))));
    for (const std::string& output : {readFile(reportPath), runGclens({"summary", crashPath}).standardOutput,
                                      runQuietly({"summary", crashPath}).dump()})
        EXPECT_THAT(output, testing::Not(testing::HasSubstr("secret-")));
}

TEST_F(JvmReportCommand, CheckCoversEachKind)
{
    EXPECT_EQ(runGclens({"check", crashPath}).exitStatus, 1);
    EXPECT_EQ(runGclens({"check", nmtPath}).exitStatus, 0);
    EXPECT_EQ(runGclens({"check", nmtPath, "--fail-on", "native-memory-growth"}).exitStatus, 1);
    EXPECT_THAT(runGclens({"check", nmtPath, "--memory-limit", "1500m"}).standardOutput,
                testing::HasSubstr("96.8 % of its"));
    EXPECT_THAT(runGclens({"check", nmtPath, "--fail-on", "jvm-crash"}).standardOutput,
                testing::HasSubstr("no crash report"));
}

TEST_F(JvmReportCommand, ContainerSizeAllowsForMeasuredNativeMemory)
{
    const nlohmann::json sizes
        = runQuietly({"size", SOURCE_DIR "/resources/samples/g1-healthy.log", nmtPath});
    // 940 MB, a quarter more and 64 MB, plus a tenth of the heap, rounded up to 64 MB.
    EXPECT_NEAR(sizes["recommended_container_bytes"].get<double>()
                    - 1.1 * sizes["recommended_heap_bytes"].get<double>(),
                (1239 + 32) << 20, 32 << 20);
}

TEST(FlagsFile, ColoursAndCarriageReturnsChangeNothing)
{
    const std::string text = "4711:\r[Global flags]\r\x1b[32m   size_t MaxHeapSize\x1b[0m = 67108864   "
                             "{product} {command line}\r"
                             "     bool\xc2\xa0UseG1GC = true   {product} {ergonomic}\r";
    const nlohmann::json summary
        = nlohmann::json::parse(runGclens({"summary", "-", "--json"}, text).standardOutput);
    EXPECT_EQ(summary["jvm_flags"]["changed"].size(), 2U);
}

} // namespace
} // namespace gclens
