#pragma once

#include "heapdump/histogram.h"
#include "heapdump/large_array.h"

namespace gclens::heapdump {

class IdIndex;

/// An entry of ObjectGraph::getEdges().
struct Edge {
    static constexpr std::uint32_t weakFlag = 1U << 31U;

    std::uint32_t bits; ///< All are set if the target is not in the dump.

    bool isStrong() const { return bits < weakFlag; }
    /// Returns noObject if the target is not in the dump.
    ObjectIndex getTarget() const { return bits == noObject ? noObject : bits & ~weakFlag; }
};

/// A reference that is in no field: from a class loader to its class, or from a thread to its local variable.
struct ImplicitEdge {
    ObjectIndex source;
    bool isLocalVariable;
    ObjectIndex target;

    auto operator<=>(const ImplicitEdge&) const = default;
};

/// The objects of a dump and the references between them. Immutable, so any thread may use it. No function
/// here reads the file; ObjectReader does.
class ObjectGraph {
public:
    const HeapHistogram& getHistogram() const { return *m_histogram; }
    const std::vector<JavaClass>& getClasses() const { return m_histogram->classes; }

    std::uint32_t getObjectCount() const { return static_cast<std::uint32_t>(m_shapeIndexes.size()); }
    ObjectId getId(ObjectIndex object) const;
    /// Returns noObject for null, and for an id that is not in the dump. Takes constant time.
    ObjectIndex findObject(ObjectId id) const;

    /// For a class object, it is the index of java.lang.Class.
    ClassIndex getClassIndex(ObjectIndex object) const { return getShape(object).classIndex; }
    const JavaClass& getClass(ObjectIndex object) const { return getClasses()[getClassIndex(object)]; }
    /// If true, the object represents `getClasses()[object]`.
    bool isClassObject(ObjectIndex object) const { return object < m_classObjectCount; }
    /// Returns the name of the class that a class object represents, and otherwise that of the object's
    /// class.
    const std::string& getDisplayClassName(ObjectIndex object) const
    {
        return getClasses()[isClassObject(object) ? object : getClassIndex(object)].name;
    }
    /// Returns true if the class belongs to one of the JDK's own loaders, so that it can never be unloaded.
    bool isPermanentClass(ClassIndex classIndex) const;
    /// Returns 0 unless the object is an array.
    std::uint32_t getArrayLength(ObjectIndex object) const { return getShape(object).arrayLength; }
    std::int64_t getShallowSize(ObjectIndex object) const { return getShape(object).shallowSize; }

    /// Returns the non-null references, without the one to the object's class. Those of a thread include its
    /// local variables. ObjectReader::readReferences() adds the field names.
    std::span<const Edge> getEdges(ObjectIndex object) const
    {
        return {m_edges.begin() + m_edgeOffsets[object], m_edges.begin() + m_edgeOffsets[object + 1]};
    }
    /// Starts to load what getEdges() and getShallowSize() read, for a traversal that will reach `object`
    /// soon.
    void prefetchObject(ObjectIndex object) const
    {
        __builtin_prefetch(&m_edgeOffsets[object]);
        __builtin_prefetch(&m_shapeIndexes[object]);
    }
    /// Returns the object of the object's class, which it keeps alive, or noObject.
    ObjectIndex getClassObject(ObjectIndex object) const
    {
        return isClassObject(getClassIndex(object)) ? getClassIndex(object) : noObject;
    }
    /// Returns the last entries of getEdges(); the local variables are at the end.
    std::span<const ImplicitEdge> findImplicitEdges(ObjectIndex object) const;
    std::span<const Edge> getAllEdges() const { return {m_edges.begin(), m_edges.end()}; }
    std::size_t getEdgeCount() const { return m_edges.size(); }
    /// Returns each object that has `object` among its edges, weak or strong, in ascending order. Scans all
    /// edges, which takes about 5 ms for 10 million objects.
    std::vector<ObjectIndex> findReferrers(ObjectIndex object) const;

    /// By ascending object. An object can have several entries.
    const std::vector<GcRoot>& getRoots() const { return m_roots; }
    std::span<const GcRoot> findRoots(ObjectIndex object) const;
    const std::vector<JavaThread>& getThreads() const { return m_threads; }
    /// Returns true if `root` is an edge of its thread, so that the thread retains it.
    bool isOwnedByThread(const GcRoot& root) const;

    /// The warnings of the histogram, followed by those of the later stages.
    const std::vector<std::string>& getWarnings() const { return m_warnings; }

private:
    friend class GraphBuilder;
    friend class ObjectReader;

    /// What the objects of one class and one length have in common.
    struct Shape {
        ClassIndex classIndex;
        std::uint32_t arrayLength;
        std::int64_t shallowSize;
    };

    /// The file offset of every object with an index that is a multiple of this is stored.
    static constexpr std::uint32_t checkpointInterval = 16;

    const Shape& getShape(ObjectIndex object) const { return m_shapes[m_shapeIndexes[object]]; }

    std::shared_ptr<const HeapHistogram> m_histogram;
    std::shared_ptr<const IdIndex> m_ids;
    std::uint32_t m_classObjectCount = 0;
    std::vector<Shape> m_shapes;
    LargeArray<std::uint32_t> m_shapeIndexes;
    LargeArray<std::uint64_t> m_checkpointOffsets;
    LargeArray<std::uint32_t> m_edgeOffsets;
    LargeArray<Edge> m_edges;
    std::vector<ImplicitEdge> m_implicitEdges;
    std::vector<GcRoot> m_roots;
    std::vector<JavaThread> m_threads;
    std::vector<std::string> m_warnings;
};

} // namespace gclens::heapdump
