#include "charts/data/ticks.h"
#include "charts/gc/time_range_parser.h"
#include "tests/charts/chart_fixture.h"

namespace gclens {
namespace {

using namespace testing;

Matcher<Tick> isTick(double position, const std::string& label)
{
    return FieldsAre(DoubleNear(position, 1e-6), label);
}

TEST(Ticks, LabelsHaveRoundValuesAndUnits)
{
    EXPECT_THAT(computeLinearTicks(Unit::Bytes, {0, mebibytes(1600).toDouble()}, 4),
                Contains(Field(&Tick::label, "1.5 GB")));
    EXPECT_THAT(computeLogarithmicTicks(Unit::Seconds, {0.0005, 30}, 6),
                Contains(Field(&Tick::label, "100 ms")));
}

TEST(TimeAxis, LabelsUptime)
{
    const auto charts = makeChartData(makeHealthyLog());
    EXPECT_THAT(charts->getAxis().computeTicks({50, 190}, 3, true),
                ElementsAre(isTick(60, "60 s"), isTick(120, "120 s"), isTick(180, "180 s")));
    EXPECT_EQ(charts->getAxis().formatTitle({50, 190}, true), "Uptime");
    EXPECT_THROW(parseTimeRange(charts->getAxis(), "90"), SelectionError) << "An uptime requires a unit.";
}

TEST(TimeAxis, LabelsTimeOfDayIfRequested)
{
    const auto charts = makeChartData("2027-01-04T07:00:30.000+0100: " + makeHealthyLog()); // At uptime 10 s.
    const TimeAxis& axis = charts->getAxis();
    EXPECT_THAT(axis.computeTicks({30, 170}, 3, true),
                ElementsAre(isTick(40, "07:01"), isTick(100, "07:02"), isTick(160, "07:03")));
    EXPECT_EQ(axis.formatTitle({30, 170}, true), "Time, from 2027-01-04 (UTC+01:00)");
    EXPECT_THAT(axis.computeTicks({30, 170}, 3, false),
                ElementsAre(isTick(60, "60 s"), isTick(120, "120 s")));
    EXPECT_EQ(axis.formatTitle({30, 170}, false), "Uptime");
}

TEST(TimeAxis, LabelsAndTypedTimesFollowUtcOffsetChange)
{
    const auto charts
        = makeChartData("2027-03-28T00:00:00.000+0100: " + formatYoungGcLine({.uptimeSeconds = 3600})
                        + "2027-03-28T03:00:00.000+0200: " + formatYoungGcLine({.uptimeSeconds = 10800})
                        + "2027-03-28T05:00:00.000+0200: " + formatYoungGcLine({.uptimeSeconds = 18000}));
    const TimeAxis& axis = charts->getAxis();
    EXPECT_THAT(axis.computeTicks({7000, 15000}, 3, true),
                ElementsAre(isTick(7200, "01:00"), isTick(10800, "03:00"), isTick(14400, "04:00")));
    EXPECT_EQ(axis.formatTitle({7000, 15000}, true), "Time, from 2027-03-28 (UTC+01:00, then UTC+02:00)");
    EXPECT_THAT(parseTimeRange(axis, "1:00 to 4:00"), FieldsAre(7200, 14400));
}

TEST(TimeAxis, LabelsEventNumbersWithoutTimestamps)
{
    const auto charts
        = makeChartData(generateText(3, [](int) { return "[GC 512K->128K(1984K), 0.0050000 secs]\n"; }));
    const TimeAxis& axis = charts->getAxis();
    EXPECT_THAT(axis.computeTicks(axis.getFullRange(), 5, true),
                ElementsAre(isTick(1, "1"), isTick(2, "2"), isTick(3, "3")));
    EXPECT_EQ(axis.formatTitle(axis.getFullRange(), true), "Event number (the log has no timestamps)");
    EXPECT_EQ(axis.computeX(2), 3);
    EXPECT_THAT(parseTimeRange(axis, "1 to 2"), FieldsAre(1, 2));
}

TEST(TimeAxis, SecondRunFollowsFirstAndRestartsLabels)
{
    const auto charts = makeChartData(makeHealthyLog() + formatYoungGcLines(5, 100));
    const TimeAxis& axis = charts->getAxis();
    const double restartX = axis.computeX(20).value_or(0); // At uptime 5 s.
    EXPECT_THAT(restartX, AllOf(Gt(200.01), Lt(210)));
    EXPECT_THAT(axis.findDiscontinuities(axis.getFullRange()), ElementsAre(isTick(restartX, "Run 2")));
    EXPECT_THAT(axis.findDiscontinuities({0, 100}), IsEmpty());
    EXPECT_THAT(axis.computeTicks({150, 300}, 3, true),
                ElementsAre(isTick(180, "180 s"), isTick(restartX + 55, "60 s")));
}

} // namespace
} // namespace gclens
