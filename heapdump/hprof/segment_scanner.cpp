#include "heapdump/hprof/segment_scanner.h"

#include "heapdump/hprof/file_scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace gclens::heapdump {
namespace {

/// The tally of primitive arrays has the index of their type code.
constexpr std::uint32_t firstClassTallyIndex = static_cast<std::uint32_t>(ValueType::Long) + 1;

} // namespace

bool ClassTally::mergeTally(const ClassTally& other)
{
    if (elementType != other.elementType || instanceBodySize != other.instanceBodySize)
        return false;
    count += other.count;
    elementCount += other.elementCount;
    std::ranges::transform(countsByResidue, other.countsByResidue, countsByResidue.begin(), std::plus());
    if (std::pair(other.minDistance, other.minDistanceId) < std::pair(minDistance, minDistanceId)) {
        minDistance = other.minDistance;
        minDistanceId = other.minDistanceId;
    }
    return true;
}

SegmentScanner::SegmentScanner(const DumpFile& file, std::uint32_t idSize, LoadContext context)
    : m_cursor(file, idSize, RecordCursor::sequentialReadBytes)
    , m_context(std::move(context))
{
    m_contents.tallies.resize(static_cast<std::size_t>(ValueType::Boolean));
    for (auto code = m_contents.tallies.size(); code < firstClassTallyIndex; ++code) {
        m_contents.tallies.push_back(
            {.elementType = static_cast<ValueType>(code),
             .countsByResidue = std::vector<std::int64_t>(ClassTally::maxAlignment)});
    }
}

std::uint64_t SegmentScanner::scanSegment(const Segment& segment)
{
    m_cursor.setOffset(segment.offset);
    m_cursor.setReadAheadLimit(segment.offset + segment.length + 1);
    m_chunk = {.offset = segment.offset};
    try {
        scanRecords(segment);
    } catch (const EndOfFileError&) {
        m_contents.reachedEndOfFile = true;
        m_cursor.skipBytes(m_cursor.getRemainingSize());
        m_contents.isSegmentCut = segment.offset + segment.length > m_cursor.getOffset();
    }
    finishChunk();
    return m_cursor.getOffset();
}

bool SegmentScanner::isSegmentEnd(const Segment& segment)
{
    const std::uint64_t size = m_cursor.getOffset() - segment.offset;
    if (m_cursor.getRemainingSize() == 0 && size >= segment.length)
        return true;
    const std::uint8_t tag = m_cursor.peekTag();
    const bool isDeclaredEnd = size > 0 && static_cast<std::uint32_t>(size) == segment.length;
    return isDeclaredEnd || isHeapDumpTag(tag);
}

void SegmentScanner::scanRecords(const Segment& segment)
{
    constexpr std::uint64_t chunkBytes = std::uint64_t{1} << 20U;
    for (ObjectRecord record; !isSegmentEnd(segment);) {
        // The inner loop avoids the checks of isSegmentEnd(), up to the next offset at which they can matter.
        const auto declaredRemainder
            = static_cast<std::uint32_t>(segment.offset + segment.length - m_cursor.getOffset());
        const std::uint64_t limit
            = std::min(m_chunk.offset + chunkBytes, m_cursor.getOffset() + std::max(declaredRemainder, 1U));
        while (m_cursor.getOffset() < limit && m_cursor.getRemainingSize() > 0 && m_cursor.readObject(record))
            addObject(record);
        if (m_cursor.getOffset() >= limit) {
            if (m_cursor.getOffset() - m_chunk.offset >= chunkBytes)
                finishChunk();
        } else if (!isSegmentEnd(segment)
                   && !m_cursor.readOtherRecord(m_contents.classes, m_contents.roots)) {
            const std::uint64_t size = m_cursor.getOffset() - segment.offset;
            if (size > segment.length && segment.length > 0)
                m_cursor.throwCorrupt(
                    fmt::format("a record exceeds the segment length of {}", segment.length));
            // A sub-record has no length, so the rest of the segment is unreadable.
            const std::uint64_t skippedSize = segment.length > 0 ? segment.length - size : ~0ULL;
            m_contents.skippedByteCount += std::min(skippedSize, m_cursor.getRemainingSize());
            m_cursor.skipBytes(skippedSize);
        }
    }
}

[[gnu::always_inline]] inline std::uint32_t SegmentScanner::findOrAddTally(const ObjectRecord& record)
{
    if (record.isPrimitiveArray())
        return static_cast<std::uint32_t>(record.elementType);
    std::vector<ClassTally>& tallies = m_contents.tallies;
    if (const std::uint32_t index = m_tallyIndexes.findValue(record.classId); index != IdMap::notFound)
        return index;
    if (tallies.size() > maxClassCount)
        m_cursor.throwCorrupt(fmt::format("the class count exceeds the limit of {}", maxClassCount));
    ClassTally& tally = tallies.emplace_back();
    tally.classId = record.classId;
    if (record.isArray) {
        tally.elementType = ValueType::Object;
        tally.countsByResidue.resize(ClassTally::maxAlignment / 4);
    } else {
        tally.instanceBodySize = record.bodySize;
    }
    return m_tallyIndexes.insertValue(record.classId, tallies.size() - 1);
}

[[gnu::always_inline]] inline void SegmentScanner::addObject(const ObjectRecord& record)
{
    const std::uint32_t tallyIndex = findOrAddTally(record);
    ClassTally& tally = m_contents.tallies[tallyIndex];
    if (record.isArray != tally.elementType.has_value()
        || (!record.isArray && record.bodySize != tally.instanceBodySize))
        throwInconsistentClass(record.classId);
    ++tally.count;
    if (record.isArray) {
        tally.elementCount += record.arrayLength;
        ++tally.countsByResidue[record.arrayLength & (tally.countsByResidue.size() - 1)];
    }
    if (ClassTally& previous = m_contents.tallies[m_previousTallyIndex];
        record.id - m_previousId < previous.minDistance && record.id > m_previousId) {
        previous.minDistance = record.id - m_previousId;
        previous.minDistanceId = m_previousId;
    }
    m_previousId = record.id;
    m_previousTallyIndex = tallyIndex;
    m_contents.minId = std::min(m_contents.minId, record.id);
    m_contents.maxId = std::max(m_contents.maxId, record.id);
    m_contents.idBitUnion |= record.id;
    ++m_chunk.objectCount;
    if ((record.id & m_unselectedIdBits) == 0)
        addSample({record.id, tallyIndex, record.arrayLength});
}

void SegmentScanner::addSample(const AddressSample& sample)
{
    constexpr std::size_t maxSampleCount = 16'384;
    constexpr std::uint64_t windowBytes = 16'384;
    if (m_contents.samples.size() < maxSampleCount) {
        m_contents.samples.push_back(sample);
    } else if (const std::uint64_t idBits = m_unselectedIdBits << 1U | windowBytes;
               idBits != m_unselectedIdBits) {
        m_unselectedIdBits = idBits; // It selects every second window of the current ones.
        removeUnselectedSamples();
    }
}

void SegmentScanner::removeUnselectedSamples()
{
    std::erase_if(m_contents.samples,
                  [&](const AddressSample& sample) { return (sample.id & m_unselectedIdBits) != 0; });
}

void SegmentScanner::finishChunk()
{
    m_chunk.endOffset = m_cursor.getOffset();
    m_context.advance(static_cast<std::int64_t>(m_chunk.endOffset - m_chunk.offset));
    if (m_chunk.objectCount > 0)
        m_contents.chunks.push_back(m_chunk);
    m_chunk = {.offset = m_cursor.getOffset()};
}

void SegmentScanner::mergeScanner(SegmentScanner&& other)
{
    SegmentContents& source = other.m_contents;
    std::vector<ClassTally>& tallies = m_contents.tallies;
    std::vector<std::uint32_t> tallyIndexes;
    for (const ClassTally& tally : source.tallies) {
        const std::uint32_t index = tallyIndexes.size() < firstClassTallyIndex
            ? static_cast<std::uint32_t>(tallyIndexes.size())
            : m_tallyIndexes.insertValue(tally.classId, tallies.size());
        tallyIndexes.push_back(index);
        if (index == tallies.size())
            tallies.push_back(tally);
        else if (!tallies[index].mergeTally(tally))
            throwInconsistentClass(tally.classId);
    }
    for (const AddressSample& sample : source.samples)
        m_contents.samples.push_back({sample.id, tallyIndexes[sample.tallyIndex], sample.arrayLength});
    m_unselectedIdBits |= other.m_unselectedIdBits;
    std::ranges::move(source.classes, std::back_inserter(m_contents.classes));
    m_contents.roots.append_range(source.roots);
    m_contents.chunks.append_range(source.chunks);
    m_contents.minId = std::min(m_contents.minId, source.minId);
    m_contents.maxId = std::max(m_contents.maxId, source.maxId);
    m_contents.idBitUnion |= source.idBitUnion;
    m_contents.skippedByteCount += source.skippedByteCount;
    m_contents.reachedEndOfFile |= source.reachedEndOfFile;
    m_contents.isSegmentCut |= source.isSegmentCut;
}

SegmentContents SegmentScanner::takeContents()
{
    // The order must not depend on which thread scanned which segment.
    removeUnselectedSamples();
    std::ranges::sort(m_contents.samples, {}, &AddressSample::id);
    std::ranges::sort(m_contents.chunks, {}, &Chunk::offset);
    std::ranges::stable_sort(m_contents.classes, {}, &ClassRecord::id);
    std::ranges::sort(m_contents.roots, {}, [](const RootRecord& root) {
        return std::tuple(root.threadSerial, root.kind, root.frameIndexOrTraceSerial, root.id);
    });
    return std::move(m_contents);
}

void SegmentScanner::throwInconsistentClass(ObjectId classId) const
{
    m_cursor.throwCorrupt(fmt::format("the objects of class {:#x} have different record lengths", classId));
}

} // namespace gclens::heapdump
