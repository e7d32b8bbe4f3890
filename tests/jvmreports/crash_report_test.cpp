#include "core/formatting.h"
#include "jvmreports/hs_err/crash_parser.h"
#include "jvmreports/hs_err/crash_rules.h"
#include "jvmreports/hs_err/heap_history.h"
#include "tests/support/jvm_reports.h"

#include <gmock/gmock.h>

namespace gclens::hs_err {
namespace {

using namespace testing;

std::vector<CrashReport> parseReports(const std::string& text, std::string_view prefixFormat = "")
{
    CrashParser parser("hs_err.log");
    forEachReportLine(makeMemoryStream(text), {}, [&](const ReportLine& line) {
        parser.consumeLine(
            {fmt::format(fmt::runtime(prefixFormat), line.number) + std::string(line.text), line.number});
    });
    return parser.takeReports();
}

Finding diagnoseText(const std::string& text)
{
    return diagnoseCrash(parseReports(text).at(0)).findings.at(0);
}

TEST(CrashReport, HasTheSameContentBehindAnyPrefix)
{
    for (const char* prefixFormat : {"", "    ", "Jan  9 00:35:52 host java[{}]: ", "hs_err.log:{}:"}) {
        SCOPED_TRACE(prefixFormat);
        const CrashReport report = parseReports(formatCrashReport(), prefixFormat).at(0);
        EXPECT_EQ(report.signal, "SIGSEGV");
        EXPECT_EQ(report.pid, 7);
        EXPECT_EQ(report.threadName, "image \"a\" 1");
        EXPECT_THAT(report.javaFrames,
                    ElementsAre(Field(&Frame::function, "shop.Images.scale"),
                                Field(&Frame::function, "java.lang.Thread.run")));
        EXPECT_THAT(report.jvm.flags, ElementsAre("-Xmx64m", "-XX:+CrashOnOutOfMemoryError"));
        EXPECT_EQ(report.jvm.maxHeap, mebibytes(64));
        EXPECT_EQ(report.jvm.physicalMemory, mebibytes(256));
        EXPECT_EQ(report.uptime, Duration(94500ms));
        EXPECT_THAT(report.warnings, IsEmpty());
    }
}

TEST(CrashReport, CrashInTheCLibraryIsAttributedToItsCaller)
{
    const Finding finding = diagnoseText(formatCrashReport());
    EXPECT_EQ(finding.id, "jvm-crash");
    EXPECT_EQ(finding.title,
              "The JVM crashed with SIGSEGV in memcpy (libc.so.6), called from shop.Images.scale");
    EXPECT_THAT(finding.detail, HasSubstr("native code of libimage.so"));
}

TEST(CrashReport, HeaderStatesTheKind)
{
    EXPECT_EQ(diagnoseText(formatCrashReport("#  INVALID (0xe0000000) at pc=0x0, pid=7, tid=0x7f\n#  fatal "
                                             "error: OutOfMemory encountered: Metaspace\n"))
                  .title,
              "The JVM crashed on OutOfMemoryError: Metaspace, in shop.Images.scale");
    EXPECT_THAT(diagnoseText(formatCrashHeader(
                                 "#  Internal Error (a.cpp:1), pid=7, tid=8\n#  guarantee(x) failed: y\n"))
                    .detail,
                HasSubstr("\"guarantee(x) failed: y\""));
    const Finding finding
        = diagnoseText("#\n# There is insufficient memory for the Java Runtime Environment to continue.\n"
                       "# Native memory allocation (mmap) failed to map 65536 bytes.\n# Possible reasons:\n# "
                       " Out of Memory Error (os_linux.cpp:2749), pid=7, tid=8\n");
    EXPECT_EQ(finding.id, "out-of-memory");
    EXPECT_EQ(finding.title,
              "The JVM ran out of native memory: Native memory allocation (mmap) failed to map 65536 bytes");
}

TEST(CrashReport, HeapHistoryOfParallelGivesYoungAndFullGcs)
{
    const GcLog log = buildHistoryLog(parseReports(formatCrashReport()).at(0));
    ASSERT_EQ(log.events.size(), 4U);
    EXPECT_EQ(log.events.getKind(0), EventKind::Young);
    EXPECT_EQ(log.events.getKind(1), EventKind::Full);
    EXPECT_EQ(log.events.getStartTime(1), Duration(91s));
    EXPECT_EQ(formatIsoDateTime(log.getDate(1)), "2027-01-09T00:35:48.500+00:00");
    EXPECT_EQ(log.events.getDuration(1), Duration(750ms));
    EXPECT_EQ(log.events.getOccupancy(1, MemoryPool::Heap).usedAfter, kibibytes(60'000));
}

TEST(CrashReport, TruncatedReportKeepsItsCauseAndWarns)
{
    const std::string text = formatCrashReport();
    const CrashReport report = parseReports(text.substr(0, text.find("Java frames"))).at(0);
    EXPECT_EQ(report.kind, CrashKind::Signal);
    EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("truncated")));
}

TEST(CrashReport, ConsoleLogKeepsItsLastCrashes)
{
    std::string text;
    for (int index = 0; index < 7; ++index)
        text += "Started\nLoading\n" + formatCrashHeader();
    EXPECT_FALSE(isCrashReportHeader(text));
    const std::vector<CrashReport> reports = parseReports(text);
    ASSERT_THAT(reports, SizeIs(maxReportCount));
    EXPECT_THAT(reports.back().warnings, ElementsAre(HasSubstr("5 of 7")));
}

} // namespace
} // namespace gclens::hs_err
