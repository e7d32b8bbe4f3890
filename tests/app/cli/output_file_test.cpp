#include "tests/app/cli/process.h"
#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <nlohmann/json.hpp>

#include <sys/stat.h>

namespace gclens {
namespace {

using namespace testing;

TEST(OutputFile, ForgottenOutputNameDoesNotReplaceRotatedLog)
{
    const TemporaryDirectory directory;
    const std::string firstPath = directory.writeFile("gc.log.0", formatYoungGcLines(1, 10));
    directory.writeFile("gc.log.1", formatYoungGcLines(10, 20));
    const ProcessResult result = runShellScript(R"(cd "$1" && "$0" events -o gc.log.*)", directory.getPath());
    EXPECT_EQ(result.exitStatus, 4);
    EXPECT_EQ(result.standardError,
              "gclens: gc.log.0 was not overwritten: it is a GC log. Specify another output file.\n");
    EXPECT_EQ(readFile(firstPath), formatYoungGcLines(1, 10));
}

TEST(OutputFile, EverySubcommandRejectsSymlinkToInputFormatBeforeLoading)
{
    const TemporaryDirectory directory;
    const std::string archive
        = createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, {{"gc.log", makeHealthyLog()}});
    const std::string target = directory.writeFile("logs.zip", archive);
    for (const auto& [subcommand, name] :
         {std::pair("events", "out.csv"), {"chart", "out.png"}, {"report", "out.html"}}) {
        std::filesystem::create_symlink(target, directory.getPath(name));
        // Loading the input would exit with status 3.
        const ProcessResult result
            = runGclens({subcommand, directory.getPath("absent.log"), "-o", directory.getPath(name)});
        EXPECT_EQ(result.exitStatus, 4) << subcommand;
        EXPECT_THAT(result.standardError,
                    HasSubstr("it contains a GC log (" + directory.getPath(name) + "/gc.log)"));
    }
    EXPECT_EQ(readFile(target), archive);
}

TEST(OutputFile, ReplacesEarlierExportOfEverySubcommand)
{
    const TemporaryDirectory directory;
    // The exports quote a GC line and an error name, which the parser would recognise.
    const std::string log = directory.writeFile(
        "gc.log",
        makeHealthyLog() + formatFullGcLine({.uptimeSeconds = 210, .durationSeconds = 9})
            + "java.lang.OutOfMemoryError: Java heap space\n");
    for (const std::string exportCommand :
         {"events gc.log -o out", "events gc.log --format jsonl -o out", "events gc.log --format json -o out",
          "summary gc.log >out", "summary --json gc.log >out", "compare --json gc.log gc.log >out",
          "compare gc.log gc.log >out", "check gc.log >out", "report gc.log -o r.html && mv r.html out",
          "report gc.log -o r.pdf && mv r.pdf out", "chart gc.log -o c.svg && mv c.svg out",
          "chart gc.log -o c.png && mv c.png out"}) {
        SCOPED_TRACE(exportCommand);
        std::filesystem::remove(directory.getPath("out"));
        runShellScript(R"(cd "$1" && "$0" )" + exportCommand, directory.getPath());
        ASSERT_THAT(readFile(directory.getPath("out")), Not(IsEmpty()));
        const ProcessResult result
            = runGclens({"events", log, "--to", "15s", "-o", directory.getPath("out")});
        EXPECT_EQ(result.exitStatus, 0) << result.standardError;
        EXPECT_THAT(splitLines(readFile(directory.getPath("out"))), SizeIs(2));
    }
}

TEST(OutputFile, ExportsBesideLogAreNotReadAsInput)
{
    const TemporaryDirectory directory;
    directory.writeFile("gc.log",
                        makeHealthyLog() + formatFullGcLine({.uptimeSeconds = 210, .durationSeconds = 9}));
    const std::string expectedSummary = runGclens({"summary", directory.getPath()}).standardOutput;
    for (const auto& [subcommand, name] : {std::pair("report", "report.html"),
                                           {"report", "report.html"},
                                           {"events", "events.json"},
                                           {"events", "events.csv"},
                                           {"chart", "chart.svg"}})
        EXPECT_EQ(runGclens({subcommand, directory.getPath(), "-o", directory.getPath(name)}).exitStatus, 0)
            << name;
    const ProcessResult result = runGclens({"summary", directory.getPath()});
    EXPECT_EQ(result.standardOutput, expectedSummary);
    EXPECT_EQ(result.standardError, "");
    EXPECT_THAT(runGclens({"summary", directory.getPath("report.html")}).standardError,
                HasSubstr("or an export, not a GC log"));
}

TEST(OutputFile, ExtensionSelectsEventFormat)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", formatYoungGcLines(1, 3001));
    const auto exportEvents = [&](const std::string& name, const std::string& from = "0") {
        EXPECT_EQ(runGclens({"events", log, "--from", from, "-o", directory.getPath(name)}).exitStatus, 0);
        return readFile(directory.getPath(name));
    };
    EXPECT_EQ(nlohmann::json::parse(exportEvents("all.JSON")).size(), 3000U);
    EXPECT_EQ(nlohmann::json::parse(exportEvents("none.json", "2h")), nlohmann::json::array());
    EXPECT_THAT(exportEvents("all.ndjson"), StartsWith("{\"run\":"));
    EXPECT_THAT(exportEvents("all.txt"), StartsWith("run,"));
    EXPECT_EQ(runGclens({"events", log, "-o", directory.getPath("all.xlsx")}).exitStatus, 2);
}

TEST(OutputFile, PartialWriteReportsSystemError)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", formatYoungGcLines(1, 200));
    for (const std::string redirection : {"-o", ">"}) {
        const ProcessResult result = runShellScript(
            R"(trap "" XFSZ; ulimit -f 2; "$0" events "$1" )" + redirection + R"( "$1.csv")", log);
        EXPECT_EQ(result.exitStatus, 4);
        EXPECT_THAT(result.standardError, EndsWith("cannot be written: File too large.\n"));
    }
}

TEST(OutputFile, ReadsOnlyHeaderOfEarlierExport)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", makeHealthyLog());
    const std::string path = directory.getPath("out");
    for (const char* format : {"csv", "jsonl"}) {
        ASSERT_EQ(runGclens({"events", log, "--format", format, "-o", path}).exitStatus, 0);
        // Reading the file to its end would find this line and reject the path.
        directory.writeFile("out", readFile(path) + formatYoungGcLines(1, 2));
        EXPECT_EQ(runGclens({"events", log, "-o", path}).exitStatus, 0) << format;
    }
}

TEST(OutputFile, ReplacesEmptyOrUnrelatedFile)
{
    const TemporaryDirectory directory;
    for (const char* content : {"", "Meeting notes\n"}) {
        const std::string path = directory.writeFile("out", content);
        EXPECT_EQ(runGclens({"events", "-", "-o", path}, makeHealthyLog()).exitStatus, 0);
        EXPECT_THAT(readFile(path), StartsWith("run,"));
    }
}

TEST(OutputFile, WritesToNamedPipeWithoutReadingIt)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", makeHealthyLog());
    ASSERT_EQ(mkfifo((log + ".pipe").c_str(), 0600), 0);
    const ProcessResult result = runShellScript(
        R"(timeout 20 cat "$1.pipe" & timeout 20 "$0" events "$1" -o "$1.pipe" && wait)", log);
    EXPECT_EQ(result.exitStatus, 0);
    EXPECT_THAT(splitLines(result.standardOutput), SizeIs(1 + 20));
}

TEST(OutputFile, NeverOverwritesInputFile)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", makeHealthyLog());
    EXPECT_EQ(runGclens({"events", log, "-o", directory.getPath("./gc.log")}).exitStatus, 4);
    EXPECT_EQ(runShellScript(R"("$0" events - -o "$1" <"$1")", log).exitStatus, 4);
    EXPECT_EQ(readFile(log), makeHealthyLog());
    const std::string corruptZipPath = directory.writeFile("broken.zip", "PK\3\4");
    EXPECT_EQ(runGclens({"events", log, corruptZipPath, "-o", corruptZipPath}).exitStatus, 4);
}

TEST(OutputFile, FailedExportPreservesExistingFileAndRemovesTemporaryFile)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", formatYoungGcLines(1, 1000));
    const std::string existingOutputPath = directory.writeFile("gc.log.csv", "old");
    // A file size limit (ulimit -f) simulates a full disk.
    const ProcessResult result
        = runShellScript(R"(trap "" XFSZ; ulimit -f 8; "$0" events "$1" -o "$1.csv")", log);
    EXPECT_EQ(result.exitStatus, 4);
    EXPECT_THAT(result.standardError, HasSubstr("gc.log.csv cannot be written"));
    EXPECT_EQ(readFile(existingOutputPath), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory.getPath()), {}), 2);
}

TEST(OutputFile, AppendsToDevStdoutAndRejectsNonUtf8OutputPath)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", makeHealthyLog());
    directory.writeFile("gc.log.csv", "earlier\n");
    EXPECT_EQ(runShellScript(R"("$0" events "$1" -o /dev/stdout >>"$1.csv")", log).exitStatus, 0);
    EXPECT_THAT(readFile(log + ".csv"), StartsWith("earlier\nrun,"));
    EXPECT_EQ(runShellScript(R"sh("$0" events "$1" -o "$1$(printf '\351')")sh", log).exitStatus, 4);
}

} // namespace
} // namespace gclens
