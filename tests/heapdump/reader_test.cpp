#include "heapdump/hprof/names.h"
#include "heapdump/object_reader.h"
#include "tests/support/hprof_writer.h"

#include <gmock/gmock.h>

#include <random>

namespace gclens::heapdump {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

const JavaClass& getClassByName(const HeapHistogram& histogram, std::string_view name)
{
    return histogram.classes.at(histogram.findClass(name));
}

/// Ten points with a long, an int and a reference, in a static list. Each has a label of another length.
HprofWriter writePoints(const ObjectLayout& layout = {}, std::uint32_t idSize = 8)
{
    HprofWriter writer(layout, idSize);
    writer.addClass("geo.Point", {{"x", ValueType::Long}, {"y", ValueType::Int}, {"label"}});
    std::vector<ObjectId> points;
    for (std::size_t index = 0; index < 10; ++index) {
        points.push_back(
            writer.addInstance("geo.Point", {index, 0xffffffff, writer.addString(std::string(index, 'a'))}));
        writer.addObjectArray(std::vector<ObjectId>(index));
    }
    writer.addStaticField("geo.Map", "points", writer.addArrayList(points));
    return writer;
}

std::string joinRecords(const std::vector<std::string>& records)
{
    std::string bytes;
    for (const std::string& record : records)
        bytes += record;
    return bytes;
}

std::string writeSingleSegment(const HprofWriter& writer, const std::vector<std::string>& records)
{
    return writer.writePrologue() + HprofWriter::encodeRecord(0x1c, joinRecords(records))
        + HprofWriter::encodeRecord(0x2c, {});
}

TEST(HeapLayout, IsInferredFromAddressesInAnyFileOrder)
{
    struct LayoutCase {
        ObjectLayout layout;
        std::uint32_t idSize;
        std::int64_t pointSize;
        std::int64_t labelArrayBytes; // For the lengths 0 to 9.
    };
    for (const auto& [layout, idSize, pointSize, labelArrayBytes] :
         std::vector<LayoutCase>{{{12, 4, 16}, 8, 32, 16 + 8 * 24 + 32},
                                 {{12, 8, 16}, 8, 32, 16 + 8 * 24 + 32},
                                 {{16, 8, 24}, 8, 40, 24 + 8 * 32 + 40},
                                 {{8, 4, 12}, 8, 24, 5 * 16 + 5 * 24},
                                 {{8, 8, 12}, 8, 32, 5 * 16 + 5 * 24},
                                 {{12, 4, 16, 16}, 8, 32, 16 + 9 * 32},
                                 {{8, 4, 12}, 4, 24, 5 * 16 + 5 * 24}}) {
        SCOPED_TRACE(testing::Message() << layout.headerSize << ' ' << layout.referenceSize << ' ' << idSize);
        const HprofWriter writer = writePoints(layout, idSize);
        std::vector<std::string> records = writer.writeSubRecords();
        std::ranges::shuffle(records, std::mt19937(idSize)); // ZGC does not write in address order.
        const auto dump = analyseDumpBytes(writeSingleSegment(writer, records));
        const HeapHistogram& histogram = dump->getHistogram();
        EXPECT_TRUE(histogram.layout.isInferred);
        EXPECT_EQ(histogram.layout.headerSize, layout.headerSize);
        EXPECT_EQ(histogram.layout.referenceSize, layout.referenceSize);
        EXPECT_EQ(histogram.layout.alignment, layout.alignment);
        EXPECT_EQ(getClassByName(histogram, "geo.Point").shallowBytes, 10 * pointSize);
        EXPECT_EQ(getClassByName(histogram, "byte[]").shallowBytes, labelArrayBytes);
        EXPECT_EQ(dump->dominators.getClassRetainedSize(histogram.findClass("geo.Point")),
                  10 * pointSize + labelArrayBytes
                      + getClassByName(histogram, "java.lang.String").shallowBytes);
        EXPECT_EQ(dump->getStronglyReachableBytes() + dump->reachability.unreachableBytes,
                  histogram.shallowBytes);
    }
}

TEST(HeapLayout, IsReportedAsAssumedIfNoAddressesFit)
{
    const auto histogram = readDumpHistogram(writePoints({400, 4, 400}).writeDump());
    EXPECT_FALSE(histogram->layout.isInferred);
    EXPECT_THAT(histogram->warnings, ElementsAre(HasSubstr("assume the JVM's default")));
}

TEST(HprofNames, AreConvertedToJavaSyntaxAndValidUtf8)
{
    EXPECT_EQ(convertClassName("[[Ljava/util/HashMap$Node;"), "java.util.HashMap$Node[][]");
    EXPECT_EQ(convertClassName("[J"), "long[]");
    EXPECT_EQ(convertClassName("a/B$$Lambda+0x00007f10"), "a.B$$Lambda/0x00007f10");
    EXPECT_EQ(convertModifiedUtf8("\xc3\xa9\xed\xa0\xbd\xed\xba\x80"), "\u00e9\U0001f680");
    EXPECT_EQ(convertModifiedUtf8("a\xff\xed\xa0\xbd"), "a\ufffd\ufffd");
}

TEST(ObjectReader, ReadsFieldsElementsAndStrings)
{
    HprofWriter writer = writePoints();
    const ObjectId label = writer.addString("\x71\x67\x3d\xd8"s, true);
    const ObjectId point = writer.addInstance("geo.Point", {7, 0xfffffffe, label});
    const ObjectId latin1 = writer.addString("Z\xfcrich");
    const ObjectId characters = writer.addPrimitiveArray("\0h\0i"s, ValueType::Char);
    const ObjectId array = writer.addObjectArray({0, point, 0xdead0, point});
    const auto dump = analyseDumpBytes(writer.writeDump(7));
    const ObjectGraph& graph = dump->graph;
    ObjectReader reader(graph);

    EXPECT_EQ(reader.readField(graph.findObject(point), "x")->toInteger(), 7);
    EXPECT_EQ(reader.readField(graph.findObject(point), "y")->toInteger(), -2);
    EXPECT_EQ(reader.readString(reader.readObjectField(graph.findObject(point), "label")), "\u6771\ufffd");
    EXPECT_EQ(reader.readString(graph.findObject(latin1), 3), "Z\u00fcr");
    EXPECT_EQ(reader.readString(graph.findObject(characters)), "hi");
    EXPECT_EQ(reader.readElements(graph.findObject(array), 3, 10).at(0).bits, point);
    EXPECT_THAT(reader.readReferences(graph.findObject(array)),
                ElementsAre(testing::Field(&Reference::label, "[1]"),
                            testing::Field(&Reference::label, "[3]"),
                            testing::Field(&Reference::label, "<class>")));
    EXPECT_THAT(graph.findReferrers(graph.findObject(point)), ElementsAre(graph.findObject(array)));
    EXPECT_EQ(graph.findObject(0xdead0), noObject);
    EXPECT_EQ(graph.findObject(point + 1), noObject);
}

TEST(HprofReader, TrustsSubRecordsOverSegmentLengths)
{
    const HprofWriter writer = writePoints();
    const std::string body = joinRecords(writer.writeSubRecords());
    const std::int64_t objectCount = readDumpHistogram(writer.writeDump())->objectCount;
    for (const std::size_t length : {0UZ, body.size() - 3, body.size() + 100}) {
        const auto histogram = readDumpHistogram(
            joinRecords({writer.writePrologue(), "\x1c", HprofWriter::encodeInteger(length, 8), body,
                         HprofWriter::encodeRecord(0x2c, {})}));
        EXPECT_EQ(histogram->objectCount, objectCount) << length;
        EXPECT_THAT(histogram->warnings, IsEmpty()) << length;
    }
    EXPECT_FALSE(
        readDumpHistogram(writer.writePrologue() + HprofWriter::encodeRecord(0x0c, body))->isTruncated);
}

TEST(HprofReader, AnalysesEveryTruncatedPrefix)
{
    const HprofWriter writer = writePoints();
    const std::string bytes = writer.writeDump(16);
    std::int64_t previousCount = 0;
    for (std::size_t size = 31; size < bytes.size(); size += 23) {
        const auto dump = analyseDumpBytes(bytes.substr(0, size));
        EXPECT_TRUE(dump->getHistogram().isTruncated) << size;
        EXPECT_GE(dump->getHistogram().objectCount,
                  std::exchange(previousCount, dump->getHistogram().objectCount));
        EXPECT_EQ(dump->reachability.unreachableCount, 0) << size;
    }
    EXPECT_GE(previousCount, readDumpHistogram(bytes)->objectCount - 1);
    EXPECT_THAT([&] { readDumpHistogram(bytes.substr(0, 30)); },
                ThrowsMessage<InputError>(HasSubstr("within the HPROF header")));
}

TEST(HprofReader, RejectsCorruptLengthsAndIds)
{
    HprofWriter writer = writePoints();
    const auto encode = HprofWriter::encodeInteger;
    const std::string pointClass = encode(writer.getClassId("geo.Point"), 8);
    const std::string prefix = encode(0x900000, 8) + encode(0, 4);
    const std::vector<std::pair<std::string, std::string>> cases{
        {'\x23' + prefix + encode(0xffffffff, 4) + '\x0b', "exceeds the size of the complete file"},
        {'\x23' + prefix + encode(0, 4) + '\x63', "invalid type code 99"},
        {'\x21' + prefix + pointClass + encode(0, 4), "different record lengths"},
        {'\x21' + prefix + encode(writer.getClassId("java.lang.Thread"), 8) + encode(0, 4),
         "expected 16 bytes of fields"},
        {'\x23' + std::string(16, '\0') + '\x08', "the id 0"},
        {'\x20' + prefix + encode(0x900000, 8) + std::string(50, '\0'), "form a cycle"}};
    for (const auto& [record, message] : cases) {
        std::vector<std::string> records = writer.writeSubRecords();
        records.push_back(record);
        EXPECT_THAT([&] { readDumpHistogram(writeSingleSegment(writer, records)); },
                    ThrowsMessage<InputError>(HasSubstr(message)));
    }
}

TEST(HprofReader, WarnsAboutUnknownRecordsAndRepeatedIds)
{
    const HprofWriter writer = writePoints();
    std::vector<std::string> records = writer.writeSubRecords();
    records.push_back(records.back());
    records.emplace_back("\x17 unknown");
    const auto dump = analyseDumpBytes(writeSingleSegment(writer, records));
    EXPECT_TRUE(dump->getHistogram().isTruncated);
    EXPECT_THAT(dump->graph.getWarnings(),
                ElementsAre(HasSubstr("could not be read"), HasSubstr("repeats an id in 1 object")));
}

TEST(HprofReader, MutatedDumpIsAnalysedOrRejected)
{
    HprofWriter writer = writePoints();
    writer.addThread("main", {{"geo.Map", "draw", {writer.addArrayList({})}}});
    const std::string original = writer.writeDump(16);
    std::mt19937 random(static_cast<unsigned>(original.size()));
    int rejectedCount = 0;
    for (int run = 0; run < 300; ++run) {
        std::string bytes = original;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        try {
            const auto dump = analyseDumpBytes(bytes);
            EXPECT_EQ(dump->getStronglyReachableBytes() + dump->reachability.unreachableBytes,
                      dump->getHistogram().shallowBytes);
        } catch (const InputError&) {
            ++rejectedCount;
        }
    }
    EXPECT_GT(rejectedCount, 0);
}

TEST(HeapDumpLoading, RefusesDumpThatExceedsAvailableMemory)
{
    const auto histogram = readDumpHistogram(writePoints().writeDump());
    EXPECT_THAT([&] { analyseDump(histogram, {}, Bytes(1024)); },
                ThrowsMessage<DumpTooLargeError>(
                    testing::ContainsRegex("needs about .* KB of memory, but only 1.* KB is available")));
}

TEST(HeapDumpLoading, ReportsProgressAndCanBeCancelled)
{
    const auto histogram = readDumpHistogram(writePoints().writeDump());
    LoadProgress progress;
    analyseDump(histogram, {.progress = &progress});
    EXPECT_EQ(progress.getStage(), LoadStage::RetainedSizes);
    EXPECT_GT(progress.getRatio(), 0.7);
    std::stop_source stopSource;
    stopSource.request_stop();
    EXPECT_THROW(readHistogram(histogram->file, {stopSource.get_token()}), Cancelled);
    EXPECT_THROW(analyseDump(histogram, {stopSource.get_token()}), Cancelled);
}

} // namespace
} // namespace gclens::heapdump
