#include "jfr/limits.h"
#include "jfr/profile/profile.h"
#include "jfr/reader/encoded_string.h"
#include "jfr/reader/symbol_resolver.h"
#include "tests/support/jfr_writer.h"
#include "tests/support/logs.h"

namespace gclens::jfr {
namespace {

using namespace testing;
using namespace std::string_literals;

std::string writeCpuChunk(const char* frames, int sampleCount, std::int64_t startMs = 0,
                          std::int64_t jvmStartMs = JfrWriter::defaultJvmStartMs)
{
    JfrWriter writer(startMs, startMs + 1000, jvmStartMs);
    for (int index = 0; index < sampleCount; ++index)
        writer.addCpuSample(static_cast<double>(startMs) + 0.01 * index, frames);
    return writer.writeChunk();
}

std::map<std::string, std::int64_t> countSelfSamples(const RecordingSet& set)
{
    RecordingSlices slices;
    for (const RecordingPtr& recording : set.recordings)
        slices.push_back({recording});
    std::map<std::string, std::int64_t> counts;
    const Profile profile = computeProfile(slices, {.kind = ProfileKind::Cpu});
    for (const MethodTotals& method : computeMethodTotals(profile))
        counts[std::string(method.name)] = method.self.sampleCount;
    return counts;
}

std::string getReadError(const std::string& content)
{
    const RecordingSet set = readRecordingBytes({content});
    EXPECT_THAT(set.recordings, IsEmpty());
    return set.errors.empty() ? "" : set.errors.front();
}

TEST(JfrByteReader, ReadsAndSkipsVarintsOfEveryLengthAtAnyDistanceFromEnd)
{
    std::string bytes;
    for (unsigned shift = 0; shift < 64; ++shift)
        bytes += encodeVarint(~std::uint64_t{0} >> shift);
    ByteReader reader(bytes);
    for (unsigned shift = 0; shift < 64; ++shift) {
        ByteReader skippingReader(bytes);
        skippingReader.skipVarints(shift);
        EXPECT_EQ(skippingReader.getRemainingSize(), reader.getRemainingSize());
        EXPECT_EQ(reader.readVarint(), ~std::uint64_t{0} >> shift);
    }
    EXPECT_THROW(reader.readVarint(), CorruptInputError);
}

TEST(JfrStrings, AllEncodingsDecodeToUtf8)
{
    const auto decode = [](const std::string& bytes) {
        ByteReader reader(bytes);
        return EncodedString(reader).decodeText();
    };
    EXPECT_EQ(decode("\0"s), "");
    EXPECT_EQ(decode("\5\2a\xe9"), "aé");
    EXPECT_EQ(decode("\4\2" + encodeVarint(0xd83d) + encodeVarint(0xde00)), "😀");
    EXPECT_EQ(decode("\3\7a\xed\xa0\xbd\xed\xb8\x80"), "a😀");
    EXPECT_THROW(decode("\6"), CorruptInputError);
}

TEST(JfrStrings, ClassNamesUseJavaSyntaxWithoutRunSpecificSuffixes)
{
    EXPECT_EQ(formatClassName("[[B"), "byte[][]");
    EXPECT_EQ(formatClassName("[Ljava/lang/String;"), "java.lang.String[]");
    EXPECT_EQ(formatClassName("B"), "B");
    EXPECT_EQ(formatClassName("a/Main$$Lambda$14/0x0000000800c03000"), "a.Main$$Lambda");
    EXPECT_EQ(formatClassName("java/lang/invoke/LambdaForm$MH+0x00007f3c/18319"),
              "java.lang.invoke.LambdaForm$MH");
    EXPECT_EQ(formatClassName("libstdc++.so.6"), "libstdc++.so.6");
}

TEST(JfrReader, ConcatenatedJvmsDoNotShareKeys)
{
    const RecordingSet set = readRecordingBytes(
        {writeCpuChunk("A.a", 2) + writeCpuChunk("B.b", 3, 0, JfrWriter::defaultJvmStartMs + 5)});
    ASSERT_THAT(set.recordings, SizeIs(2));
    EXPECT_THAT(countSelfSamples(set), ElementsAre(Pair("A.a", 2), Pair("B.b", 3)));
}

TEST(JfrReader, ChunksOfOneJvmAreOrderedAndCountedOnce)
{
    const std::string first = writeCpuChunk("A.a", 2);
    const std::string second = writeCpuChunk("B.b", 3, 1000);
    const RecordingSet set = readRecordingBytes({writeCpuChunk("B.b", 4, 9000), first + second, second});
    ASSERT_THAT(set.recordings, SizeIs(1));
    EXPECT_THAT(set.errors, IsEmpty());
    const Recording& recording = *set.recordings.front();
    EXPECT_THAT(recording.coveredRanges, SizeIs(2));
    EXPECT_EQ(recording.computeCoveredDuration(), Duration(3s));
    EXPECT_THAT(countSelfSamples(set), ElementsAre(Pair("A.a", 2), Pair("B.b", 7)));
}

TEST(JfrReader, RecordsMaySpanBufferBoundaries)
{
    JfrWriter writer;
    const JfrFields fields{{"label", std::string(9000, 'x').c_str()},
                           {"sampledThread", writer.addThread("main")},
                           {"stackTrace", writer.addStack("A.a")}};
    for (int index = 0; index < 100; ++index)
        writer.addEvent("ExecutionSample", index, 0, fields);
    writer.addEvent("ThreadDump", 0, 0, {{"result", std::string(400'000, 'x').c_str()}});
    writer.addEvent("ExecutionSample", 100, 0, fields);
    EXPECT_THAT(countSelfSamples(readRecordingBytes({writer.writeChunk()})), ElementsAre(Pair("A.a", 101)));
}

TEST(JfrReader, TruncatedChunkKeepsCompleteSamplesAndWarns)
{
    const std::string chunk = writeCpuChunk("A.a", 10);
    // Another file can follow the truncated one.
    for (const std::string& suffix : {""s, writeCpuChunk("B.b", 1, 1000)}) {
        const RecordingSet set = readRecordingBytes({chunk.substr(0, chunk.size() - 3) + suffix});
        ASSERT_THAT(set.recordings, SizeIs(1));
        EXPECT_EQ(countSelfSamples(set)["A.a"], 9);
        EXPECT_EQ(countSelfSamples(set)["B.b"], suffix.empty() ? 0 : 1);
        ASSERT_THAT(set.recordings.front()->warnings, SizeIs(1));
        EXPECT_TRUE(set.recordings.front()->warnings.front().hasDataLoss);
    }
}

TEST(JfrReader, OpenChunkIsReadUpToLastFlush)
{
    std::string chunk = writeCpuChunk("A.a", 10);
    chunk[64] = 7;
    const RecordingSet set = readRecordingBytes({chunk + "unflushed bytes"});
    EXPECT_THAT(countSelfSamples(set), ElementsAre(Pair("A.a", 10)));
    ASSERT_THAT(set.recordings.front()->warnings, SizeIs(1));
    EXPECT_THAT(set.recordings.front()->warnings.front(), FieldsAre(HasSubstr("still being written"), false));
}

TEST(JfrReader, CopyOfHeaderWithinChunkStartsNoChunk)
{
    JfrWriter writer(0, 1000);
    writer.addConstant(
        "jdk.types.ChunkHeader",
        {{"payload", JfrValue("java.lang.String", "\5\x44" + writer.writeChunk().substr(0, 68))}});
    writer.addCpuSample(1, "A.a");
    const RecordingSet set = readRecordingBytes({writer.writeChunk() + "trailing bytes"});
    EXPECT_THAT(countSelfSamples(set), ElementsAre(Pair("A.a", 1)));
    EXPECT_THAT(set.recordings.at(0)->warnings,
                ElementsAre(testing::Field(&ParseWarning::message, HasSubstr("no chunk starts at offset"))));
}

TEST(JfrReader, InvalidHeaderIsNamed)
{
    const std::string chunk = writeCpuChunk("A.a", 1);
    const auto replaceBytes = [&](std::size_t offset, const std::string& bytes) {
        return std::string(chunk).replace(offset, bytes.size(), bytes);
    };
    EXPECT_THAT(getReadError(replaceBytes(4, "\0\0\0\11"s)), HasSubstr("version 0.9, of Oracle JDK 7 and 8"));
    EXPECT_THAT(getReadError(replaceBytes(8, "\xff")), HasSubstr("invalid size"));
    EXPECT_THAT(getReadError(replaceBytes(8, std::string(24, '\0'))), HasSubstr("not yet flushed"));
    EXPECT_THAT(getReadError(replaceBytes(24, "\1")), HasSubstr("no metadata"));
    EXPECT_THAT(getReadError(replaceBytes(56, std::string(8, '\0'))), HasSubstr("invalid tick frequency 0"));
    EXPECT_THAT(getReadError(replaceBytes(68, "\x80\x80\x80\0"s)), HasSubstr("invalid size 0"));
    EXPECT_THAT(getReadError(chunk.substr(0, 200)), HasSubstr("ends before its metadata"));
}

TEST(JfrReader, CyclicTypeAndHugeArrayAreErrors)
{
    JfrWriter cyclicWriter;
    cyclicWriter.addConstant("Node", {{"next", JfrValue("Node", "")}});
    EXPECT_THAT(getReadError(cyclicWriter.writeChunk()), HasSubstr("type Node contains itself"));

    JfrWriter arrayWriter;
    JfrValue array("long", encodeVarint(std::uint64_t{1} << 40));
    array.isArray = true;
    arrayWriter.addConstant("List", {{"items", array}});
    EXPECT_THAT(getReadError(arrayWriter.writeChunk()), HasSubstr("1099511627776 bytes exceeds"));
}

TEST(JfrReader, RepeatedReferencesToLargeConstantAreLimited)
{
    JfrWriter writer;
    const JfrValue space
        = writer.addConstant("Space", {{"label", std::string(100'000, 'x').c_str()}, {"committedSize", 1}});
    for (int index = 0; index < 500; ++index)
        writer.addEvent("GCHeapSummary", 0, 0, {{"heapSpace", space}});
    EXPECT_THAT(getReadError(writer.writeChunk()), HasSubstr("constants expand to more than the limit"));
}

TEST(JfrReader, LongNameIsCutOff)
{
    const auto counts
        = countSelfSamples(readRecordingBytes({writeCpuChunk(("A." + std::string(5000, 'm')).c_str(), 1)}));
    EXPECT_THAT(counts, ElementsAre(Pair(SizeIs(2 + maxTextBytes), 1)));
}

TEST(JfrReader, ChangedByteGivesRecordingOrError)
{
    const std::string chunk = writeCpuChunk("A.a;B.b", 2);
    for (std::size_t offset = 0; offset < chunk.size(); offset += 7) {
        std::string content = chunk;
        content[offset] = '\xff';
        const RecordingSet set = readRecordingBytes({content});
        EXPECT_EQ(set.recordings.size() + set.errors.size(), 1U) << offset;
    }
}

} // namespace
} // namespace gclens::jfr
