#include "logparse/details/event_properties.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

namespace gclens {
namespace {

using namespace testing;

TEST(Explain, ListsThePropertiesOfAYoungGc)
{
    const Analysis analysis = analyseText(formatYoungGcLine({.uptimeSeconds = 1,
                                                             .durationSeconds = 0.025,
                                                             .youngAfterMb = 8,
                                                             .oldBeforeMb = 200,
                                                             .oldAfterMb = 212}));
    std::vector<std::string> rows;
    for (const EventProperty& property : listEventProperties(analysis.log, {}, 0))
        rows.push_back(property.name + ": " + property.value);
    EXPECT_THAT(rows,
                IsSupersetOf({"Duration: 25 ms", "Young gen: 100 MB → 8 MB", "Old gen: 200 MB → 212 MB",
                              "Heap committed: 1000 MB", "Reclaimed: 80 MB", "Promoted: 12 MB"}));
}

} // namespace
} // namespace gclens
