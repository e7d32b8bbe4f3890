#include "tests/support/logs.h"
#include "tests/support/written_logs.h"

#include <fstream>

namespace gclens {
namespace {

using namespace testing;
namespace fs = std::filesystem;

class IncrementalLoad : public Test {
protected:
    static void appendToFile(const std::string& filePath, const std::string& text)
    {
        std::ofstream(filePath, std::ios::app) << text;
    }

    /// Loads `input`, expects a single run, and returns the start time of each event in seconds.
    std::vector<int> loadStartTimes()
    {
        const GcLog log = input.load();
        EXPECT_THAT(log.runs, SizeIs(1));
        std::vector<int> startSeconds;
        startSeconds.reserve(log.events.size());
        for (EventIndex row = 0; row < log.events.size(); ++row)
            startSeconds.push_back(static_cast<int>(log.events.getStartTime(row).toSeconds()));
        return startSeconds;
    }

    const TemporaryDirectory directory;
    const std::string path = directory.writeFile("gc.log", formatYoungGcLines(1, 3));
    LogInput input{{{path}}, SourceAccess::Seekable, FollowMode::Enabled};
};

TEST_F(IncrementalLoad, PartialLineIsBufferedUntilTerminated)
{
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2));
    EXPECT_FALSE(input.pollInput());
    const std::string line = formatYoungGcLines(3, 4);
    appendToFile(path, line.substr(0, 70));
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2));
    appendToFile(path, line.substr(70));
    EXPECT_TRUE(input.pollInput());
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2, 3));
}

TEST_F(IncrementalLoad, HandlesTwoRotationsBetweenPolls)
{
    directory.writeFile("gc.log.4", formatYoungGcLines(900, 905));
    loadStartTimes();
    appendToFile(path, formatYoungGcLines(3, 4));
    fs::rename(path, directory.getPath("gc.log.0"));
    fs::last_write_time(directory.writeFile("gc.log.1", formatYoungGcLines(4, 6)),
                        fs::file_time_type::clock::now() - 1s);
    directory.writeFile("gc.log", formatYoungGcLines(6, 7));
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2, 3, 4, 5, 6));

    fs::remove(directory.getPath("gc.log.0"));
    LogText text;
    input.load(text);
    EXPECT_THAT(text.readLines({0, 3}, 1), ElementsAre(StartsWith("3.000: ")))
        << "Source lines must remain readable after the file is deleted.";
}

TEST_F(IncrementalLoad, FileOverwrittenBetweenPollsMarksLogIncomplete)
{
    const auto formatPauseLine = [](int gcId) {
        return formatUnifiedLine(100 + gcId,
                                 "GC(" + std::to_string(gcId)
                                     + ") Pause Young (Allocation Failure) 9M->2M(20M) 1.000ms");
    };
    appendToFile(path, formatPauseLine(1));
    input.load();
    fs::rename(path, directory.getPath("gc.log.0"));
    directory.writeFile("gc.log", formatPauseLine(2));
    EXPECT_TRUE(input.load().isComplete());
    directory.writeFile("gc.log", formatPauseLine(7));
    EXPECT_FALSE(input.load().isComplete());
}

TEST_F(IncrementalLoad, FollowsFileToUnrelatedNameAndThenItsReplacement)
{
    loadStartTimes();
    fs::create_directory(directory.getPath("archive"));
    const std::string movedPath = directory.getPath("archive/saved.txt");
    fs::rename(path, movedPath);
    appendToFile(movedPath, formatYoungGcLines(3, 4));
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2, 3));
    EXPECT_TRUE(input.load().isComplete());
    appendToFile(movedPath, formatYoungGcLines(4, 5));
    directory.writeFile("gc.log", formatYoungGcLines(5, 6));
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2, 3, 4, 5));
}

TEST_F(IncrementalLoad, WarnsWhileDirectoryIsDeletedAndKeepsFollowing)
{
    loadStartTimes();
    std::ofstream jvmOutput(path, std::ios::app);
    fs::remove_all(directory.getPath());
    EXPECT_TRUE(input.pollInput());
    EXPECT_FALSE(input.pollInput());
    EXPECT_THAT(input.load().warnings,
                Contains(Field(&ParseWarning::message, HasSubstr("gc.log was deleted"))));
    jvmOutput << formatYoungGcLines(3, 4) << std::flush;
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2, 3));

    fs::create_directory(directory.getPath());
    directory.writeFile("gc.log", formatYoungGcLines(4, 5));
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2, 3, 4));
    EXPECT_TRUE(input.load().isComplete());
}

TEST_F(IncrementalLoad, HandlesCopyTruncateRotation)
{
    loadStartTimes();
    appendToFile(path, formatYoungGcLines(3, 4));
    fs::copy_file(path, directory.getPath("gc.log.1"));
    directory.writeFile("gc.log", formatYoungGcLines(4, 9));
    EXPECT_THAT(loadStartTimes(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

TEST_F(IncrementalLoad, JvmRestartThatOverwritesFileStartsNewRun)
{
    appendToFile(path, formatYoungGcLines(50, 52));
    loadStartTimes();
    directory.writeFile("gc.log", formatYoungGcLines(2, 4));
    EXPECT_THAT(input.load().runs, SizeIs(2));
}

class IncrementalFixtureLoad : public TestWithParam<std::string> { };

TEST_P(IncrementalFixtureLoad, FinalResultEqualsFullLoad)
{
    const TemporaryDirectory directory;
    const std::string text = readFixture(GetParam());
    std::size_t writtenBytes = text.size() * 3 / 4;
    const std::string path = directory.writeFile("gc.log", text.substr(0, writtenBytes));
    LogInput input({{path}}, SourceAccess::Seekable, FollowMode::Enabled);
    constexpr std::size_t stepBytes = 97;
    for (; writtenBytes < text.size(); writtenBytes += stepBytes) {
        input.load();
        std::ofstream(path, std::ios::app) << text.substr(writtenBytes, stepBytes);
    }
    const GcLog log = input.load();
    const Analysis expected = analyseText(text);
    EXPECT_EQ(computeFingerprint(log), expected.getFingerprint());
    EXPECT_EQ(log.lineCounts.parsedLineCount, expected.log.lineCounts.parsedLineCount);
}

INSTANTIATE_TEST_SUITE_P(Fixtures, IncrementalFixtureLoad, ValuesIn(listFixtureLogs()), makeTestName);

} // namespace
} // namespace gclens
