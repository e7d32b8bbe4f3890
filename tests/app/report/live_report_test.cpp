#include "app/report/live_report.h"
#include "live/counter_log.h"

#include <gmock/gmock.h>

namespace gclens {
namespace {

TEST(LiveReport, SampleLineHasRatesOfLastInterval)
{
    live::CounterLog counterLog("JVM", {}, {});
    for (const int index : {1, 2, 3}) {
        live::CounterSample sample;
        sample.uptime = std::chrono::seconds(2 * index);
        sample[Counter::YoungGcCount] = index;
        sample[Counter::PauseSeconds] = 0.1 * index;
        sample[Counter::EdenUsedBytes] = sample[Counter::SystemCpuSeconds] = 0;
        sample[Counter::EdenCapacityBytes] = mebibytes(20).toDouble();
        sample[Counter::UserCpuSeconds] = 3 * index;
        counterLog.addSample(sample);
    }
    EXPECT_THAT(formatLastSample(counterLog.createSnapshot()),
                testing::MatchesRegex(" +6 s[ -]+3[ -]+5.0 % +10 MB/s[ -]+150.0 %\n"));
}

TEST(LiveReport, LineBreakInMainClassAddsNoRow)
{
    live::JvmSummary jvm;
    jvm.mainClass = "a\nb";
    EXPECT_EQ(buildJvmTable({&jvm, 1}).rows.at(0).at(1).text, "a b");
}

} // namespace
} // namespace gclens
