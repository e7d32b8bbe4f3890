#pragma once

#include "core/units.h"
#include "heapdump/object_reader.h"

#include <functional>

// The logical contents of the JDK's collections, from the fields that they have in JDK 8 to 25.
namespace gclens::heapdump {

struct CollectionEntry {
    std::optional<Value> key; ///< Absent unless the collection is a map.
    Value value;
};

/// Returns false to end the iteration.
using EntryVisitor = std::function<bool(const CollectionEntry&)>;

using ElementVisitor = std::function<bool(std::size_t index, Value element)>;

/// Visits the elements of `array`, which may be noObject, from `begin` up to `end` or its length. Returns
/// false if `visit` did.
bool visitElements(const ObjectGraph& graph, ObjectReader& reader, ObjectIndex array, std::size_t begin,
                   std::size_t end, const ElementVisitor& visit);

struct CollectionLayout;

/// An instance of a known collection class or of a subclass. Every function throws InputError.
class Collection {
public:
    /// Returns nullopt for any other object, and if the object lacks the expected fields. `graph` and
    /// `reader` must outlive the result.
    static std::optional<Collection> open(const ObjectGraph& graph, ObjectReader& reader, ObjectIndex object);

    /// Unknown if the collection does not store its size.
    Count readSize() const;
    /// In the order of the collection's iterator, or of its array for a priority queue or an immutable set.
    void visitEntries(const EntryVisitor& visit) const;

private:
    Collection(const ObjectGraph& graph, ObjectReader& reader)
        : m_graph(&graph)
        , m_reader(&reader)
    {
    }

    Value getField(std::string_view name) const;
    ObjectIndex getObjectField(std::string_view name) const
    {
        return m_graph->findObject(getField(name).bits);
    }
    bool visitSlots(ObjectIndex array, std::size_t begin, std::size_t end, const ElementVisitor& visit) const
    {
        return visitElements(*m_graph, *m_reader, array, begin, end, visit);
    }
    bool visitChain(ObjectIndex node, const EntryVisitor& visit, std::size_t& remainingStepCount) const;
    void visitArray(const EntryVisitor& visit) const;
    void visitHashTable(const EntryVisitor& visit) const;
    void visitTree(const EntryVisitor& visit) const;
    void visitInlineFields(const EntryVisitor& visit) const;
    void visitEnumConstants(const EntryVisitor& visit) const;

    const ObjectGraph* m_graph;
    ObjectReader* m_reader;
    const CollectionLayout* m_layout = nullptr;
    std::vector<FieldValue> m_fields; ///< Without those of an application's subclass, which can hide them.
    bool m_isKeySet = false;
};

} // namespace gclens::heapdump
