#include "heapdump/diagnosis.h"
#include "tests/support/hprof_writer.h"

#include <gmock/gmock.h>

namespace gclens::heapdump {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Adds `count` instances of "app.Item", each with a distinct array of `arrayLength` bytes.
std::vector<ObjectId> addItems(HprofWriter& writer, int count, std::size_t arrayLength = 1000)
{
    writer.addClass("app.Item", {{"data"}});
    std::vector<ObjectId> items;
    for (int index = 0; index < count; ++index) {
        std::string data = std::to_string(items.empty() ? writer.getClassId("app.Item") : items.back());
        data.resize(arrayLength);
        items.push_back(writer.addInstance("app.Item", {writer.addPrimitiveArray(std::move(data))}));
    }
    return items;
}

TEST(Suspects, StaticCollectionIsNamedByItsField)
{
    const auto dump = analyseDumpBytes(writeOrderLeak().writeDump(10));
    ASSERT_EQ(dump->suspects.size(), 1U);
    EXPECT_EQ(dump->suspects[0].retainedBytes, 24 + 16 + 90 * (4 + 100'032));
    const Diagnosis diagnosis = diagnoseDump(*dump);
    ASSERT_EQ(diagnosis.findings.size(), 1U);
    EXPECT_EQ(diagnosis.findings[0].id, "heap-leak");
    EXPECT_EQ(diagnosis.findings[0].severity, Severity::Critical);
    EXPECT_THAT(diagnosis.verdict,
                testing::StartsWith("OrderCache.orders, a static ArrayList, retains 8.59 MB, 99.9"));
    EXPECT_EQ(diagnosis.findings[0].detail,
              "It holds 90 instances of shop.Order. Path: static OrderCache.orders -> ArrayList.");
}

TEST(Suspects, HeapWithSeveralSimilarOwnersHasNoLeakFinding)
{
    HprofWriter writer;
    for (const char* name : {"users", "products", "prices", "sessions"})
        writer.addStaticField("app.Store", name, writer.addArrayList(addItems(writer, 9, 1 << 20)));
    const auto dump = analyseDumpBytes(writer.writeDump());
    EXPECT_EQ(dump->suspects.size(), 4U);
    EXPECT_THAT(diagnoseDump(*dump).findings, IsEmpty());
}

TEST(Suspects, StaticFieldIsPreferredToShorterPathFromLocalVariable)
{
    HprofWriter writer;
    const ObjectId list = writer.addArrayList(addItems(writer, 50));
    writer.addClass("app.Bus", {{"listeners"}});
    writer.addStaticField("app.Main", "bus", writer.addInstance("app.Bus", {list}));
    writer.addThread("worker", {{"app.Bus", "publish", {list}}});
    const auto dump = analyseDumpBytes(writer.writeDump());
    EXPECT_EQ(formatPath(dump->suspects.at(0).path), "static Main.bus -> Bus.listeners -> ArrayList");
    EXPECT_THAT(describeSuspect(*dump, dump->suspects[0]),
                testing::StartsWith("Bus.listeners, an ArrayList, retains"));
}

TEST(Suspects, LocalVariableNamesThreadAndOutermostFrame)
{
    HprofWriter writer;
    const ObjectId list = writer.addArrayList(addItems(writer, 50));
    const ObjectId thread = writer.addThread("exporter",
                                             {{"java.lang.OutOfMemoryError", "<init>"},
                                              {"java.util.ArrayList", "add", {list}},
                                              {"app.Report", "build", {list}}});
    writer.addStaticField("app.Main", "thread", thread);
    const auto dump = analyseDumpBytes(writer.writeDump());
    const RootPath& path = dump->suspects.at(0).path;
    EXPECT_EQ(path.threadName, "exporter");
    EXPECT_EQ(path.method, "app.Report.build");
    EXPECT_EQ(path.describeOwner(), "a local variable in Report.build");
    EXPECT_EQ(dump->dominators.getDominator(dump->graph.findObject(list)), dump->graph.findObject(thread));
    EXPECT_EQ(dump->graph.getThreads().at(0).frames.at(2).lineNumber, 12);
    EXPECT_EQ(diagnoseDump(*dump).verdict, "OutOfMemoryError in thread \"exporter\", in app.Report.build.");
}

TEST(Suspects, ChainIsReportedAtItsHeadAndItsPathIsShortened)
{
    for (const char* secondClass : {"app.Link", "app.OtherLink"}) {
        HprofWriter writer;
        writer.addClass("app.Link", {{"next"}});
        writer.addClass("app.OtherLink", {{"next"}});
        const ObjectId tail = writer.addInstance("app.Link");
        ObjectId head = tail;
        for (int index = 1; index <= 5000; ++index)
            head = writer.addInstance(index % 2 == 0 ? "app.Link" : secondClass, {head});
        writer.addStaticField("app.Queue", "head", head);
        const auto dump = analyseDumpBytes(writer.writeDump());
        ASSERT_EQ(dump->suspects.size(), 1U);
        EXPECT_EQ(dump->suspects[0].object, dump->graph.findObject(head));
        const RootPath path = dump->findPath(dump->graph.findObject(tail));
        EXPECT_LE(path.steps.size(), RootPath::maxStepCount);
        std::size_t length = 0;
        for (const PathStep& step : path.steps)
            length += 1 + step.omittedCount;
        EXPECT_EQ(length, 5002U);
    }
}

TEST(Suspects, UnbalancedTreeIsReportedAtItsRoot)
{
    HprofWriter writer;
    writer.addClass("app.Tree", {{"left"}, {"right"}, {"data"}});
    const auto addNode = [&](std::size_t size, ObjectId left = 0, ObjectId right = 0) {
        return writer.addInstance("app.Tree",
                                  {left, right, writer.addPrimitiveArray(std::string(size, 'x'))});
    };
    // Only the left subtree exceeds the threshold, which the other array sets to about 10,000 bytes.
    const ObjectId root = addNode(0, addNode(0, addNode(5500), addNode(5500)), addNode(8000));
    writer.addStaticField("app.Index", "root", root);
    writer.addRoot(writer.addPrimitiveArray(std::string(80'000, 'x')));
    const auto dump = analyseDumpBytes(writer.writeDump());
    ASSERT_EQ(dump->suspects.size(), 2U);
    EXPECT_EQ(dump->suspects[1].object, dump->graph.findObject(root));
}

TEST(Suspects, ObjectsWithTwoOwnersFormAGroup)
{
    HprofWriter writer;
    const std::vector<ObjectId> items = addItems(writer, 50);
    writer.addStaticField("app.Primary", "items", writer.addArrayList(items));
    writer.addStaticField("app.Secondary", "items", writer.addArrayList(items));
    const auto dump = analyseDumpBytes(writer.writeDump());
    ASSERT_EQ(dump->suspects.size(), 1U);
    EXPECT_EQ(dump->suspects[0].className, "app.Item");
    EXPECT_EQ(dump->suspects[0].instanceCount, 50);
    EXPECT_EQ(dump->suspects[0].retainedBytes, 50 * (16 + 1016));
}

TEST(HeapDifference, RanksSuspectsByGrowth)
{
    const auto analyseLists = [](int logCount) {
        HprofWriter writer;
        writer.addStaticField("app.Store", "tiles", writer.addArrayList(addItems(writer, 60, 100'000)));
        writer.addStaticField("app.Store", "log",
                              writer.addArrayList(addItems(writer, logCount, 50'000), 100));
        return analyseDumpBytes(writer.writeDump());
    };
    const auto baseline = analyseLists(1); // The log is too small to be a suspect there.
    const auto dump = analyseLists(41);
    const HeapDifference difference = compareDumps(*baseline, *dump);
    ASSERT_EQ(difference.suspects.size(), 2U);
    EXPECT_EQ(difference.suspects[0].path.describeOwner(), "Store.log");
    EXPECT_EQ(difference.suspects[0].retainedBytesDelta, 40 * 50'032);
    EXPECT_EQ(difference.suspects[1].retainedBytesDelta, 0);
    EXPECT_THAT(difference.changes, Contains(testing::FieldsAre("app.Item", 40, 40 * 16, 40 * 50'032)));
    EXPECT_THAT(diagnoseDump(*dump, &difference).verdict, HasSubstr("1.91 MB more than in the baseline"));
    const HeapDifference noDifference = compareDumps(*dump, *dump);
    EXPECT_THAT(diagnoseDump(*dump, &noDifference).findings, IsEmpty());
}

TEST(ClassLoaders, RetainedCopiesOfAClassAreAFinding)
{
    HprofWriter writer;
    std::vector<ObjectId> plugins;
    for (int index = 0; index < 13; ++index) {
        writer.addClass("app.Plugin", {}, "java.lang.Object", writer.addInstance("java.lang.ClassLoader"));
        plugins.push_back(writer.addInstance("app.Plugin"));
    }
    plugins.pop_back(); // Its class can be unloaded.
    writer.addStaticField("app.Registry", "plugins", writer.addArrayList(plugins));
    const auto dump = analyseDumpBytes(writer.writeDump());
    EXPECT_EQ(dump->classLoaders.size(), 14U);
    const Diagnosis diagnosis = diagnoseDump(*dump);
    EXPECT_EQ(diagnosis.verdict, "12 class loaders each define app.Plugin.");
    EXPECT_THAT(diagnosis.findings.at(0).recommendation, HasSubstr("Registry.plugins"));
}

TEST(Waste, CountsDuplicatesCollectionsAndBoxesThatAreReachable)
{
    HprofWriter writer;
    writer.addClass("java.lang.Integer", {{"value", ValueType::Int}});
    const ObjectId sharedArray = writer.addPrimitiveArray("NNNN");
    writer.addString("NNNN"); // Unreachable.
    writer.addRoot(writer.addObjectArray({
        writer.addString("NNNN"),
        writer.addInstance("java.lang.String", {sharedArray}),
        writer.addInstance("java.lang.String", {sharedArray}),
        writer.addString("NNNN", true),
        writer.addPrimitiveArray("NNNN"),
        writer.addPrimitiveArray("NNNN"),
        writer.addPrimitiveArray("NNNN", ValueType::Int),
        writer.addArrayList({}, 10),
        writer.addArrayList({writer.addInstance("java.lang.Integer")}, 100),
        writer.addArrayList({sharedArray}, 4),
    }));
    const Waste waste = analyseDumpBytes(writer.writeDump())->waste;
    using testing::_;
    EXPECT_THAT(waste.duplicateStrings.entries,
                ElementsAre(testing::FieldsAre("NNNN", 4, _, 3, 2 * 24 + 24)));
    EXPECT_THAT(waste.duplicateArrays.entries, ElementsAre(testing::FieldsAre(_, 2, 24)));
    EXPECT_EQ(waste.emptyCollections.wastedBytes, 24 + 56);
    EXPECT_EQ(waste.sparseCollections.wastedBytes, 99 * 4);
    EXPECT_EQ(waste.boxedValues.wastedBytes, 12);
}

TEST(DirectBuffers, AreGroupedByOwnerWithoutSlices)
{
    constexpr std::uint64_t capacity = 40 << 20;
    HprofWriter writer;
    const std::string className = "java.nio.DirectByteBuffer";
    writer.addClass(className, {{"capacity", ValueType::Int}, {"att"}});
    const ObjectId buffer = writer.addInstance(className, {capacity});
    writer.addStaticField("app.Pool", "buffers",
                          writer.addArrayList({buffer, writer.addInstance(className, {capacity}),
                                               writer.addInstance(className, {100, buffer})}));
    writer.addInstance(className, {500});
    const auto dump = analyseDumpBytes(writer.writeDump());
    using testing::_;
    EXPECT_THAT(dump->directBuffers,
                ElementsAre(testing::FieldsAre("Pool.buffers", _, false, 2, 2 * capacity),
                            testing::FieldsAre(HasSubstr("await collection"), _, false, 1, 500)));
    EXPECT_THAT(diagnoseDump(*dump).findings, ElementsAre(testing::Field(&Finding::id, "direct-buffers")));
}

} // namespace
} // namespace gclens::heapdump
