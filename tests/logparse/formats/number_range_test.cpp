#include "logparse/lexer/cursor.h"
#include "logparse/value_parsers.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

// The first exceeds only the limits of sizes and durations. The second wraps to 1 in 64 bits.
constexpr std::array largeNumbers{"99999999999999999", "18446744073709551617"};

TEST(NumberRange, CursorSaturatesAndConsumesLargeNumbers)
{
    for (const std::string number : largeNumbers) {
        const std::string text = fmt::format("{0}.5T{0}.5", number);
        Cursor cursor(text);
        Bytes size;
        Duration duration;
        ASSERT_TRUE(cursor.parseByteSize(size) && cursor.parseSeconds(duration) && cursor.isAtEnd()) << text;
        EXPECT_TRUE(isOutOfRange(size - Bytes(maxSizeBytes - 1))) << text;
        EXPECT_TRUE(isOutOfRange(duration)) << text;
    }
}

TEST(NumberRange, ChecksFieldsOfNestedAggregates)
{
    struct Sample {
        std::optional<MemoryPool> pool;
        OccupancyChange occupancy;
        std::int64_t count = 0;
    };
    EXPECT_FALSE(isOutOfRange(Sample{}));
    EXPECT_FALSE(isOutOfRange(Sample{.occupancy = {.committed = Bytes(maxSizeBytes - 1)}}));
    EXPECT_TRUE(isOutOfRange(Sample{.occupancy = {.committed = Bytes(maxSizeBytes)}}));
    EXPECT_TRUE(isOutOfRange(Sample{.count = integerLimit}));
}

TEST(NumberRange, JvmLineWithLargeNumberIsUnrecognisedAndAddsNothing)
{
    const std::string fingerprint = analyseText(makeHealthyLog()).getFingerprint();
    for (const char* pattern : {
             "300.000: [CMS-concurrent-mark: {}.502/5.075 secs]\n",
             "300.000: Total time for which application threads were stopped: {}.0002610 seconds\n",
             "[Eden: 7.0K({}.0K)->0.0B(7.0K) Survivors: 1.0K->1.0K Heap: 34.3M(64.0M)->28.1M(64.0M)]\n",
             "[300.000s][info][gc] Allocation Stall (main) {}.601ms\n",
             "[300.000s][info][gc,heap] GC(3) DefNew: 1056K({}K)->32K(1536K)\n",
             "[300.000s][info][gc,heap] GC(3) Reclaimed: - - 56M (88%) -{}M (91%) - -\n",
         }) {
        for (const char* number : largeNumbers) {
            const std::string line = fmt::format(fmt::runtime(pattern), number);
            const Analysis analysis = analyseText(makeHealthyLog() + line);
            EXPECT_EQ(analysis.log.lineCounts.unrecognisedLineCount, 1U) << line;
            EXPECT_EQ(analysis.getFingerprint(), fingerprint) << line;
        }
    }
}

TEST(NumberRange, ApplicationLineWithLargeNumberIsNonGc)
{
    for (const char* pattern : {"{}.000: request done\n", "[{}ns] request done\n", "cache at {}K(20K) now\n",
                                "1: 5 {} requests\n"}) {
        for (const char* number : largeNumbers) {
            const std::string line = fmt::format(fmt::runtime(pattern), number);
            EXPECT_THAT(analyseText(makeHealthyLog() + line).log.lineCounts,
                        FieldsAre(20U, 1U, 0U, IsEmpty()))
                << line;
        }
    }
}

TEST(NumberRange, UnixTimeInLinePrefixIsNotAnUptime)
{
    const Analysis analysis = analyseText("1767520800.123: " + formatYoungGcLines(7, 8));
    EXPECT_EQ(analysis.log.lineCounts.unrecognisedLineCount, 0U);
    EXPECT_EQ(analysis.log.getUptime(0), Duration(7s));
}

TEST(NumberRange, ValueParsersRejectLargeNumbers)
{
    for (const std::string number : largeNumbers) {
        EXPECT_FALSE(parseSize(number).hasValue()) << number;
        EXPECT_FALSE(parseSize(number + "g").hasValue()) << number;
        EXPECT_FALSE(parseDuration(number + "us").hasValue()) << number;
        EXPECT_FALSE(parseDuration(number + "d").hasValue()) << number;
        EXPECT_FALSE(parseDate("2027-01-03 07:47:" + number).hasValue()) << number;
    }
    EXPECT_EQ(parseSize("1000t"), Bytes(std::int64_t{1000} << 40));
}

} // namespace
} // namespace gclens
