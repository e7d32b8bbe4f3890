#include "tests/app/cli/process.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <ranges>

namespace gclens {
namespace {

using namespace testing;

using Arguments = std::vector<std::string>;

Arguments concatenate(std::initializer_list<Arguments> parts)
{
    return parts | std::views::join | std::ranges::to<Arguments>();
}

TEST(OptionPosition, ThresholdBeforeCheckIsApplied)
{
    const ProcessResult result = runGclens({"--max-pause", "1ms", "check", "-"}, makeHealthyLog());
    EXPECT_EQ(result.exitStatus, 1);
    EXPECT_THAT(result.standardOutput, ContainsRegex("FAIL +Max pause +at most 1 ms +10 ms"));
}

TEST(OptionPosition, OptionHasSameEffectBeforeAndAfterSubcommand)
{
    const TemporaryDirectory directory;
    const std::string log = directory.writeFile("gc.log", makeHealthyLog());
    const std::vector<std::pair<std::string, Arguments>> cases{
        {"summary", {"--json"}},
        {"summary", {"--max-pause=1ms"}},
        {"summary", {"--min-throughput", "99.99"}},
        {"summary", {"--max-heap", "4g"}},
        {"summary", {"--from", "50s"}},
        {"events", {"--format", "jsonl"}},
        {"events", {"--start-time", "2027-01-03T07:00"}},
        {"events", {getFixturePath("jdk17-g1.log")}},
        {"check", {"--min-throughput", "99.99"}},
        {"check", {"--fail-on", "heap-leak", "--fail-on", "long-pause"}},
    };
    for (const auto& [subcommand, option] : cases) {
        SCOPED_TRACE(subcommand + ' ' + option.front());
        const ProcessResult expected = runGclens(concatenate({{subcommand}, option, {log}}));
        const ProcessResult actual = runGclens(concatenate({option, {subcommand, log}}));
        EXPECT_EQ(actual.exitStatus, expected.exitStatus);
        EXPECT_EQ(actual.standardOutput, expected.standardOutput);
        EXPECT_THAT(actual.standardOutput,
                    AllOf(Not(IsEmpty()), Ne(runGclens({subcommand, log}).standardOutput)));
    }
}

TEST(OptionPosition, InapplicableOrRepeatedOptionIsRejectedByName)
{
    const std::vector<std::pair<Arguments, std::string>> cases{
        {{"--follow", "summary", "-"}, "--follow"},
        {{"-f", "check", "-"}, "-f"},
        {{"--theme", "dark", "summary", "-"}, "--theme"},
        {{"--max-pause", "1ms", "events", "-"}, "--max-pause"},
        {{"--max-pause", "1ms", "check", "-", "--max-pause", "1s"}, "--max-pause"},
        {{"--run", "1", "--run", "2", "events", "-"}, "--run"},
        {{"--json", "-"}, "--json"},
        {{"--max-heap", "4g"}, "--max-heap requires FILE"},
        {{"--follow"}, "--follow requires FILE"},
    };
    for (const auto& [arguments, expectedText] : cases) {
        SCOPED_TRACE(PrintToString(arguments));
        const ProcessResult result = runGclens(arguments, makeHealthyLog());
        EXPECT_EQ(result.exitStatus, 2);
        EXPECT_THAT(result.standardError, HasSubstr(expectedText));
        EXPECT_EQ(result.standardOutput, "");
    }
}

TEST(OptionPosition, OptionValueAndFileNameMayEqualSubcommandName)
{
    const TemporaryDirectory directory;
    directory.writeFile("check", makeHealthyLog());
    EXPECT_EQ(runShellScript(R"(cd "$1" && "$0" -o summary events check)", directory.getPath()).exitStatus,
              0);
    EXPECT_THAT(splitLines(readFile(directory.getPath("summary"))), SizeIs(1 + 20));
    EXPECT_THAT(runGclens({"--", "summary"}).standardError, HasSubstr("Cannot open a window"));
}

TEST(OptionPosition, HelpAndVersionApplyInAnyPosition)
{
    const ProcessResult help = runGclens({"--help"});
    EXPECT_EQ(help.exitStatus, 0);
    EXPECT_THAT(help.standardOutput, AllOf(HasSubstr("Subcommands:"), HasSubstr("--follow")));
    EXPECT_THAT(runGclens({"--help", "check"}).standardOutput,
                AllOf(HasSubstr("Usage: gclens check"), HasSubstr("--max-p99")));
    EXPECT_THAT(runGclens({"--version", "check"}).standardOutput, MatchesRegex("gclens [0-9.]+\n"));
}

} // namespace
} // namespace gclens
