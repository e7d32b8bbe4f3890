#include "logparse/analysis/event_query.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

TEST(EventQuery, InvalidPatternThrowsSelectionError)
{
    const Analysis analysis = analyseText(makeHealthyLog());
    EXPECT_THROW(findEvents(analysis.view, {.pattern = "(open"}), SelectionError);
    EXPECT_THAT(toEventIndices(findEvents(analysis.view, {.pattern = "allocation f"})), SizeIs(20));
}

TEST(EventQuery, RejectsCatastrophicBacktrackingAndUnbalancedPatterns)
{
    const Analysis analysis
        = analyseText(formatYoungGcLine({.uptimeSeconds = 1, .cause = "A" + std::string(200, 'a')}));
    for (const std::string& pattern :
         {std::string("(a*)*(a|aa)+b"), std::string(30'000, '('), std::string("(")})
        EXPECT_THROW(findEvents(analysis.view, {.pattern = pattern}), SelectionError)
            << pattern.substr(0, 20);
}

} // namespace
} // namespace gclens
