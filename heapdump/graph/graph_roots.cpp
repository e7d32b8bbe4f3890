#include "heapdump/graph/graph_builder.h"

#include "heapdump/object_reader.h"

#include <algorithm>

namespace gclens::heapdump {

void GraphBuilder::resolveRoots()
{
    std::vector<JavaThread>& threads = m_graph.m_threads;
    for (const ThreadRecord& thread : m_fileIndex.threads)
        threads.push_back({.object = m_ids->findObject(thread.id), .name = {}, .frames = thread.frames});
    BitArray isSystemClass(m_graph.getObjectCount());
    for (const RootRecord& record : m_fileIndex.roots) {
        GcRoot root{m_ids->findObject(record.id), record.kind};
        if (root.object == noObject)
            continue;
        const auto thread = std::ranges::lower_bound(m_fileIndex.threads, record.threadSerial, std::less(),
                                                     &ThreadRecord::serial);
        if (thread != m_fileIndex.threads.end() && thread->serial == record.threadSerial) {
            root.threadIndex = static_cast<std::uint32_t>(thread - m_fileIndex.threads.begin());
            std::vector<StackFrame>& frames = threads[*root.threadIndex].frames;
            if (root.kind != RootKind::Thread && record.frameIndexOrTraceSerial < frames.size()) {
                root.frameIndex = record.frameIndexOrTraceSerial;
                frames[*root.frameIndex].locals.push_back(root.object);
            }
        }
        isSystemClass.setBit(root.object, root.kind == RootKind::SystemClass);
        m_graph.m_roots.push_back(root);
    }
    // HotSpot writes no root for the bootstrap loader's array classes, nor for the JDK's other loaders.
    for (ClassIndex index = 0; index < m_fileIndex.classObjectCount; ++index) {
        const ObjectId loaderId = m_histogram.classes[index].loaderId;
        const ObjectIndex object = loaderId == 0 ? index : m_ids->findObject(loaderId);
        if (m_graph.isPermanentClass(index) && !isSystemClass[object]) {
            isSystemClass.setBit(object);
            m_graph.m_roots.push_back({object, RootKind::SystemClass});
        }
    }
}

void GraphBuilder::addImplicitEdges()
{
    std::vector<ImplicitEdge>& edges = m_graph.m_implicitEdges;
    for (ClassIndex index = 0; index < m_fileIndex.classObjectCount; ++index) {
        if (const ObjectIndex loader = m_ids->findObject(m_histogram.classes[index].loaderId);
            loader != noObject)
            edges.push_back({.source = loader, .isLocalVariable = false, .target = index});
    }
    for (const GcRoot& root : m_graph.m_roots) {
        if (m_graph.isOwnedByThread(root))
            edges.push_back({.source = m_graph.m_threads[*root.threadIndex].object,
                             .isLocalVariable = true,
                             .target = root.object});
    }
    std::ranges::sort(edges, std::less());
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    // An edge is resolved by its id, which belongs to the first object if the dump repeats it.
    std::erase_if(edges, [&](const ImplicitEdge& edge) {
        return m_ids->findObject(m_ids->getId(edge.target)) != edge.target;
    });
}

void GraphBuilder::readThreadNames()
{
    constexpr std::size_t maxNameLength = 256;
    ObjectReader reader(m_graph);
    for (JavaThread& thread : m_graph.m_threads) {
        if (thread.object == noObject)
            continue;
        m_context.advance();
        for (const FieldValue& field : reader.readFields(thread.object)) {
            // A subclass can declare a field with the same name.
            if (field.name == "name" && field.value.type == ValueType::Object
                && m_histogram.classes[field.declaringClass].name == "java.lang.Thread")
                thread.name
                    = reader.readString(m_ids->findObject(field.value.bits), maxNameLength).value_or("");
        }
    }
}

/// The missing part of a dump holds roots and referrers. Without these, all of the rest would be unreachable.
void GraphBuilder::addAssumedRoots()
{
    BitArray isReferenced(m_graph.getObjectCount());
    for (const Edge edge : m_graph.m_edges) {
        if (const ObjectIndex target = edge.getTarget(); target != noObject && !m_graph.isClassObject(target))
            isReferenced.setBit(target);
    }
    for (const GcRoot& root : m_graph.m_roots)
        isReferenced.setBit(root.object);
    for (ObjectIndex object = 0; object < m_graph.getObjectCount(); ++object) {
        if (!isReferenced[object])
            m_graph.m_roots.push_back({object, RootKind::Assumed});
    }
}

} // namespace gclens::heapdump
