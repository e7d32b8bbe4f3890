#include "core/errors.h"
#include "jvmreports/nmt/usage_rules.h"
#include "tests/support/jvm_reports.h"

#include <gmock/gmock.h>

namespace gclens::nmt {
namespace {

using namespace testing;

std::vector<UsageSeries> parseFiles(const std::vector<std::pair<std::string, std::string>>& files)
{
    std::vector<Snapshot> snapshots;
    for (const auto& [name, text] : files) {
        SnapshotParser parser(name, snapshots);
        forEachReportLine(makeMemoryStream(text), {},
                          [&](const ReportLine& line) { parser.consumeLine(line); });
    }
    return buildUsageSeries(std::move(snapshots));
}

UsageSeries parseSeries(const std::string& text)
{
    return parseFiles({{"nmt.txt", text}}).at(0);
}

TEST(NativeMemory, OneSummaryHasSizesButNoGrowth)
{
    const UsageSeries series = parseSeries(formatNmtSummary(100));
    EXPECT_EQ(series.total.getCommitted(), mebibytes(652));
    EXPECT_EQ(series.nonHeap.getCommitted(), mebibytes(140));
    EXPECT_EQ(series.threadCount, 400);
    EXPECT_THAT(series.categories,
                ElementsAre(Field(&CategorySeries::name, "Java Heap"), Field(&CategorySeries::name, "Other"),
                            Field(&CategorySeries::name, "Thread")));
    EXPECT_FALSE(series.categories[1].getGrowth().hasValue());
    EXPECT_THAT(diagnoseUsage(series, {}).skippedRuleIds, Contains("native-memory-growth"));
}

TEST(NativeMemory, DiffHasItsOwnGrowthInAnyScaleAndBehindAPrefix)
{
    const UsageSeries series
        = parseSeries("a-1 | Native Memory Tracking:\r\n"
                      "a-1 | Total: reserved=300MB +80MB, committed=200MB +80MB\r\n"
                      "a-1 | -   Java Heap (reserved=96MB, committed=96MB -10MB)\r\n"
                      "a-1 | -    Internal (reserved=104MB +90MB, committed=104MB +90MB)\r\n");
    EXPECT_EQ(series.categories.front().getGrowth(), mebibytes(90));
    EXPECT_EQ(series.categories.back().getGrowth(), mebibytes(-10));
    EXPECT_THAT(diagnoseUsage(series, {}).verdict, AllOf(HasSubstr("Internal"), HasSubstr("grew by 90")));
}

TEST(NativeMemory, NumberedFilesAreInNumericOrderUnlessTheArgumentsSayOtherwise)
{
    EXPECT_EQ(
        parseFiles({{"n10", formatNmtSummary(300)}, {"n2", formatNmtSummary(100)}})[0].total.getGrowth(),
        mebibytes(200));
    EXPECT_EQ(parseFiles({{"b", formatNmtSummary(300)}, {"a", formatNmtSummary(100)}})[0].total.getGrowth(),
              mebibytes(-200));
}

TEST(NativeMemory, OtherProcessIsAnotherSeries)
{
    EXPECT_THAT(parseFiles({{"a", formatNmtSummary(10, 1)}, {"b", formatNmtSummary(500, 2)}}), SizeIs(2));
}

TEST(NativeMemory, OnlyAHostPidJoinsTheOutputOfTwoDirectories)
{
    const auto parseDirectories = [](int pid) {
        return parseFiles(
            {{"a/nmt.txt", formatNmtSummary(10, pid)}, {"b/nmt.txt", formatNmtSummary(500, pid)}});
    };
    EXPECT_THAT(parseDirectories(1), SizeIs(2));
    EXPECT_THAT(parseDirectories(4711), SizeIs(1));
}

TEST(NativeMemory, CategoryMissingFromTruncatedOutputIsUnknown)
{
    const std::string summary = formatNmtSummary(100);
    const UsageSeries series
        = parseSeries(summary + summary.substr(0, summary.find("committed=102400KB") + 13));
    EXPECT_FALSE(series.isComplete);
    EXPECT_FALSE(series.findCategory("Other")->getGrowth().hasValue());
}

TEST(NativeMemory, GrowthThatLevelsOffIsANote)
{
    const std::string start = formatNmtSummary(10) + formatNmtSummary(200) + formatNmtSummary(200);
    EXPECT_EQ(diagnoseUsage(parseSeries(start + formatNmtSummary(200)), {}).findings.at(0).severity,
              Severity::Note);
    EXPECT_EQ(diagnoseUsage(parseSeries(start + formatNmtSummary(250)), {}).findings.at(0).severity,
              Severity::Warning);
}

TEST(NativeMemory, MemoryLimitIsComparedWithCommittedMemoryAndWithMaxHeap)
{
    const UsageSeries series = parseSeries(formatNmtSummary(900));
    const Finding finding
        = diagnoseUsage(series, {mebibytes(1536), mebibytes(1024), mebibytes(300)}).findings.at(0);
    EXPECT_EQ(finding.severity, Severity::Critical);
    EXPECT_THAT(finding.detail, AllOf(HasSubstr("900 MB is Other"), HasSubstr("only 300 MB of the")));
    EXPECT_EQ(diagnoseUsage(series, {mebibytes(1900)}).findings.at(0).severity, Severity::Warning);
    EXPECT_THAT(diagnoseUsage(series, {mebibytes(2048)}).findings, IsEmpty());
}

TEST(NativeMemory, TooManyCategoriesAreRefused)
{
    std::string text = formatNmtSummary(1);
    for (std::size_t index = 0; index < maxCategoryCount; ++index)
        text += fmt::format("- {}{} (reserved=1KB, committed=1KB)\n", std::string(1 + index / 2, 'a'),
                            index % 2 ? 'x' : 'y');
    EXPECT_THROW(parseSeries(text), InputError);
}

} // namespace
} // namespace gclens::nmt
