#include "core/diagnosis/rule.h"

#include <gmock/gmock.h>

namespace gclens {

TEST(RootCause, ConsequenceFollowsItsCauseAndRaisesItsSeverity)
{
    const std::vector<Finding> findings = groupByRootCause({
        {.id = "unrelated", .severity = Severity::Warning},
        {.id = "cause", .severity = Severity::Note, .title = "The cause", .flags = {"-Xmx2g"}},
        {.id = "effect", .severity = Severity::Critical, .flags = {"-Xmx1g"}, .causedBy = "cause"},
    });
    ASSERT_EQ(findings.size(), 3U);
    EXPECT_EQ(findings[0].id, "cause");
    EXPECT_EQ(findings[0].severity, Severity::Critical);
    EXPECT_THAT(findings[0].flags, testing::ElementsAre("-Xmx2g"));
    EXPECT_EQ(findings[1].id, "effect");
    EXPECT_THAT(findings[1].flags, testing::IsEmpty());
    EXPECT_THAT(findings[1].recommendation, testing::HasSubstr("The cause"));
    EXPECT_EQ(findings[2].id, "unrelated");
}

} // namespace gclens
