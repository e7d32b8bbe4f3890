#include "jfr/profile/call_tree.h"
#include "tests/support/jfr_writer.h"
#include "tests/support/logs.h"

namespace gclens::jfr {
namespace {

using namespace testing;

RecordingPtr readSoleRecording(const JfrWriter& writer)
{
    return readRecordingBytes({writer.writeChunk()}).recordings.at(0);
}

RecordingSlice makeUptimeSlice(const RecordingPtr& recording, Duration from, Duration to)
{
    return {recording, {recording->jvmStartTime + from, recording->jvmStartTime + to}};
}

auto hasTotals(std::string_view name, std::int64_t sampleCount, double weight)
{
    return FieldsAre(name, FieldsAre(sampleCount, weight));
}

TEST(JfrProfile, RecursiveMethodCountsOncePerSample)
{
    JfrWriter writer;
    writer.addCpuSample(1, "M.main;M.walk;M.walk;M.walk;M.leaf");
    writer.addCpuSample(2, "M.main;M.walk;M.walk");
    writer.addCpuSample(3, "M.main;M.leaf");
    const Profile profile = computeProfile({{readSoleRecording(writer)}}, {.kind = ProfileKind::Cpu});
    const auto hasWeights = [](std::string_view name, double self, double total) {
        return FieldsAre(name, Field(&Totals::weight, self), Field(&Totals::weight, total), 0, 0);
    };
    EXPECT_THAT(
        computeMethodTotals(profile),
        ElementsAre(hasWeights("M.leaf", 2, 2), hasWeights("M.walk", 1, 2), hasWeights("M.main", 0, 3)));
    const MethodNeighbours neighbours = findNeighbours(profile, "M.walk");
    EXPECT_THAT(neighbours.callers, ElementsAre(hasTotals("M.main", 2, 2), hasTotals("M.walk", 2, 2)));
    EXPECT_THAT(neighbours.callees, ElementsAre(hasTotals("M.walk", 2, 2), hasTotals("M.leaf", 1, 1)));
}

TEST(JfrProfile, RangeThreadAndClassSelectSamples)
{
    const RecordingPtr recording = readSoleRecording(makeShopRecording());
    EXPECT_THAT(computeProfile({{recording}}, {}).classes,
                ElementsAre(hasTotals("java.lang.String", 30, 90 << 20), hasTotals("byte[]", 30, 30 << 20)));
    const RecordingSlice slice = makeUptimeSlice(recording, 28'100ms, 31'100ms);
    EXPECT_THAT(computeProfile({slice}, {}).totals, FieldsAre(3, 5 << 20));
    const Profile threadProfile = computeProfile({slice}, {.threads = {"main"}});
    EXPECT_THAT(threadProfile.totals, FieldsAre(2, 2 << 20));
    EXPECT_THAT(threadProfile.threads,
                ElementsAre(hasTotals("reporter", 1, 3 << 20), hasTotals("main", 2, 2 << 20)));
    EXPECT_THAT(computeProfile({slice}, {.classes = {"java.lang.String"}}).totals, FieldsAre(1, 3 << 20));
}

TEST(JfrProfile, TlabEventsReplaceAllocationSamples)
{
    JfrWriter writer;
    writer.addAllocationSample(1, "A.a", 999);
    JfrFields fields{{"stackTrace", writer.addStack("B.b")},
                     {"objectClass", writer.addClass("[J")},
                     {"allocationSize", std::int64_t{1} << 33}};
    writer.addEvent("ObjectAllocationOutsideTLAB", 2, 0, fields);
    fields.emplace_back("tlabSize", 4096);
    writer.addEvent("ObjectAllocationInNewTLAB", 3, 0, fields);
    const RecordingPtr recording = readSoleRecording(writer);
    EXPECT_THAT(computeProfile({{recording}}, {}).classes,
                ElementsAre(hasTotals("long[]", 2, 0x1p33 + 4096)));
    EXPECT_THAT(computeProfile({makeUptimeSlice(recording, 0s, 3ms)}, {}).totals, FieldsAre(1, 0x1p33));
}

TEST(JfrProfile, InflatedFirstSampleIsReportedAndCanBeExcluded)
{
    JfrWriter writer;
    writer.addAllocationSample(1, "A.first", 30'000);
    writer.addAllocationSample(2, "A.a", 1000, "[B", "new thread");
    writer.addAllocationSample(3, "A.a", 1000);
    const RecordingPtr recording = readSoleRecording(writer);
    const Profile profile = computeProfile({{recording}}, {});
    EXPECT_THAT(profile.totals, FieldsAre(3, 32'000));
    EXPECT_THAT(profile.inflated, FieldsAre(1, 30'000));
    EXPECT_THAT(listProfileWarnings(profile, {}), ElementsAre(HasSubstr("from before the recording")));
    EXPECT_EQ(
        CallTree(computeProfile({{recording}}, {.excludesInflatedSamples = true}), CallDirection::TopDown)
            .formatCollapsedStacks(),
        "A.a 2000\n");
}

TEST(JfrProfile, LockProfileOmitsIdleParking)
{
    JfrWriter writer;
    writer.addEvent("JavaMonitorEnter", 1, 30,
                    {{"stackTrace", writer.addStack("A.a")}, {"monitorClass", writer.addClass("Cache")}});
    for (const char* name : {"ReentrantLock$NonfairSync", "AbstractQueuedSynchronizer$ConditionObject"})
        writer.addEvent(
            "ThreadPark", 1, 12,
            {{"stackTrace", writer.addStack("B.b")},
             {"parkedClass", writer.addClass(std::string("java/util/concurrent/locks/") + name)}});
    EXPECT_THAT(computeProfile({{readSoleRecording(writer)}}, {.kind = ProfileKind::Lock}).classes,
                ElementsAre(hasTotals("Cache", 1, 30e6),
                            hasTotals("java.util.concurrent.locks.ReentrantLock$NonfairSync", 1, 12e6)));
}

TEST(JfrCallTree, MarksTruncatedAndMissingStacksInBothDirections)
{
    JfrWriter writer;
    writer.addCpuSample(1, "M.main;M.b");
    writer.addCpuSample(2, "M.main;M.a");
    writer.addCpuSample(3, "M.main");
    for (const JfrValue& stack :
         {writer.addStack("M.deep;M.a", true), JfrValue("jdk.types.StackTrace", encodeVarint(0), true)})
        writer.addEvent("ExecutionSample", 4, 0,
                        {{"sampledThread", writer.addThread("main")}, {"stackTrace", stack}});
    const Profile profile = computeProfile({{readSoleRecording(writer)}}, {.kind = ProfileKind::Cpu});
    EXPECT_EQ(CallTree(profile, CallDirection::TopDown).formatCollapsedStacks(),
              "M.main 1\nM.main;M.a 1\nM.main;M.b 1\n[no stack trace] 1\n[truncated];M.deep;M.a 1\n");
    EXPECT_EQ(CallTree(profile, CallDirection::BottomUp).formatCollapsedStacks(),
              "M.a;M.deep;[truncated] 1\nM.a;M.main 1\nM.b;M.main 1\nM.main 1\n[no stack trace] 1\n");
    EXPECT_THAT(listProfileWarnings(profile, {}),
                ElementsAre(HasSubstr("no stack trace"), HasSubstr("stackdepth")));
}

TEST(JfrCallTree, LayoutAndSearchFollowWeights)
{
    const CallTree tree(computeProfile({{readSoleRecording(makeShopRecording())}}, {}),
                        CallDirection::TopDown);
    const auto listBoxes = [&](CallTree::NodeIndex focus, double minWidth) {
        std::vector<std::tuple<std::string_view, int, double, double>> boxes;
        for (const auto& [node, depth, extent] : tree.layOutBoxes(focus, minWidth))
            boxes.emplace_back(tree.getName(node), depth, extent.from, extent.to);
        return boxes;
    };
    EXPECT_THAT(listBoxes(CallTree::rootIndex, 0.3),
                ElementsAre(FieldsAre("all", 0, 0, 1), FieldsAre("shop.Main.run", 1, 0, 1),
                            FieldsAre("shop.Report.render", 2, 0.25, 1)));
    const std::vector<std::string> path{"shop.Main.run", "shop.Cart.add"};
    EXPECT_EQ(tree.getPath(tree.findNode(path)), path);
    EXPECT_THAT(listBoxes(tree.findNode(path), 0.3).back(), FieldsAre("java.util.Arrays.copyOf", 3, 0, 1));
    EXPECT_EQ(tree.findMatches("CART").weight, 30 << 20);
    EXPECT_EQ(tree.findMatches("shop.").weight, 120 << 20);
}

TEST(JfrCallTree, BaselineOfAnotherRecordingIsMatchedByName)
{
    JfrWriter before;
    before.addCpuSample(1, "M.main;M.gone");
    before.addCpuSample(2, "M.main;M.kept");
    JfrWriter after;
    after.addCpuSample(1, "M.main;M.kept");
    const Profile baseline = computeProfile({{readSoleRecording(before)}}, {.kind = ProfileKind::Cpu});
    const Profile profile = computeProfile({{readSoleRecording(after)}}, {.kind = ProfileKind::Cpu});
    const CallTree tree(profile, CallDirection::TopDown, &baseline);
    EXPECT_EQ(tree.formatCollapsedStacks(), "M.main;M.gone 1 0\nM.main;M.kept 1 1\n");
    EXPECT_THAT(tree.describeWeight(tree.findNode(std::vector<std::string>{"M.main", "M.kept"})),
                HasSubstr("+50.0 pp"));
    EXPECT_THAT(computeMethodTotals(profile, &baseline),
                Contains(FieldsAre("M.gone", FieldsAre(0, 0), FieldsAre(0, 0), 1, 1)));
}

} // namespace
} // namespace gclens::jfr
