#include "workspace/importers/heap_dump_importer.h"
#include "workspace/workspace.h"

#include "core/io/block_reader.h"
#include "tests/support/archives.h"
#include "tests/support/written_logs.h"

#include <fstream>

namespace gclens {
namespace {

using namespace testing;
using namespace std::string_literals;

std::vector<std::string_view> getArtifactKinds(const JvmInstance& instance)
{
    std::vector<std::string_view> kinds;
    for (const auto& artifact : instance.artifacts)
        kinds.push_back(artifact->getKind());
    return kinds;
}

struct NoteArtifact : Artifact {
    explicit NoteArtifact(const TextSource& source)
        : Artifact("note", {source.name})
        , text(readText(*source.open(0), 4096))
    {
    }

    std::string text;
};

constexpr Importer noteImporter{
    .description = "a note",
    .matchesHeader = [](std::string_view header) { return header.starts_with("NOTE"); },
    .readsContent = true,
    .importSource = [](const TextSource& source, const std::stop_token&) -> ArtifactList {
        return {std::make_shared<NoteArtifact>(source)};
    },
};

TEST(Workspace, BinaryFormatYieldsArtifactAndIsNotParsedAsGcLog)
{
    const TemporaryDirectory directory;
    const std::string path = directory.writeFile("upload", "JAVA PROFILE 1.0.2\0\n"s + makeHealthyLog());
    const JvmInstance instance = Workspace({{path}}).load();
    EXPECT_EQ(instance.name, "upload");
    ASSERT_THAT(getArtifactKinds(instance), ElementsAre("gc-log", "heap-dump"));
    EXPECT_THAT(instance.artifacts.back()->getSourceNames(), ElementsAre(path));
    EXPECT_THAT([&] { requireGcLog(instance); },
                ThrowsMessage<InputError>(StrEq(path + " is a heap dump, not a GC log.")));
}

TEST(Workspace, ArchiveMembersJoinOneInstance)
{
    const TemporaryDirectory directory;
    const std::string path
        = directory.writeFile("incident.zip",
                              createArchive(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE,
                                            {{"dump", "JAVA PROFILE 1.0.2\0\n"s + makeHealthyLog()},
                                             {"gc.log.1", formatYoungGcLines(10, 20)},
                                             {"gc.log.0", formatYoungGcLines(1, 10)}}));
    const JvmInstance instance = Workspace({{path}}).load();
    EXPECT_EQ(instance.name, "gc.log.0");
    EXPECT_THAT(getArtifactKinds(instance), ElementsAre("gc-log", "heap-dump"));
    const auto gcLog = requireGcLog(instance);
    EXPECT_THAT(gcLog->getSourceNames(), ElementsAre(path + "/gc.log.0", path + "/gc.log.1"));
    EXPECT_EQ(gcLog->log.events.size(), 19U);
    EXPECT_THAT(gcLog->log.warnings, IsEmpty());
}

TEST(Workspace, PipedHeapDumpOutlivesTheWorkspace)
{
    const std::string dump = "JAVA PROFILE 1.0.2" + std::string(100'000, 'x');
    const Input pipe{"pipe", std::nullopt, [&] { return makeMemoryStream(dump); }};
    const HeapDumpList dumps = findHeapDumps(Workspace({pipe}, SourceAccess::Seekable).load().artifacts);
    std::string content(dump.size(), '\0');
    dumps.at(0)->openFile({}).read(0, content);
    EXPECT_EQ(content, dump);
}

TEST(Workspace, ImporterReceivesDecompressedContent)
{
    const TemporaryDirectory directory;
    const std::string note = "NOTE " + std::string(1000, 'x');
    const std::array importers{&noteImporter};
    Workspace workspace({{directory.writeFile("note.gz", compressText(ARCHIVE_FILTER_GZIP, note))},
                         {"gc.log", makeHealthyLog()}},
                        SourceAccess::Seekable, FollowMode::Disabled, importers);
    for (int loadCount = 0; loadCount < 2; ++loadCount) {
        const JvmInstance instance = workspace.load();
        ASSERT_THAT(getArtifactKinds(instance), ElementsAre("gc-log", "note"));
        EXPECT_EQ(instance.findArtifact<NoteArtifact>()->text, note);
    }
}

constexpr std::string_view memoMarkers[] = {"MEMO memo "};

/// Lists the sources that it can read, which shows that a source is opened again after the GC log parser.
constexpr Importer memoImporter{
    .description = "a memo",
    .matchesHeader = [](std::string_view header) { return header.starts_with("{memo"); },
    .readsContent = true,
    .markers = memoMarkers,
    .importSeries = [](std::span<const TextSource> sources, const std::stop_token&) -> ArtifactList {
        std::vector<std::string> names;
        for (const TextSource& source : sources) {
            if (readText(*source.open(0), 1'000'000).contains("memo text"))
                names.push_back(source.name);
        }
        return {std::make_shared<Artifact>("memo", names)};
    },
};

constexpr Importer eventImporter{
    .description = "events",
    .matchesHeader = [](std::string_view header) { return header.starts_with("EVENTS"); },
    .readsContent = true,
    .importSource = [](const TextSource& source, const std::stop_token&) -> ArtifactList {
        return {std::make_shared<GcLogArtifact>(LogInput({{source.name, formatYoungGcLines(1, 8)}}).load(),
                                                LogText()),
                std::make_shared<Artifact>("events", std::vector{source.name})};
    },
};

Workspace makeToyWorkspace(std::vector<Input> inputs)
{
    static constexpr std::array importers{&memoImporter, &eventImporter};
    return Workspace(std::move(inputs), SourceAccess::Streaming, FollowMode::Disabled, importers);
}

TEST(Workspace, MarkedAndClaimedSourcesFormOneSeriesBesideTheGcLog)
{
    const JvmInstance instance = makeToyWorkspace({{"z.txt", "MEMO memo text\n"},
                                                   {"console.log", makeHealthyLog() + "MEMO memo text\n"},
                                                   {"a.json", "{memo text}"},
                                                   {"other.txt", "memo text\n"}})
                                     .load();
    ASSERT_THAT(getArtifactKinds(instance), ElementsAre("gc-log", "memo"));
    EXPECT_THAT(instance.artifacts.back()->getSourceNames(), ElementsAre("z.txt", "console.log", "a.json"));
    EXPECT_THAT(requireGcLog(instance)->log.warnings,
                ElementsAre(Field(&ParseWarning::message, "No GC data in other.txt.")));
}

TEST(Workspace, MarkerIsFoundInAPipeAndInACompressedEnvelope)
{
    const TemporaryDirectory directory;
    const std::string text = makeHealthyLog() + "MEMO memo text\n";
    const Input pipe{"pipe", std::nullopt, [&] { return makeMemoryStream(text); }};
    const std::string record = R"({"log":"MEMO memo\u0020text\n","stream":"stdout"})";
    const Input file{
        directory.writeFile("console.gz", compressText(ARCHIVE_FILTER_GZIP, record + '\n' + record + '\n'))};
    for (const Input& input : {pipe, file})
        EXPECT_THAT(makeToyWorkspace({input}).load().artifacts.back()->getSourceNames(),
                    ElementsAre(input.path));
}

TEST(Workspace, ImportedGcLogIsUsedUnlessThereIsATextLog)
{
    const JvmInstance alone = makeToyWorkspace({{"a.bin", "EVENTS"}}).load();
    EXPECT_THAT(getArtifactKinds(alone), ElementsAre("gc-log", "events"));
    EXPECT_EQ(requireGcLog(alone)->log.events.size(), 7U);
    const JvmInstance both
        = makeToyWorkspace({{"a.bin", "EVENTS"}, {"gc.log", formatYoungGcLines(1, 4)}}).load();
    EXPECT_EQ(requireGcLog(both)->log.events.size(), 3U);
    EXPECT_THAT(requireGcLog(both)->log.warnings, IsEmpty());
}

TEST(Workspace, ErrorsThatAnImportedGcLogReplacesGiveAWarning)
{
    const JvmInstance instance
        = makeToyWorkspace(
              {{"a.bin", "EVENTS"}, {"app.log", "Started\njava.lang.OutOfMemoryError: Metaspace\n"}})
              .load();
    EXPECT_THAT(requireGcLog(instance)->log.warnings,
                ElementsAre(Field(&ParseWarning::message, HasSubstr("app.log:2"))));
}

TEST(Workspace, ImportedGcLogsOfOneFormatAreSeparateJvms)
{
    const LoadedJvms loaded = makeToyWorkspace({{"a/x.bin", "EVENTS"},
                                                {"b/x.bin", "EVENTS"},
                                                {"b/m.json", "{memo text}"},
                                                {"m.json", "{memo text}"}})
                                  .loadJvms();
    ASSERT_THAT(loaded.jvms, ElementsAre(Field(&JvmInstance::name, "a"), Field(&JvmInstance::name, "b")));
    EXPECT_THAT(getArtifactKinds(loaded.jvms[1]), ElementsAre("gc-log", "events", "memo"));
    EXPECT_EQ(loaded.unassigned.value_or(loaded.jvms[0]).artifacts.back()->formatFileNames(), "m.json");
}

TEST(Workspace, ThrowsIfThereIsNoArtifactOrAnInputIsUnreadable)
{
    const TemporaryDirectory directory;
    EXPECT_THAT([] { Workspace({{"app.log", "Started\n"}}).load(); },
                ThrowsMessage<NoGcDataError>(HasSubstr("app.log contains no GC data")));
    EXPECT_THAT([&] { Workspace({{"dump", "JAVA PROFILE 1.0.2"}, {directory.getPath("absent")}}).load(); },
                ThrowsMessage<InputError>(HasSubstr("absent cannot be read")));
}

TEST(Workspace, FollowsGcLogAndKeepsOtherArtifacts)
{
    const TemporaryDirectory directory;
    const std::string path = directory.writeFile("gc.log", formatYoungGcLines(1, 4));
    directory.writeFile("dump", "JAVA PROFILE 1.0.2");
    Workspace workspace({{directory.getPath()}}, SourceAccess::Seekable, FollowMode::Enabled);
    EXPECT_EQ(requireGcLog(workspace.load())->log.events.size(), 3U);
    std::ofstream(path, std::ios::app) << formatYoungGcLines(4, 6);
    ASSERT_TRUE(workspace.pollInput());
    const JvmInstance instance = workspace.load();
    EXPECT_EQ(requireGcLog(instance)->log.events.size(), 5U);
    EXPECT_THAT(getArtifactKinds(instance), ElementsAre("gc-log", "heap-dump"));
}

TEST(MarkerSearch, FindsEachMarkerAtAnyOffset)
{
    const std::vector<std::string_view> markers{"Full thread dump ", "Native Memory Tracking:"};
    const MarkerSearch search(markers);
    for (std::size_t offset = 0; offset < 40; ++offset) {
        for (const std::string_view marker : markers) {
            const std::string text = std::string(offset, 'x').append(marker);
            EXPECT_TRUE(search.containsMarker(text)) << text;
            EXPECT_FALSE(search.containsMarker(std::string(offset, 'x').append(marker.substr(1)))) << text;
        }
    }
}

TEST(Workspace, CancelledLoadThrows)
{
    std::stop_source stopSource;
    stopSource.request_stop();
    Workspace workspace({{"gc.log", makeHealthyLog()}, {"dump", "JAVA PROFILE 1.0.2"}});
    EXPECT_THROW(workspace.load({}, stopSource.get_token()), Cancelled);
}

} // namespace
} // namespace gclens
