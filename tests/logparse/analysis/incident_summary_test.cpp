#include "logparse/analysis/incident_summary.h"

#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

std::string getIncidentAction(std::string text)
{
    const Analysis analysis = analyseText(std::move(text));
    return summarizeIncident(analysis.view, analysis.statistics, analysis.diagnosis, {}).action;
}

TEST(IncidentAction, ForHostStallNamesOperationsAndNoFlag)
{
    EXPECT_THAT(getIncidentAction(
                    makeHealthyLog()
                    + formatYoungGcLine({.uptimeSeconds = 300, .durationSeconds = 22, .userSeconds = 0.02})),
                AllOf(StartsWith("Have operations check the host"), Not(HasSubstr("-X"))));
}

TEST(IncidentAction, ForLeakNamesDevelopersAndNoCommand)
{
    EXPECT_THAT(getIncidentAction(readFile(SOURCE_DIR "/resources/samples/parallel-leak.log")),
                AllOf(StartsWith("Have the developers take a heap dump"), Not(HasSubstr("jcmd")),
                      Not(HasSubstr("raises the heap"))));
}

TEST(IncidentAction, ForAllocationStallsStatesTheLargerHeap)
{
    EXPECT_THAT(
        getIncidentAction(readFile(SOURCE_DIR "/resources/samples/zgc-stalls.log")),
        ContainsRegex("restart the JVM. That raises the heap from [0-9]+ MB to [0-9]+ MB, for which"));
}

} // namespace
} // namespace gclens
