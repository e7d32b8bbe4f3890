#include "tests/support/logs.h"

namespace gclens {
namespace {

using namespace testing;

// The logs in fixtures/leaks are from Jetty 9.4 with a 64 MB heap, under a steady HTTP load. In a "leak" log,
// half of the sessions never expire; in a "cache" log, a bounded cache fills. Those of ZGC and Shenandoah
// have only the lines that the leak rule uses.
GcLog loadJettyLog(const std::string& name)
{
    return LogInput({{getFixturePath("leaks/" + name + ".log.gz")}}).load();
}

/// Diagnoses the last run of `log`, up to `ratio` of its duration.
std::pair<Statistics, GcDiagnosis> diagnosePrefix(const GcLog& log, double ratio)
{
    const Run& run = log.runs.back();
    Slice slice{.runIndex = log.runs.size() - 1};
    if (ratio < 1 && run.timeBase == TimeBase::None)
        slice.rows.to = static_cast<EventIndex>(std::lerp(run.getFirstRow(), run.getEndRow(), ratio));
    else if (ratio < 1)
        slice.time.to = run.getEndTime() * ratio;
    const LogView view(log, {slice});
    const Statistics statistics = statisticsOf(view);
    return {statistics, diagnose(view, statistics)};
}

/// Returns a character for each cut from `firstPercent` to 100 %: '#' if it has a heap leak, or else '.'.
std::string findLeakAtEachCut(const GcLog& log, int firstPercent, int stepPercent)
{
    std::string results;
    for (int percent = firstPercent; percent <= 100; percent += stepPercent)
        results += diagnosePrefix(log, percent / 100.0).second.find("heap-leak") ? '#' : '.';
    return results;
}

Matcher<std::string> isFoundAtEveryLaterCut()
{
    return MatchesRegex("\\.*#+");
}

class RecordedLeak : public TestWithParam<std::string> { };

TEST_P(RecordedLeak, OnceFoundIsFoundAtEveryLaterCut)
{
    EXPECT_THAT(findLeakAtEachCut(loadJettyLog(GetParam() + "-jetty-leak"), 2, 2), isFoundAtEveryLaterCut());
}

INSTANTIATE_TEST_SUITE_P(Jetty, RecordedLeak,
                         Values("jdk17-serial", "jdk25-parallel", "jdk8-cms", "jdk17-g1", "jdk25-zgc",
                                "jdk17-shenandoah"),
                         makeTestName);

TEST(RecordedCache, IsNoLeakOnceItHasFilled)
{
    for (const std::string name : {"jdk8-cms", "jdk17-g1", "jdk25-zgc", "jdk17-shenandoah"})
        EXPECT_EQ(findLeakAtEachCut(loadJettyLog(name + "-jetty-cache"), 80, 5), ".....") << name;
}

/// Returns the error of `predictedTime`, as a ratio of the second half of the run. Negative is early.
double computeForecastError(const GcLog& log, Duration predictedTime)
{
    const Duration endTime = log.runs.back().getEndTime();
    return (predictedTime - endTime) / (endTime * 0.5);
}

double computeForecastErrorAtHalf(const GcLog& log)
{
    return computeForecastError(log, diagnosePrefix(log, 0.5).second.leaks.at(0).predictedExhaustionTime);
}

TEST(RecordedForecast, AtHalfOfRunIsWithinAQuarterOfRemainingTime)
{
    EXPECT_NEAR(computeForecastErrorAtHalf(loadJettyLog("jdk17-g1-jetty-leak")), 0, 0.25);
    EXPECT_NEAR(
        computeForecastErrorAtHalf(LogInput({{SOURCE_DIR "/resources/samples/parallel-leak.log"}}).load()), 0,
        0.25);
}

TEST(RecordedForecast, IsEarlyIfAllocationStallsSlowTheLeak)
{
    EXPECT_THAT(computeForecastErrorAtHalf(loadJettyLog("jdk25-zgc-jetty-leak")), AllOf(Gt(-0.6), Lt(0)));
}

TEST(RecordedForecast, IsGivenDuringThrashingUntilEdenIsFull)
{
    const GcLog log = loadJettyLog("jdk8-cms-jetty-leak");
    const GcDiagnosis thrashing = diagnosePrefix(log, 0.5).second;
    ASSERT_NE(thrashing.find("heap-exhausted"), nullptr);
    // The live set reaches 97 % of its maximum at 24.6 s.
    EXPECT_GT(thrashing.leaks.at(0).predictedExhaustionTime.toSeconds(), 24.6);
    EXPECT_EQ(thrashing.find("heap-leak")->severity, Severity::Critical);
    EXPECT_THAT(thrashing.find("heap-leak")->detail, HasSubstr("has not plateaued"));
    EXPECT_FALSE(diagnosePrefix(log, 0.95).second.leaks.at(0).predictedExhaustionTime.hasValue());
}

TEST(RecordedForecast, PromotionBoundsExhaustionBeforeAnyTrend)
{
    for (const std::string name : {"jdk17-serial", "jdk25-parallel", "jdk8-cms"}) {
        const GcLog log = loadJettyLog(name + "-jetty-leak");
        const auto [statistics, diagnosis] = diagnosePrefix(log, 0.3);
        EXPECT_LT(computeForecastError(log, statistics.leakBound.earliestExhaustionTime), 0) << name;
        EXPECT_THAT(diagnosis.inconclusiveReasons.at("heap-leak"),
                    HasSubstr(name == "jdk8-cms" ? "if that continues" : "promotion gives an upper bound"))
            << name;
    }
}

class SharedLeakLogs : public TestWithParam<std::string> { };

// These logs are not part of the repository.
TEST_P(SharedLeakLogs, OnceFoundIsFoundAtEveryLaterCut)
{
    const std::filesystem::path directory = SOURCE_DIR "/../shared/" + GetParam();
    if (!std::filesystem::is_directory(directory))
        GTEST_SKIP() << directory << " does not exist.";
    int leakCount = 0;
    for (const auto& entry : std::filesystem::directory_iterator(directory)) {
        const std::string name = entry.path().filename();
        if (!name.contains("-leak") && !name.contains("-oom-"))
            continue;
        if (const std::string results = findLeakAtEachCut(LogInput({{entry.path()}}).load(), 5, 5);
            results.contains('#')) {
            EXPECT_THAT(results, isFoundAtEveryLaterCut()) << name;
            ++leakCount;
        }
    }
    EXPECT_GT(leakCount, 0);
}

INSTANTIATE_TEST_SUITE_P(Directories, SharedLeakLogs,
                         Values("corpus/jvm", "regressions/applications", "regressions/diagnosis"));

} // namespace
} // namespace gclens
