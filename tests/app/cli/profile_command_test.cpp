#include "tests/app/cli/process.h"
#include "tests/support/jfr_writer.h"
#include "tests/support/logs.h"

#include <QXmlStreamReader>
#include <nlohmann/json.hpp>

namespace gclens {
namespace {

class ProfileCommand : public testing::Test {
protected:
    TemporaryDirectory directory;
    std::string path = directory.writeFile("shop.jfr", makeShopRecording().writeChunk());
};

TEST_F(ProfileCommand, JsonHasMethodsClassesAndThreadsOfRange)
{
    const ProcessResult result
        = runGclens({"profile", path, "--kind", "allocation", "--from", "20s", "--to", "40s", "--json"});
    const auto json = nlohmann::json::parse(result.standardOutput);
    EXPECT_EQ(json["samples"], 20);
    EXPECT_EQ(json["total"], 40 << 20);
    EXPECT_EQ(
        json["methods"][0],
        nlohmann::json(
            {{"name", "shop.Report.render"}, {"self", 30 << 20}, {"total", 30 << 20}, {"self_samples", 10}}));
    EXPECT_EQ(json["classes"][1]["name"], "byte[]");
    EXPECT_EQ(json["threads"][0]["name"], "reporter");
    EXPECT_TRUE(json["warnings"].empty());
}

TEST_F(ProfileCommand, CompressedPipeGivesCollapsedStacks)
{
    EXPECT_EQ(runShellScript(R"(gzip -c "$1" | "$0" profile - --kind cpu --collapsed)", path).standardOutput,
              "shop.Main.run;shop.Cart.add 20\nshop.Main.run;shop.Price.compute 40\n");
}

TEST_F(ProfileCommand, BaselineRangeGivesDifferentialStacks)
{
    EXPECT_EQ(
        runGclens({"profile", path, "--from", "59s", "--baseline-to", "1s", "--collapsed"}).standardOutput,
        "shop.Main.run;shop.Cart.add;java.util.Arrays.copyOf 1048576 0\nshop.Main.run;shop.Report.render 0 "
        "3145728\n");
}

TEST_F(ProfileCommand, MarkupInMethodNameStaysTextInSvg)
{
    JfrWriter writer = makeShopRecording();
    writer.addAllocationSample(59'999, "A.<script>&\"\x01", 1 << 30);
    path = directory.writeFile("markup.jfr", writer.writeChunk());
    ASSERT_EQ(runGclens({"profile", path, "-o", directory.getPath("out.svg")}).exitStatus, 0);
    QXmlStreamReader reader(QByteArray::fromStdString(readFile(directory.getPath("out.svg"))));
    QString text;
    while (!reader.atEnd()) {
        reader.readNext();
        text += reader.text();
        EXPECT_NE(reader.name(), u"script");
    }
    EXPECT_FALSE(reader.hasError());
    EXPECT_THAT(text.toStdString(), testing::HasSubstr("A.<script>&\""));
}

TEST_F(ProfileCommand, ReportEscapesMethodNamesAndOmitsSecrets)
{
    JfrWriter writer = makeShopRecording();
    writer.addAllocationSample(59'999, "A.<script>", 1 << 30);
    path = directory.writeFile("markup.jfr", writer.writeChunk());
    ASSERT_EQ(runGclens({"report", path, "-o", directory.getPath("out.html")}).exitStatus, 0);
    EXPECT_THAT(
        readFile(directory.getPath("out.html")),
        testing::AllOf(testing::HasSubstr("A.&lt;script&gt;"), testing::Not(testing::HasSubstr("hunter2"))));
    EXPECT_THAT(runGclens({"summary", path, "--json"}).standardOutput,
                testing::AllOf(testing::HasSubstr(R"("format": "jfr")"),
                               testing::Not(testing::HasSubstr("hunter2"))));
}

TEST_F(ProfileCommand, InputWithoutReadableRecordingFails)
{
    const ProcessResult logResult = runGclens({"profile", getFixturePath("jdk17-g1.log")});
    EXPECT_EQ(logResult.exitStatus, 3);
    EXPECT_THAT(logResult.standardError, testing::HasSubstr("contains no JFR recording"));
    const ProcessResult truncatedResult = runGclens({"profile", "-"}, readFile(path).substr(0, 300));
    EXPECT_EQ(truncatedResult.exitStatus, 3);
    EXPECT_THAT(truncatedResult.standardError, testing::HasSubstr("ends before its metadata"));
}

} // namespace
} // namespace gclens
