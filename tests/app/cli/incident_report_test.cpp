#include "tests/app/cli/process.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using namespace testing;

class IncidentReportCommand : public Test {
protected:
    /// Returns the path of the report.
    std::string writeReport(const std::string& name, std::vector<std::string> arguments = {}) const
    {
        arguments.insert(arguments.end(), {"report", logPath, "-o", directory.getPath(name)});
        const ProcessResult result = runGclens(arguments);
        EXPECT_EQ(result.exitStatus, 0) << result.standardError;
        return directory.getPath(name);
    }

    /// Returns the text of each page, with single spaces between words.
    static std::vector<std::string> extractPages(const std::string& pdfPath)
    {
        const QString text
            = QString::fromStdString(runProcess("pdftotext", {"-layout", pdfPath, "-"}, {}).standardOutput);
        std::vector<std::string> pages;
        for (const QString& page : text.split(u'\f', Qt::SkipEmptyParts))
            pages.push_back(page.simplified().toStdString());
        return pages;
    }

    const TemporaryDirectory directory;
    const std::string logPath = directory.writeFile(
        "orders.log",
        formatJdk8Banner("-XX:+UseParallelGC -XX:HeapDumpPath=/srv/private/dump.hprof") + makeHealthyLog()
            + "300.000: [GC (Allocation Failure) 304.400: [SoftReference, 0 refs, 0.0000500 secs]\n"
              "Desired survivor size 1048576 bytes, new threshold 2 (max 15)\n"
              "[PSYoungGen: 102400K->0K(102400K)] 204800K->102400K(1024000K), 4.5000000 secs] "
              "[Times: user=0.02 sys=0.00, real=4.50 secs]\n");
};

TEST_F(IncidentReportCommand, PdfHasSummaryOnPageOneThenNotesPausesFlagsAndWholeRecord)
{
    const std::string path = writeReport("r.pdf", {"--notes", "Paged at night. <b>Not bold</b>"});
    const std::vector<std::string> pages = extractPages(path);
    ASSERT_THAT(pages, SizeIs(Ge(3U)));
    EXPECT_THAT(
        pages[0],
        ContainsRegex("^GC incident report: orders.log .* Impact Garbage collection stopped the whole "
                      "application for 4.5 s .* Cause The host kept .* Action .* Uptime "));
    EXPECT_THAT(
        pages[1],
        ContainsRegex("^Notes Paged at night. <b>Not bold</b> Worst pauses .* 4.5 s .* Flags to change "
                      ".*Appendix A.* 23: 300.000: .* 24: Desired survivor .* 25: .*4.5000000 secs"));
    for (std::size_t index = 0; index < pages.size(); ++index)
        EXPECT_THAT(pages[index],
                    AllOf(EndsWith(fmt::format("Page {} of {}", index + 1, pages.size())),
                          Not(HasSubstr(directory.getPath())), Not(HasSubstr("/srv"))));
    EXPECT_THAT(runProcess("pdfinfo", {path}, {}).standardOutput,
                ContainsRegex("Title: +GC incident report: orders.log"));
    EXPECT_THAT(splitLines(runProcess("pdfimages", {"-list", path}, {}).standardOutput), SizeIs(2))
        << "expected only the header";
}

TEST_F(IncidentReportCommand, RangeLimitsTheReportAndWholeLogIsContext)
{
    const std::string html = readFile(writeReport(
        "r.html",
        {"--from", "20s", "--to", "100s", "--notes-file", directory.writeFile("notes", "One\r\nTwo\n")}));
    EXPECT_THAT(html,
                AllOf(HasSubstr("<h1>GC report: orders.log</h1>"), HasSubstr("uptime 20 s to "),
                      HasSubstr("the longest took 10 ms"), HasSubstr("The whole log also shows: "),
                      HasSubstr(">One\nTwo</p>"), Not(HasSubstr("4.5000000")),
                      Not(HasSubstr(directory.getPath()))));
}

TEST_F(IncidentReportCommand, ReportBesideLogIsNotReadAsInput)
{
    writeReport("r.html");
    EXPECT_THAT(runGclens({"summary", "--json", directory.getPath()}).standardOutput,
                HasSubstr("\"pauses\": 21,"));
}

} // namespace
} // namespace gclens
