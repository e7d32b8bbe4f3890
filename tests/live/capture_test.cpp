#include "live/capture.h"
#include "live/gc_logging.h"
#include "live/thread_cpu.h"
#include "tests/live/jvm_fixture.h"

#include <thread>

namespace gclens::live {
namespace {

using namespace testing;
using std::filesystem::perms;

class Capture : public Test {
protected:
    std::vector<std::string> listFiles(const std::string& name = "") const
    {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(directory.getPath(name))) {
            EXPECT_EQ(entry.status().permissions() & (perms::group_all | perms::others_all), perms::none);
            names.push_back(entry.path().filename());
        }
        return names;
    }

    const TestJvm process{{"-XX:+UseSerialGC"}};
    const JvmPtr jvm = openJvm(process.getPid());
    const TemporaryDirectory directory;
};

TEST_F(Capture, AllIsPrivateOmitsHeapDumpAndNamesWhatFailed)
{
    const CaptureResults results
        = captureToDirectory(*jvm, listAllCaptureKinds(false), directory.getPath("a b"), {.duration = 100ms});
    EXPECT_THAT(listFiles(), ElementsAre("a b"));
    EXPECT_THAT(listFiles("a b"),
                UnorderedElementsAre("flags.txt", "threads.txt", "recording.jfr", "histogram.txt"));
    EXPECT_THAT(results.errors, ElementsAre(HasSubstr("-XX:NativeMemoryTracking=summary")));
    EXPECT_THAT(readFile(directory.getPath("a b/flags.txt")),
                AllOf(ContainsRegex("MaxHeapSize += 67108864"), HasSubstr("db.password=(hidden)"),
                      Not(HasSubstr("hunter2"))));
    EXPECT_THAT(splitLines(readFile(directory.getPath("a b/threads.txt"))),
                Contains(StartsWith("Full thread dump")).Times(3));
    EXPECT_THAT(readFile(directory.getPath("a b/recording.jfr")), StartsWith("FLR"));
    EXPECT_THAT(executeCommand(*jvm, "JFR.check", {}), HasSubstr("No available recordings"));
}

TEST_F(Capture, HeapDumpStatesHeapSizeAndAcceptsAnyFileName)
{
    EXPECT_THAT(describeStopTheWorld(*jvm, CaptureKind::HeapDump),
                Optional(ContainsRegex("stops the world.* used, 64 MB max")));
    EXPECT_FALSE(describeStopTheWorld(*jvm, CaptureKind::Threads));
    captureToFile(*jvm, CaptureKind::HeapDump, directory.getPath("\"%p\" -all"), {});
    EXPECT_THAT(listFiles(), ElementsAre("\"%p\" -all"));
    EXPECT_THAT(readFile(directory.getPath("\"%p\" -all")), StartsWith("JAVA PROFILE"));
}

TEST_F(Capture, ExistingFileAndSymbolicLinkAreNotOverwritten)
{
    const std::string path = directory.writeFile("threads.txt", "old");
    std::filesystem::create_symlink(directory.getPath("target"), directory.getPath("link"));
    for (const std::string& existingPath : {path, directory.getPath("link")})
        EXPECT_THROW(captureToFile(*jvm, CaptureKind::Threads, existingPath, {}), CaptureFileError);
    EXPECT_THROW(captureToDirectory(*jvm, listAllCaptureKinds(false), directory.getPath(), {}),
                 CaptureFileError);
    EXPECT_EQ(readFile(path), "old");
    EXPECT_FALSE(std::filesystem::exists(directory.getPath("target"))
                 || std::filesystem::exists(directory.getPath("flags.txt")));
}

TEST_F(Capture, JvmThatDiesDuringASeriesLeavesItsDumpsAndSaysSo)
{
    const std::string path = directory.getPath("all/threads.txt");
    const std::jthread killer([&](const std::stop_token& stop) {
        while (!stop.stop_requested() && !(std::filesystem::exists(path) && !std::filesystem::is_empty(path)))
            std::this_thread::sleep_for(10ms);
        process.killProcess();
    });
    const CaptureResults results = captureToDirectory(*jvm, std::array{CaptureKind::Threads},
                                                      directory.getPath("all"), {.duration = 4s});
    EXPECT_THAT(results.paths, ElementsAre(path));
    EXPECT_THAT(
        results.errors,
        ElementsAre(AllOf(StartsWith("Incomplete thread dumps"), HasSubstr("has exited"), HasSubstr(path))));
}

TEST_F(Capture, InsufficientDiskSpaceIsRefused)
{
    const CaptureFile target(directory.getPath("heap.hprof"));
    EXPECT_THAT([&] { StagingDirectory(*jvm, {.freeSpace = Bytes(maxSizeBytes), .target = &target}); },
                ThrowsMessage<CaptureFileError>(HasSubstr("of free disk space, but up to")));
}

TEST_F(Capture, ThreadCpuTableHasSpinningThread)
{
    const ThreadCpuSnapshot before(jvm->getProcess());
    process.runCommand("spin");
    std::string table;
    for (int attempt = 0;
         attempt < 100 && !Value(table, ContainsRegex(" [1-9][0-9]*\\.[0-9] [^\n]* spinner\n")); ++attempt) {
        sleepFor(50ms, {});
        table = ThreadCpuSnapshot(jvm->getProcess()).formatAsTop(before);
    }
    EXPECT_THAT(
        table,
        ContainsRegex("%CPU.*\n +" + process.getPidText() + " .* R +[1-9][0-9]*\\.[0-9] [^\n]* spinner\n"));
}

TEST_F(Capture, GcLoggingAddsAndRemovesOnlyItsOwnOutput)
{
    if (isJdk8(*jvm)) {
        EXPECT_THAT([&] { GcLogging{jvm}; }, ThrowsMessage<InputError>(HasSubstr("requires JDK 9")));
        return;
    }
    executeCommand(*jvm, "VM.log what=gc output=" + directory.getPath("own.log"), {});
    const std::string outputs = executeCommand(*jvm, "VM.log list", {});
    std::filesystem::path stagingPath;
    {
        GcLogging logging(jvm);
        stagingPath = logging.getPath();
        process.runCommand("gc");
        logging.turnOff();
        logging.saveFiles(directory.getPath("saved"));
    }
    EXPECT_EQ(executeCommand(*jvm, "VM.log list", {}), outputs);
    EXPECT_FALSE(exists(stagingPath.parent_path()));
    EXPECT_THAT(listFiles("saved"), ElementsAre("gc.log"));
    EXPECT_EQ(Analysis({{directory.getPath("saved")}}).statistics.fullGcCount, 1);
}

} // namespace
} // namespace gclens::live
