#pragma once

#include "heapdump/graph/id_index.h"
#include "heapdump/object_graph.h"

#include <mutex>

namespace gclens::heapdump {

/// Builds an ObjectGraph in two parallel passes over the file. The first counts the references, so that the
/// caller can check the memory, and so that the second writes each edge to its final position.
class GraphBuilder {
public:
    GraphBuilder(std::shared_ptr<const HeapHistogram> histogram, LoadContext context);

    /// Returns the number of edges.
    std::uint64_t indexObjects();
    /// The number of edges must fit in 32 bits.
    ObjectGraph readEdges();

private:
    /// Where the references are in the record of an instance.
    struct ReferenceMap {
        std::vector<std::uint32_t> offsets;
        std::uint32_t referentOffset = ~0U;
    };

    class EdgeWriter;

    void prepareClasses();
    void indexChunk(const Chunk& chunk, RecordCursor& cursor);
    std::uint32_t internArrayShape(ClassIndex classIndex, std::uint32_t length);
    template <typename Visitor>
    void forEachReference(ClassIndex classIndex, const ObjectRecord& record, RecordCursor& cursor,
                          Visitor visit) const;
    void readChunkEdges(const Chunk& chunk, RecordCursor& cursor);
    std::size_t getChunkIndex(const Chunk& chunk) const;

    // Defined in graph_roots.cpp.
    void resolveRoots();
    void addImplicitEdges();
    void readThreadNames();
    void addAssumedRoots();

    ObjectGraph m_graph;
    const HeapHistogram& m_histogram;
    const FileIndex& m_fileIndex;
    LoadContext m_context;
    std::shared_ptr<IdIndex> m_ids;
    std::vector<ReferenceMap> m_referenceMaps;
    /// The first edge of each chunk, and the edge count. Holds counts during the first pass.
    std::vector<std::uint64_t> m_chunkEdgeOffsets;
    std::mutex m_shapeMutex;
    IdMap m_arrayShapeIndexes;
};

/// Calls `visit` with each non-null id that a class object refers to, and with the label of that reference.
void forEachClassReference(const std::vector<JavaClass>& classes, ClassIndex classIndex,
                           const std::function<void(ObjectId, std::string_view label)>& visit);

} // namespace gclens::heapdump
