#include "tests/app/cli/process.h"
#include "tests/support/archives.h"
#include "tests/support/hprof_writer.h"
#include "tests/support/written_logs.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace gclens {
namespace {

using testing::HasSubstr;
using testing::Not;

class HeapCommand : public testing::Test {
protected:
    static nlohmann::json runForJson(std::vector<std::string> arguments, const std::string& input = {})
    {
        arguments.emplace_back("--json");
        const ProcessResult result = runGclens(arguments, input);
        EXPECT_EQ(result.exitStatus, 0) << result.standardError;
        return nlohmann::json::parse(result.standardOutput);
    }

    static constexpr const char* leakTitle = "OrderCache.orders, a static ArrayList, retains 8.59 MB";

    const TemporaryDirectory directory;
    const std::string bytes = writeOrderLeak().writeDump(10);
    const std::string dumpPath = directory.writeFile("leak.hprof", bytes);
};

TEST_F(HeapCommand, PrintsSuspectWithItsPathAndDuplicateStrings)
{
    const std::string text = runGclens({"heap", dumpPath}).standardOutput;
    for (const char* expectedText : {leakTitle, "static orders", "\"secret-password\"", "shop.Server.main"})
        EXPECT_THAT(text, HasSubstr(expectedText));
    const nlohmann::json report = runForJson({"heap", dumpPath});
    EXPECT_EQ(report["suspects"][0]["path"][0]["class_name"], "shop.OrderCache");
    EXPECT_EQ(report["suspects"][0]["path"][0]["field"], "orders");
    EXPECT_EQ(report["classes"][0]["name"], "byte[]");
    EXPECT_EQ(report["threads"][0]["name"], "main");
    EXPECT_EQ(report["time"], "2027-01-01T00:00:00.000+00:00");

    const std::string baselinePath = directory.writeFile("before.hprof", writeOrderLeak(10).writeDump());
    EXPECT_EQ(
        runForJson({"heap", dumpPath, "--baseline", baselinePath})["suspects"][0]["retained_bytes_delta"],
        80 * 100'036);
    EXPECT_THAT(runGclens({"heap", baselinePath, "--baseline", dumpPath}).standardOutput,
                HasSubstr(" -80  shop.Order\n"));
}

TEST_F(HeapCommand, ReadsCompressedArchivedAndPipedDumpsWithoutWritingBesideThem)
{
    const std::string gzipBytes = compressText(ARCHIVE_FILTER_GZIP, bytes);
    const std::string zipPath
        = directory.writeFile("incident.zip",
                              createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE,
                                            {{"notes.txt", "text"}, {"a/dump.gz", gzipBytes}}));
    const nlohmann::json classes = runForJson({"heap", dumpPath, "--histogram"})["classes"];
    EXPECT_FALSE(classes[0].contains("retained_bytes"));
    EXPECT_EQ(runForJson({"heap", zipPath, "--histogram"})["classes"], classes);
    EXPECT_EQ(runForJson({"heap", "-", "--histogram"}, gzipBytes)["classes"], classes);
    const nlohmann::json truncated
        = runForJson({"heap", directory.writeFile("cut.gz", gzipBytes.substr(0, gzipBytes.size() / 2))});
    EXPECT_EQ(truncated["truncated"], true);
    EXPECT_GT(truncated["object_count"], 40);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory.getPath()), {}), 3);
}

TEST_F(HeapCommand, RejectsInputWithoutExactlyOneDump)
{
    const ProcessResult logResult = runGclens({"heap", directory.writeFile("gc.log", makeHealthyLog())});
    EXPECT_EQ(logResult.exitStatus, 3);
    EXPECT_THAT(logResult.standardError, HasSubstr("contains no HPROF heap dump"));
    directory.writeFile("second.hprof", bytes);
    EXPECT_EQ(runGclens({"heap", directory.getPath()}).exitStatus, 2);
}

TEST_F(HeapCommand, SummaryHasTheSameFieldsWithAndWithoutALog)
{
    const std::string logPath = directory.writeFile("gc.log", makeHealthyLog());
    const nlohmann::json alone = runForJson({"summary", dumpPath});
    const nlohmann::json both = runForJson({"summary", logPath, dumpPath});
    EXPECT_EQ(alone.size(), both.size());
    EXPECT_TRUE(alone.at("pauses").is_null());
    EXPECT_GT(both["pauses"], 0);
    for (const nlohmann::json& summary : {alone, both}) {
        EXPECT_EQ(summary["findings"][0]["id"], "heap-leak");
        EXPECT_THAT(summary["verdict"].get<std::string>(), HasSubstr(leakTitle));
        EXPECT_THAT(summary.dump(), Not(HasSubstr("secret-password")));
    }
}

TEST_F(HeapCommand, SummaryAndReportOmitStringContentsUnlessRequested)
{
    const std::string reportPath = directory.getPath("report.html");
    EXPECT_THAT(runGclens({"summary", dumpPath}).standardOutput,
                testing::AllOf(HasSubstr(leakTitle), Not(HasSubstr("secret-password"))));
    EXPECT_THAT(runGclens({"summary", dumpPath, "--include-contents"}).standardOutput,
                HasSubstr("secret-password"));
    ASSERT_EQ(runGclens({"report", dumpPath, "-o", reportPath}).exitStatus, 0);
    EXPECT_THAT(readFile(reportPath),
                testing::AllOf(HasSubstr(leakTitle), Not(HasSubstr("secret-password")),
                               Not(HasSubstr(directory.getPath()))));
    ASSERT_EQ(runGclens({"report", dumpPath, directory.writeFile("gc.log", makeHealthyLog()),
                         "--include-contents", "-o", reportPath})
                  .exitStatus,
              0);
    EXPECT_THAT(readFile(reportPath),
                testing::AllOf(HasSubstr(leakTitle), HasSubstr("secret-password"),
                               Not(HasSubstr(directory.getPath()))));
}

TEST_F(HeapCommand, CheckAppliesEachThresholdToTheInputsThatCanDecideIt)
{
    const std::string logPath = directory.writeFile("gc.log", makeHealthyLog());
    const std::string healthyPath = directory.writeFile("small.hprof", writeOrderLeak(5).writeDump());
    const std::string truncatedPath = directory.writeFile("cut.hprof", bytes.substr(0, 300'000));
    for (const auto& [arguments, exitStatus, expectedText] :
         std::vector<std::tuple<std::vector<std::string>, int, std::string>>{
             {{"check", dumpPath}, 1, leakTitle},
             {{"check", healthyPath, "--fail-on", "heap-leak"}, 0, "pass"},
             {{"check", truncatedPath}, 1, "incomplete input"},
             {{"check", healthyPath, "--max-pause", "1s"}, 1, "no GC log"},
             {{"check", logPath, "--fail-on", "duplicate-strings"}, 1, "no heap dump"},
             {{"check", logPath, dumpPath}, 1, "Critical findings in leak.hprof"},
             {{"check", logPath, dumpPath, "--max-pause", "1s"}, 0, "pass"}}) {
        const ProcessResult result = runGclens(arguments);
        EXPECT_EQ(result.exitStatus, exitStatus) << testing::PrintToString(arguments);
        EXPECT_THAT(result.standardOutput, HasSubstr(expectedText));
    }
}

} // namespace
} // namespace gclens
