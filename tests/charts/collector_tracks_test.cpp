#include "charts/data/ticks.h"
#include "charts/gc/chart_data.h"
#include "tests/support/detail_logs.h"
#include "tests/support/logs.h"

namespace gclens {
namespace {

using namespace testing;

/// Returns the y after each point of the series `seriesId`, divided by `unit`.
std::vector<double> getTrackValues(const std::string& text, std::string_view seriesId,
                                   double unit = mebibytes(1).toDouble())
{
    LogInput input({{"gc.log", text}}, SourceAccess::Seekable);
    const GcLog log = input.load();
    const LogView view(log);
    const Statistics statistics = statisticsOf(view);
    const ChartData charts(view, statistics, diagnose(view, statistics));
    const std::string_view trackId = seriesId.substr(0, seriesId.find('/'));
    EXPECT_TRUE(charts.hasTrackContent(trackId)) << trackId;
    std::vector<double> values;
    const std::shared_ptr<const Panel> track = charts.getTrack(trackId);
    for (const Series& series : track->series) {
        for (std::size_t index = 0; series.id == seriesId && index < series.points.getPoints().size();
             ++index)
            values.push_back(series.points.getPoints()[index].yAfter / unit);
    }
    return values;
}

TEST(CollectorTracks, G1HasRegionsAndIhop)
{
    EXPECT_EQ(getTrackValues(makeG1DebugLog(), "regions/humongous"), std::vector<double>(40, 6));
    EXPECT_EQ(getTrackValues(makeG1DebugLog(), "regions/ihop"), std::vector<double>(40, 90));
    EXPECT_EQ(getTrackValues(makeLegacyG1Log(), "regions/old"), std::vector<double>(40, 26));
}

TEST(CollectorTracks, ZgcHasCyclesGarbageAndTenuring)
{
    EXPECT_THAT(getTrackValues(makeZgcStallLog(), "cycles/cycle", 1), ElementsAre(1));
    EXPECT_THAT(getTrackValues(makeZgcStallLog(), "cycles/minor", 1), ElementsAre(DoubleNear(0.1, 1e-6)));
    EXPECT_THAT(getTrackValues(makeZgcStallLog(), "garbage/garbage"), ElementsAre(32));
    EXPECT_THAT(getTrackValues(makeZgcStallLog(), "tenuring/age-1"), ElementsAre(2));
    EXPECT_THAT(getTrackValues(makeZgcStallLog(), "tenuring-threshold/threshold", 1), ElementsAre(2));
}

TEST(CollectorTracks, ShenandoahHasCyclesByGenerationSizesAndTenuring)
{
    const std::string text = makeGenerationalShenandoahLog();
    EXPECT_THAT(getTrackValues(text, "cycles/young", 1), SizeIs(2));
    EXPECT_THAT(getTrackValues(text, "cycles/old", 1), ElementsAre(DoubleNear(0.1, 0.001)));
    EXPECT_THAT(getTrackValues(text, "garbage/live"), ElementsAre(20, 21, 22));
    EXPECT_THAT(getTrackValues(text, "garbage/reclaimed"), ElementsAre(44, 43, 42));
    EXPECT_THAT(getTrackValues(text, "tenuring/age-2"), ElementsAre(1, 1, 1));
    EXPECT_THAT(getTrackValues(text, "tenuring-threshold/threshold", 1), ElementsAre(1, 2, 3));
}

TEST(CollectorTracks, G1PausesTellConcurrentStartAndPrepareMixedFromOtherYoungGcs)
{
    const std::string text
        = "[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 54M->50M(96M) 1.000ms\n"
          "[2.000s][info][gc] GC(1) Pause Young (Concurrent Start) (G1 Evacuation Pause) 54M->50M(96M) "
          "2.000ms\n"
          "[3.000s][info][gc] GC(2) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 54M->50M(96M) "
          "3.000ms\n";
    EXPECT_THAT(getTrackValues(text, "pauses/young", 0.001), ElementsAre(DoubleNear(1, 1e-3)));
    EXPECT_THAT(getTrackValues(text, "pauses/concurrent-start", 0.001), ElementsAre(DoubleNear(2, 1e-3)));
    EXPECT_THAT(getTrackValues(text, "pauses/prepare-mixed", 0.001), ElementsAre(DoubleNear(3, 1e-3)));
}

TEST(CollectorTracks, PauseBlockHasSubphasesOnceDetailsAreLoaded)
{
    LogInput input({{"gc.log", makeG1DebugLog()}}, SourceAccess::Seekable);
    const GcLog log = input.load();
    const LogView view(log);
    const Statistics statistics = statisticsOf(view);
    const ChartData charts(view, statistics, diagnose(view, statistics));
    charts.getTrack("regions");
    const std::shared_ptr<const Panel> pauses = charts.getTrack("pauses");
    const Series& series = *std::ranges::find(pauses->series, "pauses/young", &Series::id);
    EXPECT_THAT(series.describeBlock(series.points.getPointId(20)).parts,
                Contains(FieldsAre("Evacuate Collection Set", _,
                                   Contains(FieldsAre("Object Copy", DoubleNear(0.33, 1e-4), _)))));
}

TEST(DurationTicks, AreRoundBelowOneMillisecondAndAboveOneMinute)
{
    const auto getLabels = [](const std::vector<Tick>& ticks) {
        return ticks | std::views::transform(&Tick::label) | std::ranges::to<std::vector>();
    };
    EXPECT_THAT(getLabels(computeLinearTicks(Unit::Seconds, {0, 170e-6}, 4)),
                ElementsAre("0", "50 µs", "100 µs", "150 µs"));
    EXPECT_THAT(getLabels(computeLogarithmicTicks(Unit::Seconds, {9, 11'000}, 4)),
                ElementsAre("10 s", "2 min", "15 min", "3 h"));
}

} // namespace
} // namespace gclens
