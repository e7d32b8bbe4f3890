#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <ranges>

namespace gclens {
namespace {

using namespace testing;

/// Returns the line numbers of the record of each pause.
std::vector<std::vector<std::uint32_t>> findRecordLineNumbers(const std::string& content)
{
    LogInput input({{"gc.log", content}}, SourceAccess::Seekable);
    LogText text;
    const GcLog log = input.load(text);
    const LogView view(log);
    std::vector<std::vector<std::uint32_t>> records;
    for (const EventIndex row : view.getPauses())
        records.push_back(text.readEventRecord(log, row)
                          | std::views::transform(&LogText::NumberedLine::number)
                          | std::ranges::to<std::vector>());
    return records;
}

TEST(EventRecord, UnifiedRecordHasDetailsAndCpuTimesButNoApplicationOutput)
{
    const std::string title = "GC(4) Pause Young (Normal) (G1 Evacuation Pause)";
    EXPECT_THAT(
        findRecordLineNumbers(formatUnifiedLine(1, title) + "token=secret took 5ms\n"
                              + formatUnifiedLine(1, "GC(4)   Other: 0.2ms")
                              + formatUnifiedLine(1.002, title + " 9M->2M(20M) 2.000ms")
                              + formatUnifiedLine(1.002, "GC(4) User=0.00s Sys=0.00s Real=0.00s")
                              + formatUnifiedLine(2, "GC(5) Pause Full (System.gc()) 9M->2M(20M) 7.000ms")),
        ElementsAre(ElementsAre(1, 3, 4, 5), ElementsAre(6)));
}

TEST(EventRecord, LegacyRecordExtendsPastNestedDurationsToItsOwn)
{
    EXPECT_THAT(findRecordLineNumbers(
                    "10.000: [GC (Allocation Failure) 12.400: [SoftReference, 0 refs, 0.0000500 secs]\n"
                    "Desired survivor size 1048576 bytes, new threshold 2 (max 15)\n"
                    "token=secret\n"
                    "[PSYoungGen: 9000K->900K(10000K)] 20000K->12000K(50000K), 2.5000000 secs] [Times: "
                    "user=9.00 sys=0.10, real=2.50 secs]\n"
                    + formatYoungGcLine({.uptimeSeconds = 20})),
                ElementsAre(ElementsAre(1, 2, 4), ElementsAre(5)));
}

TEST(EventRecord, LegacyG1RecordHasThePhasesAfterItsDuration)
{
    LogInput input({{getFixturePath("jdk8-g1.log")}}, SourceAccess::Seekable);
    LogText text;
    const GcLog log = input.load(text);
    const std::vector<LogText::NumberedLine> record
        = text.readEventRecord(log, LogView(log).getPauses().front());
    EXPECT_THAT(record, Contains(Field(&LogText::NumberedLine::text, HasSubstr("Object Copy"))).Times(1));
    EXPECT_THAT(record.back().text, HasSubstr("[Times: "));
}

TEST(EventRecord, InterleavedRecordHasOnlyItsOwnStream)
{
    const std::string title = "GC(0) Pause Young (Normal) (G1 Evacuation Pause)";
    EXPECT_THAT(findRecordLineNumbers("[pod/web-1] " + formatUnifiedLine(1, title) + "[pod/web-10] "
                                      + formatUnifiedLine(1, title) + "[pod/web-10] "
                                      + formatUnifiedLine(1.002, title + " 9M->2M(20M) 2.000ms")
                                      + "[pod/web-1] "
                                      + formatUnifiedLine(1.003, title + " 9M->2M(20M) 3.000ms")),
                ElementsAre(ElementsAre(1, 4), ElementsAre(2, 3)));
}

} // namespace
} // namespace gclens
