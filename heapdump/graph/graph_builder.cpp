#include "heapdump/graph/graph_builder.h"

#include "core/formatting.h"
#include "heapdump/hprof/file_scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace gclens::heapdump {

/// Writes the edges of consecutive objects, and converts their ids to indexes in batches.
class GraphBuilder::EdgeWriter {
public:
    EdgeWriter(GraphBuilder& builder, ObjectIndex firstObject, std::uint64_t firstEdge, std::uint64_t endEdge)
        : m_graph(builder.m_graph)
        , m_ids(*builder.m_ids)
        , m_nextImplicitEdge(
              std::ranges::lower_bound(m_graph.m_implicitEdges, firstObject, {}, &ImplicitEdge::source))
        , m_batchOffset(firstEdge)
        , m_endOffset(endEdge)
    {
    }

    void addEdge(ObjectId targetId, bool isWeak)
    {
        if (isWeak)
            m_weakPositions.push_back(m_batchSize);
        m_batch[m_batchSize] = targetId;
        if (++m_batchSize == m_batch.size())
            flushBatch();
    }

    void finishObject(ObjectIndex object)
    {
        for (; m_nextImplicitEdge != m_graph.m_implicitEdges.end() && m_nextImplicitEdge->source == object;
             ++m_nextImplicitEdge)
            addEdge(m_ids.getId(m_nextImplicitEdge->target), false);
        m_graph.m_edgeOffsets[object + 1] = static_cast<std::uint32_t>(m_batchOffset + m_batchSize);
    }

    /// Returns false if the number of edges differs from that of the first pass.
    bool finishEdges()
    {
        flushBatch();
        return m_batchOffset == m_endOffset;
    }

private:
    void flushBatch()
    {
        if (m_batchOffset + m_batchSize <= m_endOffset) {
            std::array<std::uint32_t, batchCapacity> targets;
            m_ids.findObjects(std::span(m_batch).first(m_batchSize), targets.data());
            for (const std::size_t position : m_weakPositions)
                targets[position] |= Edge::weakFlag;
            std::memcpy(m_graph.m_edges.begin() + m_batchOffset, targets.data(), m_batchSize * sizeof(Edge));
        }
        m_batchOffset += std::exchange(m_batchSize, 0);
        m_weakPositions.clear();
    }

    static constexpr std::size_t batchCapacity = IdIndex::maxBatchSize;

    ObjectGraph& m_graph;
    const IdIndex& m_ids;
    std::vector<ImplicitEdge>::iterator m_nextImplicitEdge;
    std::uint64_t m_batchOffset;
    std::uint64_t m_endOffset;
    std::size_t m_batchSize = 0;
    std::array<ObjectId, batchCapacity> m_batch{};
    std::vector<std::size_t> m_weakPositions;
};

void forEachClassReference(const std::vector<JavaClass>& classes, ClassIndex classIndex,
                           const std::function<void(ObjectId, std::string_view)>& visit)
{
    const JavaClass& javaClass = classes[classIndex];
    const auto visitIfNotNull = [&](ObjectId id, std::string_view label) {
        if (id != 0)
            visit(id, label);
    };
    for (const StaticField& field : javaClass.staticFields)
        visitIfNotNull(field.value.type == ValueType::Object ? field.value.bits : 0, field.name);
    visitIfNotNull(javaClass.superclass == noClass ? 0 : classes[javaClass.superclass].id, "<superclass>");
    visitIfNotNull(javaClass.loaderId, "<loader>");
    visitIfNotNull(javaClass.signersId, "<signers>");
    visitIfNotNull(javaClass.protectionDomainId, "<protection domain>");
}

GraphBuilder::GraphBuilder(std::shared_ptr<const HeapHistogram> histogram, LoadContext context)
    : m_histogram(*histogram)
    , m_fileIndex(*histogram->fileIndex)
    , m_context(std::move(context))
    , m_ids(std::make_shared<IdIndex>(m_fileIndex, m_histogram.objectCount))
    , m_chunkEdgeOffsets(m_fileIndex.chunks.size() + 1)
{
    const auto objectCount = static_cast<std::size_t>(m_histogram.objectCount);
    m_graph.m_histogram = std::move(histogram);
    m_graph.m_ids = m_ids;
    m_graph.m_classObjectCount = m_fileIndex.classObjectCount;
    m_graph.m_shapeIndexes = LargeArray<std::uint32_t>(objectCount);
    m_graph.m_checkpointOffsets
        = LargeArray<std::uint64_t>(objectCount / ObjectGraph::checkpointInterval + 1);
    m_graph.m_warnings = m_histogram.warnings;
}

void GraphBuilder::prepareClasses()
{
    const std::vector<JavaClass>& classes = m_histogram.classes;
    m_referenceMaps.resize(classes.size());
    for (ClassIndex index = 0; index < classes.size(); ++index) {
        m_graph.m_shapes.push_back(
            {index, 0, classes[index].instanceSize}); // Its index is that of the class.
        if (classes[index].instanceCount == 0)
            continue;
        ReferenceMap& map = m_referenceMaps[index];
        std::uint32_t offset = 0;
        for (ClassIndex base = index; base != noClass; base = classes[base].superclass) {
            for (const Field& field : classes[base].fields) {
                if (field.type == ValueType::Object)
                    map.offsets.push_back(offset);
                if (isReferentField(classes[base], field.name))
                    map.referentOffset = offset;
                offset += getValueSize(field.type, m_histogram.idSize);
            }
        }
    }
    for (ObjectIndex object = 0; object < m_fileIndex.classObjectCount; ++object) {
        m_ids->setId(object, classes[object].id);
        m_graph.m_shapeIndexes[object] = static_cast<std::uint32_t>(m_graph.m_shapes.size());
        m_graph.m_shapes.push_back({m_fileIndex.classClass, 0, classes[object].classObjectSize});
        forEachClassReference(classes, object, [&](ObjectId, std::string_view) { ++m_chunkEdgeOffsets[0]; });
    }
}

template <typename Visitor>
[[gnu::always_inline]] inline void GraphBuilder::forEachReference(ClassIndex classIndex,
                                                                  const ObjectRecord& record,
                                                                  RecordCursor& cursor, Visitor visit) const
{
    const std::uint32_t idSize = cursor.getIdSize();
    if (!record.isArray) {
        const ReferenceMap& map = m_referenceMaps[classIndex];
        if (map.offsets.empty())
            return;
        const char* body = cursor.peekBytes(record.bodyOffset, map.offsets.back() + idSize);
        for (const std::uint32_t offset : map.offsets)
            visit(loadId(body + offset, idSize), offset == map.referentOffset);
    } else if (!record.isPrimitiveArray()) {
        cursor.readBody(record, [&](std::string_view part) {
            for (std::size_t offset = 0; offset < part.size(); offset += idSize)
                visit(loadId(part.data() + offset, idSize), false);
        });
    }
}

std::size_t GraphBuilder::getChunkIndex(const Chunk& chunk) const
{
    return static_cast<std::size_t>(&chunk - m_fileIndex.chunks.data());
}

std::uint32_t GraphBuilder::internArrayShape(ClassIndex classIndex, std::uint32_t length)
{
    const std::scoped_lock lock(m_shapeMutex);
    std::vector<ObjectGraph::Shape>& shapes = m_graph.m_shapes;
    const std::uint32_t index
        = m_arrayShapeIndexes.insertValue(std::uint64_t{classIndex} << 32U | length, shapes.size());
    if (index == shapes.size()) {
        const ValueType elementType = m_histogram.classes[classIndex].elementType.value_or(ValueType::Object);
        shapes.push_back({classIndex, length, m_histogram.layout.computeArraySize(elementType, length)});
    }
    return index;
}

void GraphBuilder::indexChunk(const Chunk& chunk, RecordCursor& cursor)
{
    IdMap cachedShapeIndexes;
    std::uint64_t edgeCount = 0;
    for (auto object = static_cast<ObjectIndex>(chunk.firstObject);
         object < chunk.firstObject + chunk.objectCount; ++object) {
        if (object % ObjectGraph::checkpointInterval == 0)
            m_graph.m_checkpointOffsets[object / ObjectGraph::checkpointInterval] = cursor.getOffset();
        const ObjectRecord record = cursor.readNextObject();
        const ClassIndex classIndex = m_fileIndex.findClassIndex(record);
        if (classIndex == noClass || !m_ids->setId(object, record.id))
            cursor.throwModified();
        std::uint32_t shapeIndex = classIndex;
        if (record.isArray) {
            const std::uint64_t key = std::uint64_t{classIndex} << 32U | record.arrayLength;
            shapeIndex = cachedShapeIndexes.findValue(key);
            if (shapeIndex == IdMap::notFound)
                shapeIndex
                    = cachedShapeIndexes.insertValue(key, internArrayShape(classIndex, record.arrayLength));
        }
        m_graph.m_shapeIndexes[object] = shapeIndex;
        forEachReference(classIndex, record, cursor,
                         [&](ObjectId id, bool) { edgeCount += id != 0 ? 1 : 0; });
    }
    m_chunkEdgeOffsets[getChunkIndex(chunk) + 1] = edgeCount;
}

std::uint64_t GraphBuilder::indexObjects()
{
    m_context.startStage(LoadStage::Objects, m_histogram.objectCount);
    prepareClasses();
    const std::size_t workerCount = getWorkerCount(m_histogram.file);
    forEachChunk(m_histogram, workerCount, m_context, std::bind_front(&GraphBuilder::indexChunk, this));
    if (const std::int64_t duplicateCount = m_ids->buildLookupTable(workerCount, m_context);
        duplicateCount > 0) {
        m_graph.m_warnings.push_back(
            fmt::format("The dump is inconsistent: it repeats an id in {}, which count as unreachable.",
                        formatCount(duplicateCount, "object")));
    }
    resolveRoots();
    addImplicitEdges();
    for (const ImplicitEdge& edge : m_graph.m_implicitEdges) {
        const auto nextChunk
            = std::ranges::upper_bound(m_fileIndex.chunks, edge.source, {}, &Chunk::firstObject);
        ++m_chunkEdgeOffsets[static_cast<std::size_t>(nextChunk - m_fileIndex.chunks.begin())];
    }
    std::partial_sum(m_chunkEdgeOffsets.begin(), m_chunkEdgeOffsets.end(), m_chunkEdgeOffsets.begin());
    return m_chunkEdgeOffsets.back();
}

void GraphBuilder::readChunkEdges(const Chunk& chunk, RecordCursor& cursor)
{
    const std::size_t chunkIndex = getChunkIndex(chunk);
    const auto firstObject = static_cast<ObjectIndex>(chunk.firstObject);
    EdgeWriter writer(*this, firstObject, m_chunkEdgeOffsets[chunkIndex], m_chunkEdgeOffsets[chunkIndex + 1]);
    for (ObjectIndex object = firstObject; object < firstObject + chunk.objectCount; ++object) {
        forEachReference(m_graph.getClassIndex(object), cursor.readNextObject(), cursor,
                         [&](ObjectId id, bool isWeak) {
                             if (id != 0)
                                 writer.addEdge(id, isWeak);
                         });
        writer.finishObject(object);
    }
    if (!writer.finishEdges())
        cursor.throwModified();
}

ObjectGraph GraphBuilder::readEdges()
{
    m_context.startStage(LoadStage::References, m_histogram.objectCount);
    m_graph.m_edgeOffsets = LargeArray<std::uint32_t>(std::size_t{m_graph.getObjectCount()} + 1);
    m_graph.m_edges = LargeArray<Edge>(m_chunkEdgeOffsets.back());
    EdgeWriter writer(*this, 0, 0, m_chunkEdgeOffsets.front());
    for (ObjectIndex object = 0; object < m_fileIndex.classObjectCount; ++object) {
        forEachClassReference(m_histogram.classes, object,
                              [&](ObjectId id, std::string_view) { writer.addEdge(id, false); });
        writer.finishObject(object);
    }
    writer.finishEdges();
    forEachChunk(m_histogram, getWorkerCount(m_histogram.file), m_context,
                 std::bind_front(&GraphBuilder::readChunkEdges, this));
    readThreadNames();
    if (m_histogram.isTruncated)
        addAssumedRoots();
    std::ranges::stable_sort(m_graph.m_roots, {}, &GcRoot::object);
    return std::move(m_graph);
}

} // namespace gclens::heapdump
