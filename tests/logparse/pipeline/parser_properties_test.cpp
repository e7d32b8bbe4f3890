#include "tests/support/generators.h"
#include "tests/support/logs.h"

namespace gclens {
namespace {

using namespace testing;

class ParserProperty : public TestWithParam<std::string> {
protected:
    const std::string text = readFixture(GetParam());
    const Analysis reference = analyseText(text);
};

TEST_P(ParserProperty, ResultIsIndependentOfBlockSizeAndThreadCount)
{
    EXPECT_TRUE(rc::check([this] {
        const ParseOptions parsing{.threadCount = static_cast<unsigned>(generateInRange(1, 5)),
                                   .blockSize = generateInRange(64, 8192)};
        const Analysis analysis = analyseText(text, {.parsing = parsing});
        RC_ASSERT(analysis.getFingerprint() == reference.getFingerprint());
        RC_ASSERT(analysis.log.lineCounts.parsedLineCount == reference.log.lineCounts.parsedLineCount);
    }));
}

TEST_P(ParserProperty, TruncationPreservesPausePrefixExceptLastPause)
{
    EXPECT_TRUE(rc::check([this] {
        const std::string truncatedText = text.substr(0, generateInRange(0, text.size()));
        const Analysis analysis = analyseOrDiscard(truncatedText);
        RC_ASSERT(analysis.view.getPauses().size() <= reference.view.getPauses().size());
        // A pause is complete at the latest when the next pause starts on a later line.
        const std::size_t lineCount = splitLines(truncatedText).size();
        const auto startedPauseCount
            = static_cast<std::size_t>(std::ranges::count_if(reference.view.getPauses(), [&](EventIndex row) {
                  return reference.log.events.getLocation(row).lineNumber < lineCount;
              }));
        RC_ASSERT(analysis.view.getPauses().size() + 1 >= startedPauseCount);
        for (std::size_t index = 0; index + 1 < analysis.view.getPauses().size(); ++index) {
            const auto formatPause = [index](const Analysis& source) {
                const EventTable& events = source.log.events;
                const EventIndex row = source.getPauseEventIndex(index);
                return PrintToString(std::tuple(toString(events.getKind(row)), events.getStartTime(row),
                                                events.getDuration(row),
                                                events.getOccupancy(row, MemoryPool::Heap)));
            };
            RC_ASSERT(formatPause(analysis) == formatPause(reference));
        }
    }));
}

TEST_P(ParserProperty, TruncationAtEitherEndNeverIncreasesPauseTime)
{
    EXPECT_TRUE(rc::check([this] {
        const std::size_t startOffset = generateInRange(0, text.size() / 2);
        const std::string truncatedText
            = text.substr(startOffset, generateInRange(text.size() / 4, text.size()));
        const Analysis analysis = analyseOrDiscard(truncatedText);
        RC_ASSERT(analysis.view.getPauses().size() <= reference.view.getPauses().size());
        RC_ASSERT(!(analysis.statistics.totalPauseTime > reference.statistics.totalPauseTime));
        RC_ASSERT(analysis.statistics.runCount == 1U);
    }));
}

TEST_P(ParserProperty, EveryLineOfCorruptInputIsCounted)
{
    EXPECT_TRUE(rc::check([this] {
        const std::string corruptedText = generateCorruptedText(text);
        RC_LOG() << corruptedText;
        const Analysis analysis = analyseOrDiscard(corruptedText);
        RC_ASSERT(analysis.log.lineCounts.parsedLineCount + analysis.log.lineCounts.nonGcLineCount
                      + analysis.log.lineCounts.unrecognisedLineCount
                  == splitLines(corruptedText).size());
    }));
}

INSTANTIATE_TEST_SUITE_P(Fixtures, ParserProperty, ValuesIn(listFixtureLogs()), makeTestName);

} // namespace
} // namespace gclens
