#include "app/report/summary_export.h"
#include "tests/support/logs.h"

#include <QtGlobal>

#include <fstream>

namespace gclens {
namespace {

using namespace testing;

class FixtureLog : public TestWithParam<std::string> { };

// Instantiated for each fixture log. GCLENS_UPDATE_GOLDEN=1 regenerates the golden files; verify each change
// against the log before committing it.
TEST_P(FixtureLog, SummaryMatchesGoldenFile)
{
    const Analysis analysis({{GetParam(), readFixture(GetParam())}});
    const std::string summary = formatLogSummaryText(analysis.view, analysis.statistics, analysis.diagnosis);
    const std::string path = SOURCE_DIR "/tests/golden/" + GetParam() + ".txt";
    if (qEnvironmentVariableIsSet("GCLENS_UPDATE_GOLDEN"))
        std::ofstream(path) << summary;
    EXPECT_EQ(summary, readFile(path));
    EXPECT_EQ(analysis.log.lineCounts.unrecognisedLineCount, 0U);
}

INSTANTIATE_TEST_SUITE_P(Fixtures, FixtureLog, ValuesIn(listFixtureLogs()), makeTestName);

} // namespace
} // namespace gclens
