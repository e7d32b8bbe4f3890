#include "tests/support/archives.h"
#include "tests/support/jfr_writer.h"
#include "tests/support/logs.h"
#include "workspace/fleet/fleet.h"
#include "workspace/importers/jfr_importer.h"

#include <archive.h>
#include <fmt/core.h>

namespace gclens {
namespace {

/// The GC log of makeShopRecording() if `offsetSeconds` is 0, and otherwise of another JVM.
std::string makeShopGcLog(double offsetSeconds = 0)
{
    std::string text = "[0.010s][info][gc] Using G1\n";
    for (int second = 0; second < 60; ++second) {
        const bool isFull = second % 10 == 5;
        const double durationMs = isFull ? 500.02 : 5.02 + 0.01 * second;
        text += fmt::format("[{:.3f}s][info][gc] GC({}) Pause {} 120M->40M(256M) {:.3f}ms\n",
                            second + offsetSeconds + 0.3 + durationMs / 1000, second,
                            isFull ? "Full (System.gc())" : "Young (Normal) (G1 Evacuation Pause)",
                            durationMs);
    }
    return text;
}

TEST(RecordingLink, RecordingBesideItsGcLogIsCountedOnceAndNamesCode)
{
    const TemporaryDirectory directory;
    directory.writeFile("a.log", makeShopGcLog());
    directory.writeFile("b.jfr", makeShopRecording().writeChunk());
    const Fleet fleet = analyseFleet(Workspace({{directory.getPath()}}).loadJvms());
    ASSERT_EQ(fleet.jvms.size(), 1U);
    const JvmAnalysis& analysis = *fleet.jvms.front().analysis;
    EXPECT_EQ(analysis.statistics.pauseCount, 60);
    EXPECT_EQ(analysis.statistics.format, Format::unified);
    EXPECT_THAT(analysis.view.getLog().warnings, testing::IsEmpty());
    EXPECT_THAT(analysis.diagnosis.find("explicit-gc")->detail, testing::HasSubstr("shop.Cache.trim:7"));
    const LogView view = makeJvmView(analysis.instance, {.from = Duration(50s)});
    EXPECT_EQ(jfr::computeProfile(findRecordingSlices(analysis.instance, view), {}).totals.sampleCount, 10);
}

TEST(RecordingLink, RecordingOfAnotherJvmNamesNoCode)
{
    const TemporaryDirectory directory;
    const JvmAnalysis analysis(Workspace({{directory.writeFile("a.log", makeShopGcLog(0.1))},
                                          {directory.writeFile("b.jfr", makeShopRecording().writeChunk())}})
                                   .load(),
                               {});
    EXPECT_THAT(analysis.diagnosis.find("explicit-gc")->detail,
                testing::Not(testing::HasSubstr("shop.Cache")));
    EXPECT_THAT(
        analysis.view.getLog().warnings,
        testing::ElementsAre(testing::Field(&ParseWarning::message, testing::HasSubstr("matches no run"))));
    EXPECT_EQ(findRecordingSlices(analysis.instance, analysis.view).size(), 1U);
}

TEST(RecordingLink, RepositoryIsOneJvmAndOtherRecordingsAreSeparateJvms)
{
    JfrWriter lastChunk(60'000, 70'000);
    lastChunk.addCollection(60, 61'000, 5, "G1New", "G1 Evacuation Pause", 120, 40);
    const TemporaryDirectory directory;
    const std::string path = directory.writeFile(
        "all.zip",
        createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE,
                      {{"a1.jfr", makeShopRecording().writeChunk()},
                       {"a2.jfr", lastChunk.writeChunk()},
                       {"b.jfr", makeShopRecording(JfrWriter::defaultJvmStartMs + 500).writeChunk()}}));
    std::vector<Count> pauseCounts;
    for (const JvmInstance& jvm : Workspace({{path}}).loadJvms().jvms)
        pauseCounts.push_back(statisticsOf(makeJvmView(jvm)).pauseCount);
    EXPECT_THAT(pauseCounts, testing::UnorderedElementsAre(61, 60));
    const JvmAnalysis combined(Workspace({{path}}).load(), {});
    EXPECT_EQ(combined.view.getRuns().size(), 2U);
    EXPECT_EQ(combined.statistics.pauseCount, 121);
}

} // namespace
} // namespace gclens
