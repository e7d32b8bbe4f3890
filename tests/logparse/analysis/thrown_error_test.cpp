#include "logparse/analysis/input_warnings.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

bool reportsOutOfMemory(const std::string& line)
{
    return analyseText(makeHealthyLog() + line + '\n').diagnosis.find("out-of-memory") != nullptr;
}

TEST(ThrownError, IsRecognisedAfterLogPrefixOrLabel)
{
    for (const std::string prefix :
         {"", "Exception in thread \"pool 1 worker\" ", "Caused by: ", "Terminating due to ", "[pod/web-1] ",
          "java.util.concurrent.ExecutionException: ", "Handler dispatch failed; nested exception is ",
          "12:00:01 ERROR Could not load the orders ", "Task failed with ", "12:00:01 INFO c.e.Orders - ",
          "Jan  4 12:00:01 web java[7]: "})
        EXPECT_TRUE(reportsOutOfMemory(prefix + "java.lang.OutOfMemoryError: Java heap space")) << prefix;
    for (const std::string suffix : {"", ": Java heap space: failed reallocation of scalar replaced objects",
                                     ": Java heap space at java.util.Arrays.copyOf(Arrays.java:3332)",
                                     ": Java heap space] with root cause"})
        EXPECT_TRUE(reportsOutOfMemory("java.lang.OutOfMemoryError" + suffix)) << suffix;
}

TEST(ThrownError, IsNotRecognisedInProseOrSourceCode)
{
    for (const char* line : {"Yesterday we saw java.lang.OutOfMemoryError: Java heap space",
                             "It died with \"java.lang.OutOfMemoryError: Metaspace\"",
                             "java.lang.OutOfMemoryError: Java heap space is what we expect here.",
                             "Symptom: java.lang.OutOfMemoryError: Metaspace, but only on Mondays",
                             "WARN A large batch may cause java.lang.OutOfMemoryError",
                             "void load() throws java.lang.OutOfMemoryError"})
        EXPECT_FALSE(reportsOutOfMemory(line)) << line;
}

/// Returns Full GCs from 10:00 to 10:55 UTC on `day`, whose live set grows if `growthMb` is positive.
std::string makeDatedFullGcLog(const std::string& day, double growthMb)
{
    return generateText(12, [&](int index) {
        return fmt::format("{}T10:{:02}:00.000+0000: ", day, 5 * index)
            + formatFullGcLine({.uptimeSeconds = 600.0 + 300 * index,
                                .oldBeforeMb = 890,
                                .oldAfterMb = 100 + growthMb * index});
    });
}

Analysis analyseWithApplicationError(const std::string& gcLog, const std::string& errorDate)
{
    return Analysis(
        {{"gc.log", gcLog}, {"app.log", errorDate + " ERROR java.lang.OutOfMemoryError: Java heap space\n"}});
}

TEST(ThrownError, EndsLeakOnlyWithinTimeRangeOfRun)
{
    const std::string gcLog = makeDatedFullGcLog("2027-01-02", 40);
    for (const char* date : {"2027-01-02 10:56:00,000", "2027-01-02 19:56:00,000", "2027-01-02T10:56:00Z"})
        EXPECT_THAT(analyseWithApplicationError(gcLog, date).diagnosis.verdict,
                    HasSubstr("ended in an OutOfMemoryError"))
            << date;
    for (const char* date : {"2026-06-02 10:00:00,000", "2027-02-02 10:00:00,000", "2027-01-02T08:00:00Z"}) {
        const Analysis analysis = analyseWithApplicationError(gcLog, date);
        EXPECT_EQ(analysis.diagnosis.verdict, analyseText(gcLog).diagnosis.verdict) << date;
        EXPECT_THAT(buildInputWarnings(analysis.log), Contains(HasSubstr("app.log:1"))) << date;
    }
}

TEST(ThrownError, OfEarlierRunIsReportedButDoesNotEndLeakOfLaterRun)
{
    const Analysis analysis = analyseWithApplicationError(makeDatedFullGcLog("2026-12-02", 0)
                                                              + makeDatedFullGcLog("2027-01-02", 40),
                                                          "2026-12-02 10:56:00,000");
    EXPECT_THAT(analysis.diagnosis.find("out-of-memory"), Pointee(Field(&Finding::causedBy, IsEmpty())));
    EXPECT_THAT(analysis.diagnosis.find("heap-leak"), NotNull());
}

} // namespace
} // namespace gclens
