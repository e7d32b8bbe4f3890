#pragma once

#include "heapdump/heap_dump.h"
#include "heapdump/object_reader.h"

// Lists of objects, which can have millions of entries.
namespace gclens::heapdump {

/// Returns the objects that `object` dominates immediately; for noObject, the top-level objects.
std::vector<ObjectIndex> findDominatedObjects(const DominatorTree& dominators, ObjectIndex object);
/// Returns the instances of the classes in `classIndexes`, in ascending order.
std::vector<ObjectIndex> findInstances(const ObjectGraph& graph, std::span<const ClassIndex> classIndexes);
/// Returns the dominators of `object` from the top level, and then `object`. Returns nothing if it is not in
/// the tree, or is deeper than `maxDepth`.
std::vector<ObjectIndex> findDominatorChain(const HeapDump& dump, ObjectIndex object, std::size_t maxDepth);
/// Unknown unless `object` is strongly reachable.
Bytes findRetainedSize(const HeapDump& dump, ObjectIndex object);
/// Returns the Reference::label from `source` to `target`, or "" if there is none. It is also "" for a large
/// array, which would have to be searched in the file.
std::string findReferenceLabel(const ObjectGraph& graph, ObjectReader& reader, ObjectIndex source,
                               ObjectIndex target);

struct ObjectOrder {
    enum class Key : std::uint8_t { ClassName, ShallowSize, RetainedSize };

    Key key = Key::RetainedSize;
    bool isDescending = true;
};

/// Returns the positions in `objects` of the first `count` in `order`, in linear time. Equal objects keep
/// their order, and noObject comes last.
std::vector<std::uint32_t> selectFirstObjects(const HeapDump& dump, std::span<const ObjectIndex> objects,
                                              ObjectOrder order, std::size_t count);

/// Returns, for each group of classes, the retained size of the instances that no instance of the same group
/// dominates. A sum over the classes would count nested objects twice. Throws Cancelled.
std::vector<std::int64_t> computeGroupRetainedSizes(const HeapDump& dump,
                                                    std::span<const std::vector<ClassIndex>> groups,
                                                    const LoadContext& context = {});

} // namespace gclens::heapdump
