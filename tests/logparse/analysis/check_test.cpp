#include "logparse/analysis/check.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

CheckResult runCheck(std::vector<Input> inputs, const CheckThresholds& thresholds)
{
    const Analysis analysis(std::move(inputs));
    return checkThresholds(analysis.view, analysis.statistics, analysis.diagnosis, thresholds).front();
}

CheckResult runFindingCheck(const std::string& id, std::vector<Input> inputs)
{
    return runCheck(std::move(inputs), {.forbiddenFindingIds = {id}});
}

Matcher<CheckResult> isPassed()
{
    return Field(&CheckResult::status, CheckResult::Status::Passed);
}

Matcher<CheckResult> isIndeterminate(const std::string& reason)
{
    return AllOf(Field(&CheckResult::status, CheckResult::Status::Indeterminate),
                 Field(&CheckResult::measured, HasSubstr(reason)));
}

TEST(Check, MetricIsIndeterminateIfOneRunLacksIt)
{
    const std::string log = makeHealthyLog() + readFixture("jdk21-zgc-plain.log");
    EXPECT_THAT(runCheck({{"gc.log", log}}, {{{"pause_max_s", 1}}}), isIndeterminate("run 2"));
    EXPECT_EQ(runCheck({{"gc.log", log}}, {{{"pause_max_s", 0.001}}}).status, CheckResult::Status::Failed);
    EXPECT_THAT(runCheck({{"gc.log", makeHealthyLog() + formatYoungGcLines(1, 9)}}, {{{"pause_max_s", 1}}}),
                isPassed());
}

TEST(Check, FindingIsIndeterminateIfOneRunCannotShowIt)
{
    const std::string stableLog = generateText(
        10, [](int index) { return formatFullGcLine({.uptimeSeconds = 100.0 * (index + 1)}); });
    EXPECT_THAT(runFindingCheck("heap-leak", {{"gc.log", stableLog}}), isPassed());
    EXPECT_THAT(
        runFindingCheck("heap-leak", {{"gc.log", stableLog + formatJdk8Banner() + formatYoungGcLines(1, 3)}}),
        isIndeterminate("run 2"));
}

TEST(Check, OutOfMemoryRequiresConsoleOutputOrZgc)
{
    const std::string log = makeHealthyLog();
    const std::string consoleLine = "Started OrderService\n";
    EXPECT_THAT(runFindingCheck("out-of-memory", {{"gc.log", log}}), isIndeterminate("no console output"));
    EXPECT_THAT(runFindingCheck("out-of-memory", {{"jstat.txt", readFixture("jstat-gc.txt")}}),
                isIndeterminate("no console output"));
    EXPECT_THAT(runFindingCheck("out-of-memory",
                                {{"a.log", consoleLine + log},
                                 {"b.log", formatJdk8Banner() + formatYoungGcLines(1, 50)}}),
                isIndeterminate("no console output in run"));
    EXPECT_THAT(runFindingCheck("out-of-memory", {{"console.log", consoleLine + log}}), isPassed());
    EXPECT_THAT(runFindingCheck("out-of-memory", {{"gc.log", log}, {"app.log", consoleLine}}), isPassed());
    EXPECT_THAT(runFindingCheck("out-of-memory", {{"gc.log", readFixture("jdk21-zgc-plain.log")}}),
                isPassed());
}

TEST(Check, FindingAboutIndividualGcsPassesOnDetailedLogButNotOnJstat)
{
    for (const char* id : {"explicit-gc", "kernel-time", "machine-stall", "metaspace-gc", "old-full"}) {
        EXPECT_THAT(runFindingCheck(id, {{"gc.log", makeHealthyLog()}}), isPassed()) << id;
        EXPECT_THAT(runFindingCheck(id, {{"jstat.txt", readFixture("jstat-gc.txt")}}), isIndeterminate("no "))
            << id;
    }
    for (const char* id :
         {"allocation-stall", "concurrent-mode-failure", "degenerated-gc", "humongous-allocation"})
        EXPECT_THAT(runFindingCheck(id, {{"gc.log", makeHealthyLog()}}), isPassed()) << id;
}

} // namespace
} // namespace gclens
