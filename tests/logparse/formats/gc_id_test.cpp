#include "logparse/analysis/event_explanation.h"
#include "logparse/analysis/metrics.h"
#include "tests/support/logs.h"

#include <random>

namespace gclens {
namespace {

TEST(GcIdColumn, ReturnsEveryAppendedId)
{
    std::mt19937 generator(GTEST_FLAG_GET(random_seed));
    constexpr std::array steps{0, 0, 1, 1, 1, 2, -1, 500};
    GcIdColumn column;
    std::vector<std::int64_t> expectedIds;
    for (std::int64_t id = 0; expectedIds.size() < 20'000;) {
        const auto row = static_cast<EventIndex>(expectedIds.size());
        const bool isDense = row < 100;
        const bool hasId = isDense || generator() % 4 != 0;
        expectedIds.push_back(hasId ? id : -1);
        if (hasId)
            column.append(row, id);
        id = std::max<std::int64_t>(0, id + (isDense ? 1 : steps.at(generator() % steps.size())));
    }
    for (EventIndex row = 0; row < expectedIds.size(); ++row)
        ASSERT_EQ(column.getValue(row).valueOr(-1), Count(expectedIds[row])) << "row " << row;
}

TEST(GcId, UnifiedEventsHaveTheirIdAndG1PauseName)
{
    const Analysis analysis = analyseText(
        "[1.000s][info][gc] GC(7) Pause Young (Concurrent Start) (G1 Evacuation Pause) 54M->50M(96M) "
        "4.000ms\n"
        "[1.100s][info][gc] GC(9) Pause Young (Normal) (G1 Evacuation Pause) 60M->52M(96M) 3.000ms\n"
        "[1.200s][info][gc] GC(8) Pause Remark 54M->38M(96M) 1.000ms\n"
        "[1.300s][info][gc] GC(10) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 48M->40M(96M) "
        "2.000ms\n");
    const std::array<std::pair<int, std::string_view>, 4> expectedEvents{{{7, "Young GC (Concurrent Start)"},
                                                                          {9, "Young GC"},
                                                                          {8, "Pause Remark"},
                                                                          {10, "Young GC (Prepare Mixed)"}}};
    ASSERT_EQ(analysis.log.events.size(), expectedEvents.size());
    for (EventIndex row = 0; row < expectedEvents.size(); ++row) {
        EXPECT_EQ(analysis.log.events.getGcId(row), Count(expectedEvents.at(row).first));
        EXPECT_EQ(getEventTitle(analysis.log, row), expectedEvents.at(row).second);
    }
    EXPECT_EQ(analysis.view.getEventsOfKind(EventKind::Young).size(), 3);
}

TEST(GcId, LegacyEventsHaveAnIdOnlyWithPrintGcId)
{
    const Analysis analysis = analyseText(
        "1.000: #4: [GC pause (G1 Evacuation Pause) (young) (initial-mark) 54M->50M(96M), 0.0040000 secs]\n"
        "2.000: [GC pause (G1 Evacuation Pause) (young) 60M->52M(96M), 0.0030000 secs]\n");
    EXPECT_EQ(analysis.log.events.getGcId(0), Count(4));
    EXPECT_EQ(getEventTitle(analysis.log, 0), "Young GC (Initial Mark)");
    EXPECT_FALSE(analysis.log.events.getGcId(1).hasValue());
    EXPECT_EQ(getEventTitle(analysis.log, 1), "Young GC");
}

TEST(HeaderMetrics, ZgcLeadsWithStallsAndCountsOverlappingCyclesOnce)
{
    const Analysis analysis = analyseText(
        "[0.000s][info][gc] Using The Z Garbage Collector\n"
        "[1.000s][info][gc] GC(0) Major Collection (Warmup)\n"
        "[2.000s][info][gc] GC(1) Minor Collection (Allocation Rate)\n"
        "[3.000s][info][gc] GC(1) Minor Collection (Allocation Rate) 106M(55%)->96M(50%) 1.000s\n"
        "[4.000s][info][gc] GC(0) Major Collection (Warmup) 106M(55%)->96M(50%) 3.000s\n"
        "[9.000s][info][gc] GC(2) Minor Collection (Allocation Stall)\n"
        "[9.900s][info][gc] Allocation Stall (main) 250.000ms\n"
        "[10.000s][info][gc] GC(2) Minor Collection (Allocation Stall) 192M(100%)->96M(50%) 1.000s\n");
    const std::vector<const GcMetric*> metrics = selectHeaderMetrics(Collector::Zgc);
    EXPECT_EQ(metrics[0]->getValue({analysis.statistics}), 1);
    EXPECT_EQ(metrics[1]->getValue({analysis.statistics}), 0.25);
    EXPECT_DOUBLE_EQ(metrics[2]->getValue({analysis.statistics}), 40);
    const LogView withinMajor(analysis.log, {{.runIndex = 0, .time = {3200ms, 3800ms}}});
    EXPECT_DOUBLE_EQ(statisticsOf(withinMajor).cycleTimeRatio, 1);
}

} // namespace
} // namespace gclens
