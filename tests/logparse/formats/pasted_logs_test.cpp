#include "logparse/analysis/event_explanation.h"
#include "tests/support/logs.h"

namespace gclens {
namespace {

using namespace testing;

/// Uses corpus logs outside the repository, and skips the test if they are missing.
class PastedLogCorpus : public Test {
protected:
    void SetUp() override
    {
        if (!std::filesystem::exists(corpusDirectory))
            GTEST_SKIP() << "The corpus directory ../shared/corpus/pasted does not exist.";
    }

    const std::string corpusDirectory = SOURCE_DIR "/../shared/corpus/pasted/";
};

TEST_F(PastedLogCorpus, RetainedArraysLogHasTwoOldGenFullGcsAndOutOfMemoryError)
{
    const Analysis analysis({{corpusDirectory + "big-array-retained.log"}});
    EXPECT_EQ(analysis.statistics.pauseCount, 5U);
    ASSERT_THAT(analysis.view.getEventsWithMarker(Marker::OldGenFull), ElementsAre(2, 4));
    EXPECT_THAT(explainEvent(analysis.log, 2), HasSubstr("31736K"));
    EXPECT_THAT(explainEvent(analysis.log, 4), HasSubstr("31281K"));
    EXPECT_EQ(analysis.log.events.getKind(5), EventKind::OutOfMemory);
}

TEST_F(PastedLogCorpus, ParsesHeapSummaryOfDroppedArraysLog)
{
    const Analysis analysis({{corpusDirectory + "big-array-dropped.log"}});
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Young].used, kibibytes(3058));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Old].used, kibibytes(717'223));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Old].committed, kibibytes(799'744));
    EXPECT_EQ(analysis.statistics.lastUsage[MemoryPool::Metaspace].used, kibibytes(3029));
}

} // namespace
} // namespace gclens
