#include "logparse/pipeline/time_base_resolver.h"

#include "tests/support/logs.h"

namespace gclens {
namespace {

using namespace testing;

WallTime makeDate(Duration offset)
{
    return {Duration(500'000h) + offset, 0};
}

Timestamp makePrefixTimestamp(Duration offset)
{
    return {.date = makeDate(offset), .isRelative = true, .isFromPrefix = true};
}

class TimeBaseResolverTest : public Test {
protected:
    /// Adds a pause of 10 ms. Returns false, and adds nothing, if its timestamp is a clock restart.
    bool addPause(const Timestamp& timestamp, bool isEndTimestamp = false)
    {
        PendingEvent pending{.timestamp = timestamp, .isEndTimestamp = isEndTimestamp};
        pending.event.kind = EventKind::Young;
        pending.event.duration = 10ms;
        pending.event.location = nextLocation;
        ++nextLocation.lineNumber;
        const Duration time = resolver.resolveTime(run, events, pending, nextLocation.sourceIndex);
        if (!run.isEmpty() && resolver.isClockRestart(run, pending, time))
            return false;
        resolver.assignStartTime(run, events, pending, time);
        events.append(pending.event);
        run.segments.back().rows.to = events.size();
        return true;
    }

    bool isTimestampMissing(EventIndex row) const
    {
        return events.getMarkers(row).contains(Marker::MissingTimestamp);
    }

    TimeBaseResolver resolver;
    gclens::Run run{.format = Format::legacy};
    EventTable events;
    SourceLocation nextLocation{.sourceIndex = 0, .lineNumber = 2};
};

TEST_F(TimeBaseResolverTest, PrefersUptimeAndConvertsDatesToIt)
{
    ASSERT_TRUE(addPause({.elapsed = 10s, .date = makeDate(10s)}));
    ASSERT_TRUE(addPause({.date = makeDate(25s)}));
    EXPECT_EQ(run.timeBase, TimeBase::Uptime);
    EXPECT_EQ(run.timeBaseOrigin - makeDate(0s), Duration(0s));
    EXPECT_EQ(events.getStartTime(1), Duration(25s));
    EXPECT_EQ(run.getEndTime(), Duration(25010ms));
}

TEST_F(TimeBaseResolverTest, DateTimeBaseStartsAtFirstPause)
{
    ASSERT_TRUE(addPause({.date = makeDate(10s)}, true));
    ASSERT_TRUE(addPause({.date = makeDate(13s)}, true));
    EXPECT_EQ(run.timeBase, TimeBase::Date);
    EXPECT_EQ(run.timeBaseOrigin - makeDate(0s), Duration(9990ms));
    EXPECT_EQ(events.getStartTime(0), Duration(0s));
    EXPECT_EQ(events.getStartTime(1), Duration(3s));
}

TEST_F(TimeBaseResolverTest, RelativeTimeBaseStartsAtFirstPause)
{
    ASSERT_TRUE(addPause({.elapsed = 900s, .isRelative = true}));
    ASSERT_TRUE(addPause({.elapsed = 904s, .isRelative = true}));
    EXPECT_EQ(run.timeBase, TimeBase::Relative);
    EXPECT_EQ(events.getStartTime(1), Duration(4s));
}

TEST_F(TimeBaseResolverTest, BackwardJumpAbove100MsIsClockRestart)
{
    ASSERT_TRUE(addPause({.elapsed = 10s}));
    ASSERT_TRUE(addPause({.elapsed = 9950ms}));
    EXPECT_EQ(events.getStartTime(1), Duration(10s)) << "Pauses must stay sorted by start time.";
    EXPECT_FALSE(addPause({.elapsed = 9800ms}));
}

TEST_F(TimeBaseResolverTest, DifferentJvmStartDateIsClockRestart)
{
    ASSERT_TRUE(addPause({.elapsed = 10s, .date = makeDate(10s)}));
    EXPECT_TRUE(addPause({.elapsed = 20s, .date = makeDate(23s)})) << "NTP can step the clock by seconds.";
    EXPECT_FALSE(addPause({.elapsed = 30s, .date = makeDate(1h)}));
}

TEST_F(TimeBaseResolverTest, MissingTimestampIsClockRestartExceptOnFirstLine)
{
    ASSERT_TRUE(addPause({.elapsed = 10s}));
    nextLocation = {.sourceIndex = 1, .lineNumber = 1};
    ASSERT_TRUE(addPause({}));
    EXPECT_TRUE(isTimestampMissing(1));
    EXPECT_FALSE(addPause({}));
}

TEST_F(TimeBaseResolverTest, TruncatedFirstLineDoesNotSetTimeBase)
{
    nextLocation.lineNumber = 1;
    ASSERT_TRUE(addPause({.elapsed = 5s}));
    ASSERT_TRUE(addPause({.elapsed = 126s, .date = makeDate(126s)}));
    EXPECT_TRUE(isTimestampMissing(0));
    EXPECT_EQ(run.getStartTime(), Duration(125990ms));
}

TEST_F(TimeBaseResolverTest, DetectsUptimeWithoutLeadingDigitsOnlyOnFirstLine)
{
    for (const std::uint32_t firstLineNumber : {1U, 2U}) {
        resolver = {};
        run = {.format = Format::legacy};
        events = {};
        nextLocation.lineNumber = firstLineNumber;
        for (const Duration uptime : {345s, 12346s, 12347s, 12348s})
            ASSERT_TRUE(addPause({.elapsed = uptime}));
        resolver.finishRun(run, events);
        EXPECT_EQ(isTimestampMissing(0), firstLineNumber == 1);
        EXPECT_EQ(run.getStartTime(), Duration(firstLineNumber == 1 ? 12'345'990ms : 345'000ms));
    }
}

TEST_F(TimeBaseResolverTest, ConstantPrefixTimestampIsNoTimeBase)
{
    ASSERT_TRUE(addPause(makePrefixTimestamp(0s)));
    ASSERT_TRUE(addPause(makePrefixTimestamp(0s)));
    EXPECT_EQ(run.timeBase, TimeBase::Date);
    resolver.finishRun(run, events);
    EXPECT_EQ(run.timeBase, TimeBase::None);
}

TEST_F(TimeBaseResolverTest, TimestampWithoutEventExtendsTimeRangeOfSameJvmOnly)
{
    ASSERT_TRUE(addPause({.elapsed = 10s, .date = makeDate(10s)}));
    resolver.extendTimeRange(run, events, {.elapsed = 60s, .date = makeDate(60s)});
    resolver.extendTimeRange(run, events, {.elapsed = 90s, .date = makeDate(1h)});
    EXPECT_EQ(run.getEndTime(), Duration(60s));
}

} // namespace
} // namespace gclens
