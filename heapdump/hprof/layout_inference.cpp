#include "heapdump/hprof/layout_inference.h"

#include "heapdump/hprof/file_index.h"

#include <algorithm>

namespace gclens::heapdump {
namespace {

/// The distance from an object to the next known one, which is its size unless there is a gap.
struct Distance {
    ClassIndex classIndex;
    std::uint32_t arrayLength;
    std::int64_t byteCount;
};

/// HotSpot adds fields or @Contended padding to these classes, and the dump omits both.
constexpr std::pair<std::string_view, std::int64_t> maxHiddenBytesByClass[] = {
    {"java.lang.Class", 64},
    {"java.lang.ClassLoader", 16},
    {"java.lang.InternalError", 8},
    {"java.lang.Module", 16},
    {"java.lang.StackFrameInfo", 8},
    {"java.lang.Thread", 400},
    {"java.lang.invoke.CallSite", 16},
    {"java.lang.invoke.MemberName", 24},
    {"java.lang.invoke.MethodHandleNatives$CallSiteContext", 24},
    {"java.lang.invoke.ResolvedMethodName", 24},
    {"java.util.concurrent.ConcurrentHashMap$CounterCell", 272},
    {"java.util.concurrent.Exchanger$Node", 272},
    {"java.util.concurrent.Exchanger$Slot", 272},
    {"java.util.concurrent.ForkJoinPool", 400},
    {"java.util.concurrent.ForkJoinPool$WorkQueue", 400},
    {"java.util.concurrent.SubmissionPublisher$BufferedSubscription", 400},
    {"java.util.concurrent.atomic.Striped64$Cell", 272},
};

constexpr std::int64_t roundUp(std::int64_t size, std::int64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/// Returns the end offset of the fields that `javaClass` adds at `offset`.
std::int64_t appendFields(std::int64_t offset, const JavaClass& javaClass, const ObjectLayout& layout)
{
    std::array<std::int64_t, 9> primitiveBytesBySize{};
    std::int64_t referenceBytes = 0;
    for (const Field& field : javaClass.fields) {
        const std::uint32_t size = getValueSize(field.type, layout.referenceSize);
        (field.type == ValueType::Object ? referenceBytes : primitiveBytesBySize.at(size)) += size;
    }
    const std::int64_t longBytes = primitiveBytesBySize[8];
    std::int64_t smallBytes = primitiveBytesBySize[1] + primitiveBytesBySize[2] + primitiveBytesBySize[4];
    if (layout.fillsSuperclassGaps)
        return offset + longBytes + smallBytes + referenceBytes;
    // Before JDK 15, only the class's own small fields, or else a reference, fill the gap before a long.
    if (longBytes > 0 && offset % 8 != 0) {
        offset += 4;
        if (smallBytes > 0)
            smallBytes -= std::min<std::int64_t>(smallBytes, 4);
        else
            referenceBytes -= std::min<std::int64_t>(referenceBytes, 4);
    }
    return roundUp(offset + longBytes + smallBytes, layout.referenceSize) + referenceBytes;
}

std::int64_t computeInstanceSize(const std::vector<JavaClass>& classes, ClassIndex classIndex,
                                 const ObjectLayout& layout)
{
    std::vector<ClassIndex> hierarchy;
    for (; classIndex != noClass; classIndex = classes[classIndex].superclass)
        hierarchy.push_back(classIndex);
    std::int64_t size = layout.headerSize;
    for (; !hierarchy.empty(); hierarchy.pop_back())
        size = appendFields(size, classes[hierarchy.back()], layout);
    return layout.alignSize(size);
}

/// Returns a few distances for each class, so that a frequent class with hidden fields cannot decide the
/// vote.
std::vector<Distance> collectDistances(const HeapHistogram& histogram, const SegmentContents& contents,
                                       std::span<const ClassIndex> tallyClasses)
{
    constexpr int maxInstanceSampleCount = 8;
    constexpr int maxArraySampleCount = 64;
    constexpr std::uint64_t maxDistance = std::uint64_t{1} << 40U;
    std::vector<Distance> distances;
    const auto addDistance = [&](ClassIndex classIndex, std::uint32_t length, ObjectId id, ObjectId nextId) {
        // The next object can be a class object, whose record is elsewhere in the file.
        const auto nextClass = std::ranges::upper_bound(contents.classes, id, {}, &ClassRecord::id);
        const ObjectId endId = nextClass == contents.classes.end() ? nextId : std::min(nextId, nextClass->id);
        if (endId > id && endId - id < maxDistance)
            distances.push_back({classIndex, length, static_cast<std::int64_t>(endId - id)});
    };
    std::vector<int> sampleCounts(contents.tallies.size());
    for (std::size_t index = 1; index < contents.samples.size(); ++index) {
        const AddressSample& sample = contents.samples[index - 1];
        const ClassIndex classIndex = tallyClasses[sample.tallyIndex];
        if (++sampleCounts[sample.tallyIndex]
            <= (histogram.classes[classIndex].elementType ? maxArraySampleCount : maxInstanceSampleCount))
            addDistance(classIndex, sample.arrayLength, sample.id, contents.samples[index].id);
    }
    for (std::size_t index = 0; index < contents.tallies.size(); ++index) {
        const ClassTally& tally = contents.tallies[index];
        if (tally.count > 0 && !tally.elementType && tally.minDistance < maxDistance)
            addDistance(tallyClasses[index], 0, tally.minDistanceId, tally.minDistanceId + tally.minDistance);
    }
    return distances;
}

/// The most likely layout is first, as it wins a tie.
std::vector<ObjectLayout> listCandidateLayouts(const HeapHistogram& histogram, ObjectId idBitUnion)
{
    constexpr ObjectLayout layouts32[] = {{8, 4, 12}};
    constexpr ObjectLayout layouts64[] = {{12, 4, 16}, {12, 8, 16}, {8, 4, 12},  {8, 8, 12},
                                          {16, 8, 24}, {16, 4, 24}, {16, 8, 20}, {16, 4, 20}};
    const auto idAlignment = std::clamp<ObjectId>(idBitUnion & -idBitUnion, 8, ClassTally::maxAlignment);
    // JDK 15 added both this field and the current field layout.
    const bool isAtLeastJdk15 = histogram.findField(histogram.fileIndex->classClass, "classData").has_value();
    std::vector<ObjectLayout> candidates;
    for (std::uint32_t alignment = 8; alignment <= idAlignment; alignment *= 2) {
        for (const bool fillsGaps : {isAtLeastJdk15, !isAtLeastJdk15}) {
            for (ObjectLayout layout :
                 histogram.idSize == 4 ? std::span<const ObjectLayout>(layouts32) : layouts64) {
                layout.alignment = alignment;
                layout.fillsSuperclassGaps = fillsGaps;
                candidates.push_back(layout);
            }
        }
    }
    return candidates;
}

ObjectLayout inferLayout(const HeapHistogram& histogram, std::span<const Distance> distances,
                         ObjectId idBitUnion)
{
    constexpr std::size_t minMatchDivisor = 4;
    const std::vector<JavaClass>& classes = histogram.classes;
    const std::vector<ObjectLayout> candidates = listCandidateLayouts(histogram, idBitUnion);
    ObjectLayout bestLayout = candidates.front();
    std::size_t bestMatchCount = distances.size() / minMatchDivisor;
    for (const ObjectLayout& layout : candidates) {
        std::vector<std::int64_t> instanceSizes(classes.size());
        std::size_t matchCount = 0;
        for (const auto& [classIndex, length, byteCount] : distances) {
            std::int64_t& size = instanceSizes[classIndex];
            if (const auto& elementType = classes[classIndex].elementType)
                size = layout.computeArraySize(*elementType, length);
            else if (size == 0)
                size = computeInstanceSize(classes, classIndex, layout);
            matchCount += size == byteCount ? 1 : 0;
        }
        if (matchCount > bestMatchCount) {
            bestMatchCount = matchCount;
            bestLayout = layout;
            bestLayout.isInferred = true;
        }
    }
    return bestLayout;
}

std::int64_t getMaxHiddenBytes(const HeapHistogram& histogram, ClassIndex classIndex)
{
    for (const auto& [className, maxBytes] : maxHiddenBytesByClass) {
        if (histogram.isSubclassOf(classIndex, className))
            return std::max<std::int64_t>(maxBytes, histogram.layout.alignment);
    }
    return 0;
}

void computeInstanceSizes(HeapHistogram& histogram, std::span<const Distance> distances)
{
    std::vector<JavaClass>& classes = histogram.classes;
    std::vector<std::int64_t> minDistances(classes.size(), std::numeric_limits<std::int64_t>::max());
    for (const Distance& distance : distances)
        minDistances[distance.classIndex] = std::min(minDistances[distance.classIndex], distance.byteCount);
    for (ClassIndex index = 0; index < classes.size(); ++index) {
        if (classes[index].elementType)
            continue;
        std::int64_t& size = classes[index].instanceSize
            = computeInstanceSize(classes, index, histogram.layout);
        const std::int64_t excessBytes = minDistances[index] - size;
        if (histogram.layout.isInferred && classes[index].instanceCount > 0 && excessBytes > 0
            && excessBytes <= getMaxHiddenBytes(histogram, index))
            size = histogram.layout.alignSize(size + excessBytes);
    }
}

std::int64_t computeArrayBytes(const ClassTally& tally, const ObjectLayout& layout)
{
    const std::int64_t elementSize = getValueSize(*tally.elementType, layout.referenceSize);
    std::int64_t byteCount = tally.elementCount * elementSize;
    for (std::int64_t length = 0; const std::int64_t count : tally.countsByResidue) {
        byteCount += count * (layout.computeArraySize(*tally.elementType, length) - length * elementSize);
        ++length;
    }
    return byteCount;
}

void addClassObjects(HeapHistogram& histogram)
{
    const FileIndex& fileIndex = *histogram.fileIndex;
    for (JavaClass& javaClass : std::span(histogram.classes).first(fileIndex.classObjectCount)) {
        JavaClass& classClass = histogram.classes[fileIndex.classClass];
        std::int64_t size = classClass.instanceSize;
        for (const StaticField& field : javaClass.staticFields) {
            if (!field.name.starts_with('<')) // HotSpot's synthetic fields are not in the class object.
                size += getValueSize(field.value.type, histogram.layout.referenceSize);
        }
        javaClass.classObjectSize = histogram.layout.alignSize(size);
        classClass.shallowBytes += javaClass.classObjectSize;
        ++classClass.instanceCount;
    }
}

} // namespace

void computeSizes(HeapHistogram& histogram, const SegmentContents& contents,
                  std::span<const ClassIndex> tallyClasses)
{
    const std::vector<Distance> distances = collectDistances(histogram, contents, tallyClasses);
    const ObjectLayout& layout = histogram.layout = inferLayout(histogram, distances, contents.idBitUnion);
    computeInstanceSizes(histogram, distances);
    for (std::size_t index = 0; index < contents.tallies.size(); ++index) {
        const ClassTally& tally = contents.tallies[index];
        if (tally.count == 0)
            continue;
        JavaClass& javaClass = histogram.classes[tallyClasses[index]];
        if (!tally.elementType && javaClass.object == noObject) // The record is all that tells the size.
            javaClass.instanceSize
                = layout.alignSize(static_cast<std::int64_t>(layout.headerSize + tally.instanceBodySize));
        javaClass.shallowBytes
            += tally.elementType ? computeArrayBytes(tally, layout) : tally.count * javaClass.instanceSize;
    }
    addClassObjects(histogram);
    for (const JavaClass& javaClass : histogram.classes) {
        histogram.objectCount += javaClass.instanceCount;
        histogram.shallowBytes += javaClass.shallowBytes;
    }
}

} // namespace gclens::heapdump
