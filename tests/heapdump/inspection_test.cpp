#include "heapdump/inspection/merged_paths.h"
#include "heapdump/inspection/object_inspector.h"
#include "heapdump/inspection/object_lists.h"
#include "heapdump/inspection/retention_summary.h"
#include "tests/support/hprof_writer.h"

#include <gmock/gmock.h>

#include <numeric>

namespace gclens::heapdump {
namespace {

class InspectionTest : public testing::Test {
protected:
    using Id = HprofWriter::Id;

    /// Ends the writing.
    ObjectIndex findWrittenObject(Id id)
    {
        if (!dump)
            dump = analyseDumpBytes(writer.writeDump());
        return dump->graph.findObject(id);
    }
    /// Returns "size = 2: "a"="b", "c"=null".
    std::string describeContents(Id id)
    {
        const ObjectIndex object = findWrittenObject(id);
        ObjectInspector inspector(dump->graph);
        std::string text = inspector.summarizeObject(object) + ':';
        for (const Member& member : inspector.readContents(object, 0, 10).members)
            text += ' ' + (member.key ? inspector.describeValue(*member.key) + '=' : "")
                + inspector.describeValue(member.value);
        return text;
    }
    std::vector<ObjectIndex> findClassInstances(std::string_view className) const
    {
        return findInstances(dump->graph, std::array{dump->getHistogram().findClass(className)});
    }
    /// Returns the head of a chain of `length` instances of "Link", which a static field holds.
    Id addChain(int length)
    {
        writer.addClass("Link", {{"next"}, {"payload"}});
        Id head = 0;
        for (int index = 0; index < length; ++index)
            head = writer.addInstance("Link", {head, writer.addInstance("Payload")});
        writer.addStaticField("Chain", "head", head);
        return head;
    }

    HprofWriter writer;
    const Id payloadClass = writer.addClass("Payload");
    const Id a = writer.addString("a");
    const Id b = writer.addString("b");
    const Id c = writer.addString("c");
    std::shared_ptr<const HeapDump> dump;
};

TEST_F(InspectionTest, SummarizesStringsBoxesAndEnums)
{
    writer.addClass("java.lang.Integer", {{"value", ValueType::Int}});
    writer.addClass("java.lang.Enum", {{"name"}});
    writer.addClass("Day", {{"name"}}, "java.lang.Enum");
    writer.addClass("java.lang.AbstractStringBuilder", {{"value"}, {"count", ValueType::Int}});
    const Id array = writer.addObjectArray(
        {writer.addString("line\n\"2\""), writer.addInstance("java.lang.Integer", {0xffff'fffb}),
         writer.addInstance("Day", {a, b}),
         writer.addInstance("java.lang.AbstractStringBuilder", {writer.addPrimitiveArray("used, unused"), 4}),
         0});
    EXPECT_EQ(describeContents(array), R"(length = 5: "line\n\"2\"" -5 b "used" null)");
}

TEST_F(InspectionTest, MarksCutText)
{
    const ObjectIndex text = findWrittenObject(writer.addString("abcd"));
    EXPECT_EQ(ObjectInspector(dump->graph).summarizeObject(text, 3), "\"abc\"…");
    EXPECT_EQ(ObjectInspector(dump->graph).summarizeObject(text, 4), "\"abcd\"");
}

TEST_F(InspectionTest, ListOmitsUnusedCapacityAndIgnoresFieldsOfSubclass)
{
    writer.addClass("Basket", {{"size", ValueType::Int}}, "java.util.ArrayList");
    EXPECT_EQ(describeContents(writer.addInstance("Basket", {99, 2, writer.addObjectArray({a, 0, c, 0})})),
              R"(size = 2: "a" null)");
}

TEST_F(InspectionTest, DequeWrapsAroundItsArray)
{
    writer.addClass("java.util.ArrayDeque",
                    {{"elements"}, {"head", ValueType::Int}, {"tail", ValueType::Int}});
    EXPECT_EQ(describeContents(
                  writer.addInstance("java.util.ArrayDeque", {writer.addObjectArray({c, 0, a, b}), 2, 1})),
              R"(size = 3: "a" "b" "c")");
}

TEST_F(InspectionTest, SetListsKeysOfItsMap)
{
    writer.addClass("java.util.HashMap", {{"table"}, {"size", ValueType::Int}});
    writer.addClass("java.util.HashSet", {{"map"}});
    writer.addClass("Node", {{"key"}, {"value"}, {"next"}});
    const Id bucket = writer.addInstance("Node", {a, c, writer.addInstance("Node", {b})});
    const Id map = writer.addInstance("java.util.HashMap", {writer.addObjectArray({0, bucket}), 2});
    const Id set = writer.addInstance("java.util.HashSet", {map});
    EXPECT_EQ(describeContents(map), R"(size = 2: "a"="c" "b"=null)");
    EXPECT_EQ(describeContents(set), R"(size = 2: "a" "b")");
}

TEST_F(InspectionTest, ConcurrentMapIncludesTreeBinsAndNextTable)
{
    const std::string mapClass = "java.util.concurrent.ConcurrentHashMap";
    writer.addClass(mapClass, {{"table"}, {"nextTable"}, {"baseCount", ValueType::Long}, {"counterCells"}});
    writer.addClass("Node", {{"key"}, {"val"}, {"next"}});
    writer.addClass("TreeBin", {{"first"}}, "Node");
    writer.addClass("CounterCell", {{"value", ValueType::Long}});
    const Id treeBin = writer.addInstance("TreeBin", {writer.addInstance("Node", {a, b})});
    const Id map = writer.addInstance(mapClass,
                                      {writer.addObjectArray({treeBin, writer.addInstance("Node")}),
                                       writer.addObjectArray({writer.addInstance("Node", {b, c})}), 1,
                                       writer.addObjectArray({0, writer.addInstance("CounterCell", {1})})});
    EXPECT_EQ(describeContents(map), R"(size = 2: "a"="b" "b"="c")");
}

TEST_F(InspectionTest, TreeMapIsInKeyOrder)
{
    writer.addClass("java.util.TreeMap", {{"root"}, {"size", ValueType::Int}});
    writer.addClass("Entry", {{"key"}, {"value"}, {"left"}, {"right"}});
    const Id root = writer.addInstance(
        "Entry", {b, 0, writer.addInstance("Entry", {a}), writer.addInstance("Entry", {c})});
    EXPECT_EQ(describeContents(writer.addInstance("java.util.TreeMap", {root, 3})),
              R"(size = 3: "a"=null "b"=null "c"=null)");
}

TEST_F(InspectionTest, CyclicListEnds)
{
    writer.addClass("java.util.LinkedList", {{"first"}, {"size", ValueType::Int}});
    writer.addClass("Node", {{"item"}, {"next"}});
    const Id last = writer.addInstance("Node", {b});
    const Id first = writer.addInstance("Node", {a, last});
    writer.setValue(last, 1, first);
    const ObjectIndex list = findWrittenObject(writer.addInstance("java.util.LinkedList", {first, 2}));
    EXPECT_LE(ObjectInspector(dump->graph).readContents(list, 0, 1'000'000).members.size(),
              dump->graph.getObjectCount());
}

TEST_F(InspectionTest, ReadsContentsInPages)
{
    const ObjectIndex list = findWrittenObject(writer.addArrayList({a, b, c, a}));
    ObjectInspector inspector(dump->graph);
    const MemberPage page = inspector.readContents(list, 1, 2);
    EXPECT_THAT(
        page.members,
        testing::ElementsAre(testing::Field(&Member::name, "[1]"), testing::Field(&Member::name, "[2]")));
    EXPECT_EQ(page.remainingCount, Count(1));
    EXPECT_EQ(inspector.readContentsAt(list, std::array{2U, 0U}, {}).front().value.bits, c);
}

TEST_F(InspectionTest, SelectionEqualsPrefixOfStableSort)
{
    for (std::size_t index = 0; index < 300; ++index)
        writer.addPrimitiveArray(std::string(index * 37 % 101, 'x'));
    findWrittenObject(a);
    const std::vector<ObjectIndex> arrays = findClassInstances("byte[]");
    std::vector<std::uint32_t> expected(arrays.size());
    std::ranges::iota(expected, 0);
    std::ranges::stable_sort(expected, std::greater(), [&](std::uint32_t position) {
        return dump->graph.getShallowSize(arrays[position]);
    });
    for (const std::size_t count : {arrays.size(), std::size_t{20}, std::size_t{1}, std::size_t{0}}) {
        expected.resize(count);
        EXPECT_EQ(selectFirstObjects(*dump, arrays, {ObjectOrder::Key::ShallowSize}, count), expected);
    }
}

TEST_F(InspectionTest, GroupRetainedSizeCountsNestedObjectsOnce)
{
    const ObjectIndex head = findWrittenObject(addChain(3));
    const std::vector<std::vector<ClassIndex>> groups{
        {dump->getHistogram().findClass("Link"), dump->getHistogram().findClass("Payload")}};
    EXPECT_THAT(computeGroupRetainedSizes(*dump, groups), testing::ElementsAre(3 * (24 + 16)));
    EXPECT_EQ(findRetainedSize(*dump, head), Bytes(120));
}

TEST_F(InspectionTest, MergedPathsFoldChainsAndSeparateFields)
{
    addChain(200);
    writer.addStaticField("Chain", "spare", writer.addInstance("Link", {0, writer.addInstance("Payload")}));
    findWrittenObject(writer.addInstance("Payload"));
    const MergedPaths paths = mergeRootPaths(*dump, findClassInstances("Payload"));
    std::vector<std::string> lines;
    for (const MergedPathNode& node : std::span(paths.nodes).subspan(1))
        lines.push_back(node.label + ' ' + getObjectLabel(dump->graph, node.object) + ' '
                        + std::to_string(node.selectedCount));
    EXPECT_THAT(lines,
                testing::ElementsAre(testing::EndsWith("class Chain 201"), "head Link 200", "spare Link 1",
                                     "payload Payload 200", "payload Payload 1"));
    EXPECT_EQ(paths.unreachableCount, 1);
}

TEST_F(InspectionTest, RetentionSummaryGroupsSmallObjects)
{
    findWrittenObject(addChain(500));
    const RetentionNode chain = summarizeRetention(*dump, noObject).children.at(0).children.at(0);
    EXPECT_EQ(chain.label, "head");
    EXPECT_EQ(chain.objectCount, 500);
    EXPECT_EQ(chain.retainedBytes, 500 * (24 + 16));
    ASSERT_EQ(chain.children.size(), 1);
    EXPECT_EQ(chain.children.front().retainedBytes, 500 * 16);
}

} // namespace
} // namespace gclens::heapdump
