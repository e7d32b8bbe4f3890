// Tests the multithreaded access patterns of the GUI. CI also runs these tests under ThreadSanitizer.
#include "core/errors.h"
#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <fstream>
#include <future>
#include <thread>

namespace gclens {
namespace {

using namespace testing;

const LoadOptions multithreadedOptions{.parsing = {.threadCount = 4, .blockSize = 2000}};

TEST(Concurrency, LoadsAndAnalysesLargeLogInParallel)
{
    const int eventCount = minParallelEventCount + 1000;
    const Analysis analysis = analyseText(
        generateText(eventCount,
                     [](int index) {
                         return std::to_string(index) + ".000: [GC 512K->128K(1984K), 0.5000000 secs]\n";
                     }),
        multithreadedOptions);
    ASSERT_TRUE(analysis.view.shouldParallelize());
    EXPECT_EQ(analysis.statistics.totalPauseTime, Duration(500ms * eventCount));
    EXPECT_EQ(analysis.statistics.allocated, kibibytes(384L * (eventCount - 1)));
    EXPECT_NE(analysis.diagnosis.find("long-pause"), nullptr);
}

TEST(Concurrency, ReadsArchiveLinesDuringConcurrentReload)
{
    ArchiveMembers members;
    for (int fileIndex = 7; fileIndex >= 0; --fileIndex)
        members.emplace_back("gc.log." + std::to_string(fileIndex),
                             formatYoungGcLines(1 + 200 * fileIndex, 201 + 200 * fileIndex));
    const TemporaryDirectory directory;
    LogInput input({{directory.writeFile(
                       "logs.tgz", createArchive(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP, members))}},
                   SourceAccess::Seekable);
    LogText text;
    const GcLog log = input.load(text, multithreadedOptions);
    auto reloadFuture = std::async(std::launch::async, [&] { return input.load(multithreadedOptions); });
    for (EventIndex row = 0; row < 1600; row += 7)
        EXPECT_THAT(text.readLines(log.events.getLocation(row), 1),
                    ElementsAre(StartsWith(std::to_string(row + 1) + '.')));
    EXPECT_EQ(computeFingerprint(reloadFuture.get()), computeFingerprint(log));
}

/// Simulates a pipe that never reaches EOF.
class InfiniteLogStream final : public ByteStream {
    std::size_t readSome(std::span<char> buffer) override
    {
        return formatYoungGcLine({.uptimeSeconds = ++m_uptimeSeconds}).copy(buffer.data(), buffer.size());
    }

    double m_uptimeSeconds = 0;
};

TEST(Concurrency, StopRequestCancelsRunningLoad)
{
    for (const SourceAccess sourceAccess : {SourceAccess::Streaming, SourceAccess::Seekable}) {
        LogInput input({{"pipe", std::nullopt, [] { return std::make_unique<InfiniteLogStream>(); }}},
                       sourceAccess);
        const std::stop_source stopSource;
        auto loadFuture = std::async(
            std::launch::async, [&] { return input.load(multithreadedOptions, stopSource.get_token()); });
        while (input.getProgress().completedUnits < 200'000)
            std::this_thread::yield();
        stopSource.request_stop();
        EXPECT_THROW(loadFuture.get(), Cancelled);
    }
}

TEST(Concurrency, ParseErrorInLaterBlockIsRethrown)
{
    const std::string text = generateText(maxRunCount + 1, [](int index) {
        // The runs have different durations, because equal runs are duplicates.
        const std::string record
            = ".000: [GC 9K->2K(20K), 0.01" + std::to_string(10'000 + index) + " secs]\n";
        return "1" + record + "9" + record;
    });
    const TextSource source{.name = "gc.log", .open = [&](std::int64_t) { return makeMemoryStream(text); }};
    const PlannedSource plannedSource{.source = &source};
    EXPECT_THAT([&] { parseSources({&plannedSource, 1}, multithreadedOptions.parsing, {}); },
                ThrowsMessage<InputError>(HasSubstr("JVM run count exceeds the limit")));
}

TEST(Concurrency, ReadsEarlierSnapshotsDuringIncrementalLoad)
{
    constexpr int batchCount = 30;
    constexpr int linesPerBatch = 300; // The total must be large enough for snapshots to share chunks.
    const TemporaryDirectory directory;
    const std::string path = directory.writeFile("gc.log", formatYoungGcLines(0, linesPerBatch));
    LogInput input({{path}}, SourceAccess::Seekable, FollowMode::Enabled);
    input.load(multithreadedOptions);
    const std::jthread writer([&] {
        for (int batch = 1; batch < batchCount; ++batch) {
            std::ofstream(path, std::ios::app)
                << formatYoungGcLines(linesPerBatch * batch, linesPerBatch * (batch + 1));
            std::this_thread::sleep_for(2ms);
        }
    });
    std::future<void> reader;
    for (EventIndex eventCount = 0; eventCount < linesPerBatch * batchCount;) {
        LogText text;
        GcLog updatedLog = input.load(text, multithreadedOptions);
        ASSERT_GE(updatedLog.events.size(), eventCount);
        eventCount = updatedLog.events.size();
        reader = std::async(std::launch::async, [text, log = std::move(updatedLog), eventCount] {
            EXPECT_EQ(statisticsOf(LogView(log)).pauseCount, eventCount);
            EXPECT_THAT(text.readLines(log.events.getLocation(eventCount - 1), 1),
                        ElementsAre(StartsWith(std::to_string(eventCount - 1) + '.')));
        });
    }
}

} // namespace
} // namespace gclens
