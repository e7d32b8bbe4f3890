#include "logparse/pipeline/token_dispatcher.h"

#include "logparse/pipeline/pipeline.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

/// Appends `text` to the source that `dispatcher` is reading.
void dispatchText(TokenDispatcher& dispatcher, const std::string& text)
{
    const TextSource source{.name = "gc.log", .open = [&](std::int64_t) { return makeMemoryStream(text); }};
    const PlannedSource plannedSource{.source = &source, .resumeOffset = 0};
    runParsePipeline(dispatcher, {&plannedSource, 1}, {}, {});
}

class TokenDispatcherCopy : public TestWithParam<std::string> { };

TEST_P(TokenDispatcherCopy, IsIndependentOfOriginal)
{
    const std::vector<std::string> lines = splitLines(readFixture(GetParam()));
    const auto joinLines
        = [](auto range) { return range | std::views::join | std::ranges::to<std::string>(); };
    TokenDispatcher reference;
    reference.beginSource("gc.log", {});
    dispatchText(reference, joinLines(lines));
    const GcLog expectedLog = std::move(reference).finishLog({});
    ASSERT_GT(expectedLog.events.size(), 0U);

    // Consecutive split points, so that some are inside a record.
    for (std::size_t offset = 0; offset < 5; ++offset) {
        const std::size_t headLineCount = lines.size() / 2 + offset;
        const std::string tail = joinLines(lines | std::views::drop(headLineCount));
        TokenDispatcher original;
        original.beginSource("gc.log", {});
        dispatchText(original, joinLines(lines | std::views::take(headLineCount)));
        TokenDispatcher copy = original;
        for (TokenDispatcher* dispatcher : {&copy, &original}) {
            dispatchText(*dispatcher, tail);
            EXPECT_EQ(computeFingerprint(std::move(*dispatcher).finishLog({})),
                      computeFingerprint(expectedLog))
                << "headLineCount = " << headLineCount;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Fixtures, TokenDispatcherCopy, ValuesIn(listFixtureLogs()), makeTestName);
INSTANTIATE_TEST_SUITE_P(Jstat, TokenDispatcherCopy, Values("jstat-gc.txt"), makeTestName);

TEST(TokenDispatch, UnregisteredTokenTypeThrows)
{
    struct UnregisteredToken { };
    TokenBlock block{.lineCount = 3};
    block.tokens.emplace_back().assign(UnregisteredToken(), 2);
    TokenDispatcher dispatcher;
    dispatcher.beginSource("gc.log", {});
    EXPECT_THAT([&] { dispatcher.consumeBlock(block); },
                ThrowsMessage<std::logic_error>(AllOf(HasSubstr("No parser consumes"), HasSubstr("line 3"))));
}

TEST(TokenDispatch, KeepsMoreThan65535DistinctCauses)
{
    constexpr int causeCount = 66'000;
    const std::string text = generateText(causeCount, [](int index) {
        return fmt::format("{0}.000: [GC (Cause {0}) 9K->2K(20K), 0.0100000 secs]\n", index);
    });
    const GcLog log = LogInput({{"gc.log", text}}).load();
    ASSERT_EQ(log.events.size(), EventIndex{causeCount});
    for (EventIndex row = 0; row < log.events.size(); ++row)
        ASSERT_EQ(log.getCauseText(row), fmt::format("Cause {}", row));
}

} // namespace
} // namespace gclens
