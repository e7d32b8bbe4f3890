#include "tests/app/cli/process.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <nlohmann/json.hpp>

namespace gclens {
namespace {

using namespace testing;
using nlohmann::json;

TEST(CommandLine, SummaryJsonMatchesSchema)
{
    const ProcessResult result
        = runGclens({"summary", "--json", "-"}, "[GC 512K->128K(1984K), 0.5000000 secs]\n");
    ASSERT_EQ(result.exitStatus, 0);
    const json summary = json::parse(result.standardOutput);
    EXPECT_EQ(summary["pauses"], 1);
    EXPECT_EQ(summary["pause_max_s"], 0.5);
    for (const char* field : {"collector", "jvm_version", "duration_s", "throughput_pct", "old_full",
                              "promoted_bytes", "live_set_bytes", "leak_bytes_per_s", "old_used_bytes"})
        EXPECT_TRUE(summary.at(field).is_null()) << field;
    EXPECT_EQ(summary["findings"][0]["id"], "long-pause");
    EXPECT_EQ(summary["findings"][0]["severity"], "warning");
    EXPECT_EQ(summary["findings"][0]["evidence"][0]["line"], 1);
}

TEST(CommandLine, RangeAndRunOptionsFilterEvents)
{
    const ProcessResult result
        = runGclens({"events", "-", "--format", "jsonl", "--run", "2", "--from", "20s", "--to", "40s"},
                    makeHealthyLog() + makeRestartedHealthyLog());
    const std::vector<std::string> rows = splitLines(result.standardOutput);
    ASSERT_THAT(rows, SizeIs(2));
    const json firstEvent = json::parse(rows[0]);
    EXPECT_EQ(firstEvent["run"], 2);
    EXPECT_EQ(firstEvent["line"], 22);
    EXPECT_EQ(firstEvent["start_s"], 20);
    EXPECT_EQ(firstEvent["is_pause"], true);
    EXPECT_EQ(firstEvent["young_before_bytes"], mebibytes(100).getCount());
    EXPECT_TRUE(firstEvent.at("time").is_null());
}

TEST(CommandLine, CsvExportEscapesFormulas)
{
    const TemporaryDirectory directory;
    const ProcessResult result = runGclens(
        {"events",
         directory.writeFile(
             "a,b.log",
             formatUnifiedLine(
                 1, "Safepoint \"=1+1\", Time since last: 1 ns, Reaching safepoint: 2 ns, Total: 9 ns"))});
    EXPECT_THAT(result.standardOutput, AllOf(HasSubstr("a,b.log\","), HasSubstr("'=1+1")));
}

TEST(CommandLine, ExitStatusAndMessageIdentifyError)
{
    struct ErrorCase {
        std::vector<std::string> arguments;
        int exitStatus;
        std::string message;
    };
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", makeHealthyLog());
    const std::vector<ErrorCase> errorCases{
        {{"summary"}, 2, "FILE is required"},
        {{"summary", log, "--run", "2"}, 2, "Run 2 is out of range"},
        {{"summary", log, "--from", "soon"},
         2,
         "--from: expected an uptime like 90s or a date like 2027-01-03T07:47, not \"soon\""},
        {{"check", log, "--min-throughput", "nan"},
         2,
         "--min-throughput: expected a number from 0 to 100, not \"nan\""},
        {{"check", log, "--max-pause", "200"},
         2,
         "expected a value like 200ms, not \"200\", which has no unit"},
        {{"summary", log, "--max-heap", "4096"}, 2, "which has no unit"},
        {{"check", log, "--max-full", "010"}, 2, "--max-full: expected an integer"},
        {{"summary", log, "--run", "0x1"}, 2, "--run: expected an integer of at least 1"},
        {{"summary", log, "--time-zone", "PDT"}, 2, "\"PDT\" is ambiguous"},
        {{"sumary", log, "--json"}, 2, "did you mean summary?"},
        {{"chekc", log}, 2, "did you mean check?"},
        {{"--follow"}, 2, "--follow requires FILE"},
        {{"compare", log}, 2, "expected 2 inputs (BEFORE and AFTER), found 1"},
        {{log}, 2, "Cannot open a window"},
        {{"summary", directory.getPath("absent")}, 3, "absent cannot be read: No such file or directory"},
        {{"summary", "/dev/zero"}, 3, "/dev/zero is a device"},
        {{"summary", log, "/dev/urandom"}, 3, "/dev/urandom is a device"},
        {{"summary", "-"}, 3, "standard input contains no GC data"},
        {{"events", directory.writeFile("dump", "JAVA PROFILE 1.0.2")},
         3,
         "dump is a heap dump, not a GC log"},
        {{"events", log, "-o", directory.getPath("absent/events.csv")},
         4,
         "absent/events.csv cannot be written: No such file or directory"},
    };
    for (const auto& [arguments, exitStatus, message] : errorCases) {
        SCOPED_TRACE(PrintToString(arguments));
        const ProcessResult result = runGclens(arguments, "hello\n");
        EXPECT_EQ(result.exitStatus, exitStatus);
        EXPECT_THAT(result.standardError, HasSubstr(message));
        EXPECT_EQ(result.standardOutput, "");
    }
}

TEST(CommandLine, FileNamesAreLiteral)
{
    const TemporaryDirectory directory;
    for (const std::string name : {"[a,b]", "[]", "++", "events"}) {
        directory.writeFile(name, makeHealthyLog());
        for (const char* command : {"summary '", "summary -- '"}) {
            const ProcessResult result
                = runShellScript(R"(cd "$1" && "$0" )" + (command + name) + '\'', directory.getPath());
            EXPECT_THAT(result.standardOutput, StartsWith(name + ": ")) << result.standardError;
        }
    }
}

TEST(CommandLine, HelpListsChoices)
{
    EXPECT_THAT(runGclens({"--help"}).standardOutput, HasSubstr("--theme {light,dark}"));
}

TEST(CommandLine, SummaryJsonKeepsFieldOrderAndNumberTypes)
{
    const auto summary = nlohmann::ordered_json::parse(
        runGclens({"summary", "--json", getFixturePath("jdk8-cms-failure.log")}).standardOutput);
    std::string fields;
    for (const auto& [name, value] : summary.items())
        fields += name + (value.is_number_integer() ? ":int " : value.is_number_float() ? ":float " : " ");
    EXPECT_EQ(
        fields,
        "format collector jvm_version runs:int duration_s:float pauses:int full:int pause_total_s:float "
        "pause_max_s:float pause_p50_s:float pause_p99_s:float throughput_pct:float promotion_failures:int "
        "old_full:int allocation_stalls allocated_bytes:int promoted_bytes:int allocation_bytes_per_s:float "
        "promotion_bytes_per_s:float live_set_bytes:int live_set_age_s:float leak_bytes_per_s "
        "heap_exhausted_at_s "
        "leak_max_bytes_per_s heap_exhausted_earliest_s "
        "heap_used_bytes:int heap_committed_bytes:int heap_max_bytes:int young_used_bytes:int "
        "young_committed_bytes:int old_used_bytes:int old_committed_bytes:int metaspace_used_bytes:int "
        "lines_read:int lines_foreign:int lines_unrecognised:int unrecognised warnings classes verdict "
        "unchecked findings recommended_flags flag_changes collector_advice chains conflicts ");
}

TEST(CommandLine, CheckPrintsEachThresholdAndFailsOnAnyViolation)
{
    const ProcessResult result = runGclens(
        {"check", "-", "--max-pause", "5ms", "--max-full", "0", "--min-throughput", "99"}, makeHealthyLog());
    EXPECT_EQ(result.exitStatus, 1);
    EXPECT_THAT(
        result.standardOutput,
        AllOf(ContainsRegex("FAIL +Max pause +at most 5 ms +10 ms"), ContainsRegex("pass +Full GCs")));
    EXPECT_EQ(runGclens({"check", "--fail-on", "long-pause", "-", "--max-p99", "10ms"}, makeHealthyLog())
                  .exitStatus,
              0);
    EXPECT_EQ(runGclens({"check", "-", "--fail-on", "no-such-finding"}, makeHealthyLog()).exitStatus, 2);
}

TEST(CommandLine, CheckFailsOnIndeterminateResult)
{
    EXPECT_EQ(runGclens({"check", getFixturePath("jdk21-zgc-plain.log"), "--max-pause", "1s"}).exitStatus, 1);
    EXPECT_EQ(runGclens({"check", "-", "--fail-on", "metaspace-leak"}, makeHealthyLog()).exitStatus, 1);
    const ProcessResult incompleteInputResult
        = runGclens({"check", "-", "--max-pause", "1s"},
                    "1.000: [GC (Allocation Failure) [PSYoungGen: 10K->garbled\n" + makeHealthyLog());
    EXPECT_EQ(incompleteInputResult.exitStatus, 1);
    EXPECT_THAT(incompleteInputResult.standardOutput, HasSubstr("incomplete input"));
}

TEST(CommandLine, CompareOutputsBothSummariesAndVerdict)
{
    const TemporaryDirectory directory;
    const std::string baselinePath = directory.writeFile(
        "before.log", makeHealthyLog() + formatFullGcLine({.uptimeSeconds = 210, .durationSeconds = 1}));
    const json result
        = json::parse(runGclens({"compare", "--json", baselinePath, "-"}, makeHealthyLog()).standardOutput);
    EXPECT_EQ(result["verdict"], "better");
    EXPECT_EQ(result["before"]["full"], 1);
    EXPECT_EQ(result["after"]["full"], 0);
    EXPECT_EQ(result["changes"][2]["change_pct"], -99);
    EXPECT_THAT(result["summary"].get<std::string>(), HasSubstr(", Full GCs per hour from"));
    EXPECT_TRUE(result.at("caveats").is_array());
    const json failure = json::parse(runGclens({"compare", "--json", baselinePath, "-"},
                                               makeHealthyLog() + "java.lang.OutOfMemoryError: Metaspace\n")
                                         .standardOutput);
    EXPECT_EQ(failure["verdict"], "worse");
    EXPECT_EQ(failure["findings"].back(),
              json::parse(R"({"id": "out-of-memory", "title": "OutOfMemoryError: Metaspace",
                              "before": null, "after": "critical", "verdict": "worse"})"));
    EXPECT_EQ(runGclens({"compare", baselinePath}).exitStatus, 2);
    EXPECT_EQ(runGclens({"compare", baselinePath, baselinePath, baselinePath}).exitStatus, 2);
}

TEST(CommandLine, ReportIsSelfContainedAndEscapesHtml)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile(
        "<i>.log",
        formatJdk8Banner("-XX:+UseG1GC -XX:NewRatio=2 -Dkey=hunter2") + makeHealthyLog()
            + "<script>alert(1)</script> " + formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 2}));
    ASSERT_EQ(runGclens({"report", log, "-o", directory.getPath("r.html")}).exitStatus, 0);
    EXPECT_THAT(readFile(directory.getPath("r.html")),
                AllOf(HasSubstr("&lt;script&gt;"), HasSubstr("data:image/svg+xml"), Not(HasSubstr("<script")),
                      Not(HasSubstr("<i>")), Not(HasSubstr("hunter2")), Not(HasSubstr("://"))));
}

TEST(CommandLine, SvgSizeIsBoundedForDenseLog)
{
    const TemporaryDirectory directory;
    const std::string log = generateText(20'000, [](int index) {
        const double noise = index * 7919 % 1009;
        return formatYoungGcLine({.uptimeSeconds = 1.0 + index,
                                  .durationSeconds = 0.001 + noise / 5000,
                                  .youngAfterMb = noise / 50,
                                  .oldBeforeMb = noise / 2,
                                  .oldAfterMb = noise / 2 + 5});
    });
    ASSERT_EQ(runGclens({"chart", "-", "-o", directory.getPath("c.svg")}, log).exitStatus, 0);
    EXPECT_LT(readFile(directory.getPath("c.svg")).size(), 2'000'000U);
}

TEST(CommandLine, SvgExportSanitizesClassNames)
{
    const TemporaryDirectory directory;
    runGclens({"chart", "-", "-o", directory.getPath("c.svg")},
              " num  #instances  #bytes  class name\n 1:  1  16  a\1<b\n");
    EXPECT_THAT(readFile(directory.getPath("c.svg")), AllOf(HasSubstr("&lt;b"), Not(HasSubstr("\1"))));
}

TEST(CommandLine, BrokenPipePrintsNoError)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", formatYoungGcLines(1, 5000));
    for (const std::string preamble : {"", R"(trap "" PIPE; )"}) {
        const ProcessResult result = runShellScript(preamble + R"("$0" events "$1" | head -c 3)", log);
        EXPECT_EQ(result.standardOutput, "run");
        EXPECT_EQ(result.standardError, "");
    }
}

TEST(CommandLine, OutputSanitizesControlCharactersFromLogTextAndFileNames)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile(
        "\33]0;<a>&.log",
        formatYoungGcLine({.uptimeSeconds = 1, .durationSeconds = 5, .cause = "A \33]0;<b> \xc2\x9b"}));
    for (const std::vector<std::string>& command : {std::vector<std::string>{"summary", log},
                                                    {"summary", log, "--json"},
                                                    {"events", log},
                                                    {"events", log, "--format", "jsonl"},
                                                    {"check", log},
                                                    {"compare", log, log},
                                                    {"summary", log + "x"},
                                                    {"summary", log, "--kind", log}}) {
        const ProcessResult result = runGclens(command);
        EXPECT_THAT(result.standardOutput + result.standardError,
                    AllOf(Not(IsEmpty()), Not(HasSubstr("\33")), Not(HasSubstr("\xc2\x9b"))))
            << PrintToString(command);
    }
    ASSERT_EQ(runGclens({"chart", log, "-o", directory.getPath("c.svg")}).exitStatus, 0);
    EXPECT_THAT(readFile(directory.getPath("c.svg")),
                AllOf(HasSubstr("&lt;a&gt;&amp;.log"), Not(HasSubstr("\33"))));
}

} // namespace
} // namespace gclens
