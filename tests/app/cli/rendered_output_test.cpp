#include "tests/app/cli/process.h"
#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <QImage>

#include <set>

namespace gclens {
namespace {

using namespace testing;

/// Runs `arguments` with the output file `name` in `directory`, and returns that file's path.
std::string exportFile(const TemporaryDirectory& directory, const std::string& name,
                       std::vector<std::string> arguments)
{
    arguments.insert(arguments.end(), {"-o", directory.getPath(name)});
    const ProcessResult result = runGclens(arguments);
    EXPECT_EQ(result.exitStatus, 0);
    EXPECT_EQ(result.standardError, "");
    return directory.getPath(name);
}

/// Rasterizes each page at 96 DPI with poppler-utils.
std::vector<QImage> decodePdfPages(const std::string& path)
{
    const TemporaryDirectory directory;
    const ProcessResult result = runProcess("pdftoppm", {"-r", "96", path, directory.getPath("page")}, {});
    EXPECT_EQ(result.exitStatus, 0) << "pdftoppm (package poppler-utils) failed: " << result.standardError;
    const std::set<std::filesystem::path> pagePaths(std::filesystem::directory_iterator(directory.getPath()),
                                                    {});
    std::vector<QImage> pages;
    pages.reserve(pagePaths.size());
    for (const std::filesystem::path& pagePath : pagePaths)
        pages.emplace_back(QString::fromStdString(pagePath.string()));
    return pages;
}

/// Returns the ratio of pixels whose lightness differs visibly from that of the background.
double computeForegroundRatio(const QImage& image)
{
    const int backgroundLightness = image.pixelColor(1, 1).lightness();
    int foregroundPixelCount = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x)
            foregroundPixelCount += std::abs(image.pixelColor(x, y).lightness() - backgroundLightness) > 40;
    }
    return static_cast<double>(foregroundPixelCount) / (image.width() * image.height());
}

void expectRenderedImage(const QImage& image, QSize expectedSize, const std::string& theme)
{
    // A PDF page size is rounded to points.
    ASSERT_NEAR(image.width(), expectedSize.width(), 1);
    ASSERT_NEAR(image.height(), expectedSize.height(), 1);
    EXPECT_THAT(image.pixelColor(1, 1).lightness(),
                theme == "dark" ? Matcher<int>(Lt(80)) : Matcher<int>(Gt(200)));
    EXPECT_THAT(computeForegroundRatio(image), AllOf(Gt(0.001), Lt(0.5)));
}

class RenderedOutput : public TestWithParam<std::string> {
protected:
    const TemporaryDirectory directory;
    const std::string logPath = getFixturePath("jdk8-cms-failure.log");
};

TEST_P(RenderedOutput, PngChartHasRequestedSizeThemeAndContent)
{
    const QImage image(QString::fromStdString(
        exportFile(directory, "c.png", {"--theme", GetParam(), "chart", logPath, "--size", "800x500"})));
    EXPECT_EQ(image.size(), QSize(800, 500));
    expectRenderedImage(image, {800, 500}, GetParam());
}

TEST_P(RenderedOutput, PdfChartIsOnePageWithRequestedSizeThemeAndContent)
{
    const std::string path
        = exportFile(directory, "c.pdf", {"chart", logPath, "--size", "800x500", "--theme", GetParam()});
    const std::vector<QImage> pages = decodePdfPages(path);
    ASSERT_THAT(pages, SizeIs(1));
    expectRenderedImage(pages.front(), {800, 500}, GetParam());
    EXPECT_THAT(runProcess("pdftotext", {path, "-"}, {}).standardOutput, HasSubstr("jdk8-cms-failure.log"));
}

TEST_P(RenderedOutput, PdfReportHasA4PagesInTheme)
{
    const std::string path = exportFile(directory, "r.pdf", {"report", logPath, "--theme", GetParam()});
    const std::vector<QImage> pages = decodePdfPages(path);
    EXPECT_THAT(pages, SizeIs(AllOf(Ge(3U), Le(6U))));
    for (const QImage& page : pages)
        expectRenderedImage(page, {794, 1123}, GetParam());
}

TEST_P(RenderedOutput, SvgChartContainsLabels)
{
    EXPECT_THAT(readFile(exportFile(directory, "c.svg",
                                    {"chart", logPath, "--kind", "histogram", "--theme", GetParam()})),
                AllOf(HasSubstr("<svg"), HasSubstr("p99 ")));
}

INSTANTIATE_TEST_SUITE_P(Themes, RenderedOutput, Values("light", "dark"), makeTestName);

} // namespace
} // namespace gclens
