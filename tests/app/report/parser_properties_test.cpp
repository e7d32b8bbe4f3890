#include "app/report/summary_export.h"
#include "charts/gc/chart_data.h"
#include "tests/support/generators.h"
#include "tests/support/logs.h"

namespace gclens {
namespace {

using namespace testing;

class CorruptLogProperty : public TestWithParam<std::string> { };

TEST_P(CorruptLogProperty, HasSummaryAndChartAxis)
{
    const std::string text = readFixture(GetParam());
    EXPECT_TRUE(rc::check([&] {
        const Analysis analysis = analyseOrDiscard(generateCorruptedText(text));
        RC_ASSERT(!formatSummaryJson(analysis.view, analysis.statistics, analysis.diagnosis).empty());
        RC_ASSERT(ChartData(analysis.view, analysis.statistics, analysis.diagnosis)
                      .getAxis()
                      .getFullRange()
                      .getLength()
                  > 0);
    }));
}

INSTANTIATE_TEST_SUITE_P(Fixtures, CorruptLogProperty, ValuesIn(listFixtureLogs()), makeTestName);

} // namespace
} // namespace gclens
