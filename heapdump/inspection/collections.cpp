#include "heapdump/inspection/collections.h"

#include "heapdump/inspection/collection_layouts.h"

namespace gclens::heapdump {
namespace {

using LayoutKind = CollectionLayout::Kind;

Value findFieldValue(std::span<const FieldValue> fields, std::string_view name)
{
    const auto field = std::ranges::find(fields, name, &FieldValue::name);
    return field == fields.end() ? Value() : field->value;
}

/// Returns the layout of the nearest class that has one, and that class.
std::pair<const CollectionLayout*, ClassIndex> findLayout(const ObjectGraph& graph, ClassIndex classIndex)
{
    constexpr int maxHierarchyDepth = 100;
    for (int depth = 0; classIndex != noClass && depth < maxHierarchyDepth; ++depth) {
        for (const CollectionLayout& layout : getCollectionLayouts()) {
            if (layout.className == graph.getClasses()[classIndex].name
                && graph.getHistogram().findField(classIndex, layout.storageField))
                return {&layout, classIndex};
        }
        classIndex = graph.getClasses()[classIndex].superclass;
    }
    return {nullptr, noClass};
}

} // namespace

bool visitElements(const ObjectGraph& graph, ObjectReader& reader, ObjectIndex array, std::size_t begin,
                   std::size_t end, const ElementVisitor& visit)
{
    constexpr std::size_t batchSize = 4096;
    end = std::min<std::size_t>(end, array == noObject ? 0 : graph.getArrayLength(array));
    for (; begin < end; begin += batchSize) {
        std::size_t index = begin;
        for (const Value element : reader.readElements(array, begin, std::min(batchSize, end - begin))) {
            if (!visit(index++, element))
                return false;
        }
    }
    return true;
}

std::optional<Collection> Collection::open(const ObjectGraph& graph, ObjectReader& reader, ObjectIndex object)
{
    constexpr int maxWrapperCount = 16;
    Collection collection(graph, reader);
    for (int wrapperCount = 0; object != noObject && wrapperCount < maxWrapperCount; ++wrapperCount) {
        const auto [layout, layoutClass] = findLayout(graph, graph.getClassIndex(object));
        if (!layout)
            break;
        collection.m_layout = layout;
        collection.m_fields = reader.readFields(object);
        std::erase_if(collection.m_fields, [&](const FieldValue& field) {
            return !graph.getHistogram().isSubclassOf(layoutClass,
                                                      graph.getClasses()[field.declaringClass].name);
        });
        if (layout->kind != LayoutKind::Delegate && layout->kind != LayoutKind::KeySet)
            return collection;
        collection.m_isKeySet |= layout->kind == LayoutKind::KeySet;
        object = collection.getObjectField(layout->storageField);
    }
    return std::nullopt;
}

Value Collection::getField(std::string_view name) const
{
    return findFieldValue(m_fields, name);
}

Count Collection::readSize() const
{
    const auto readCounter = [&](Value counter) { // An AtomicInteger, or a cell of a striped counter.
        const std::optional<Value> value = m_reader->readField(m_graph->findObject(counter.bits), "value");
        return value ? Count(value->toInteger()) : Count();
    };
    const ObjectIndex storage = getObjectField(m_layout->storageField);
    const std::uint32_t length = storage == noObject ? 0 : m_graph->getArrayLength(storage);
    if (!m_layout->sizeField.empty()) {
        const Value sizeValue = getField(m_layout->sizeField);
        Count size
            = sizeValue.type == ValueType::Object ? readCounter(sizeValue) : Count(sizeValue.toInteger());
        visitSlots(getObjectField("counterCells"), 0, ObjectReader::noLimit, [&](std::size_t, Value cell) {
            size += cell.bits == 0 ? Count(0) : readCounter(cell);
            return true;
        });
        return size >= 0 ? size : Count();
    }
    if (m_layout->kind == LayoutKind::Array)
        return length;
    if (m_layout->kind == LayoutKind::Ring) {
        const std::int64_t distance
            = static_cast<std::int32_t>(getField("tail").bits - getField(m_layout->startField).bits);
        return (distance < 0 ? Count(distance + length) : Count(distance)).clampMin(0);
    }
    if (m_layout->kind == LayoutKind::Chain)
        return {};
    Count size = 0;
    visitEntries([&](const CollectionEntry&) { return (size += 1).hasValue(); });
    return size;
}

void Collection::visitEntries(const EntryVisitor& visit) const
{
    const EntryVisitor visitEntry = [&](const CollectionEntry& entry) {
        return visit(m_isKeySet ? CollectionEntry{{}, entry.key.value_or(entry.value)} : entry);
    };
    switch (m_layout->kind) {
    case LayoutKind::Chain: {
        ObjectIndex node = getObjectField(m_layout->storageField);
        if (m_layout->className.ends_with("SkipListMap"))
            node = m_reader->readObjectField(getObjectField("head"), "node");
        std::size_t remainingStepCount = m_graph->getObjectCount();
        visitChain(node, visitEntry, remainingStepCount);
        break;
    }
    case LayoutKind::HashTable: visitHashTable(visitEntry); break;
    case LayoutKind::Tree: visitTree(visitEntry); break;
    case LayoutKind::InlineFields: visitInlineFields(visitEntry); break;
    case LayoutKind::EnumMap:
    case LayoutKind::EnumSet: visitEnumConstants(visitEntry); break;
    default: visitArray(visitEntry); break;
    }
}

void Collection::visitArray(const EntryVisitor& visit) const
{
    const LayoutKind kind = m_layout->kind;
    const ObjectIndex array = getObjectField(m_layout->storageField);
    Value previous;
    const auto visitElement = [&](std::size_t index, Value element) {
        if (kind == LayoutKind::PairArray) {
            const Value key = std::exchange(previous, element);
            return index % 2 == 0 || key.bits == 0 || visit({key, element});
        }
        return element.bits == 0 && kind != LayoutKind::Array ? kind == LayoutKind::SparseArray
                                                              : visit({{}, element});
    };
    const std::size_t start = getField(m_layout->startField).bits;
    const std::size_t end = kind == LayoutKind::Array
        ? static_cast<std::size_t>(readSize().valueOr(0).getCount())
        : ObjectReader::noLimit;
    if (visitSlots(array, start, end, visitElement))
        visitSlots(array, 0, start, visitElement);
}

/// `remainingStepCount` ends the cycles of a corrupt dump, or of a map that threads shared without a lock.
bool Collection::visitChain(ObjectIndex node, const EntryVisitor& visit,
                            std::size_t& remainingStepCount) const
{
    // A concurrent collection has no null entries, but it has sentinels, and nodes that were removed.
    const bool skipsNull = m_layout->className.starts_with("java.util.concurrent.");
    for (; node != noObject && remainingStepCount > 0; --remainingStepCount) {
        const std::vector<FieldValue> fields = m_reader->readFields(node);
        CollectionEntry entry{{}, findFieldValue(fields, m_layout->valueField)};
        if (!m_layout->keyField.empty())
            entry.key = findFieldValue(fields, m_layout->keyField);
        if (!(skipsNull && (entry.value.bits == 0 || entry.key.value_or(entry.value).bits == 0))
            && !visit(entry))
            return false;
        // A TreeBin of ConcurrentHashMap links its nodes from "first".
        const Value firstTreeNode = findFieldValue(fields, "first");
        const ObjectIndex next = m_graph->findObject(
            firstTreeNode.bits != 0 ? firstTreeNode.bits : findFieldValue(fields, m_layout->nextField).bits);
        node = next == node ? noObject : next;
    }
    return true;
}

void Collection::visitHashTable(const EntryVisitor& visit) const
{
    std::size_t remainingStepCount = m_graph->getObjectCount();
    const auto visitBucket = [&](std::size_t, Value head) {
        return visitChain(m_graph->findObject(head.bits), visit, remainingStepCount);
    };
    // During a resize, ConcurrentHashMap has moved some buckets to the next table.
    if (visitSlots(getObjectField(m_layout->storageField), 0, ObjectReader::noLimit, visitBucket))
        visitSlots(getObjectField("nextTable"), 0, ObjectReader::noLimit, visitBucket);
}

void Collection::visitTree(const EntryVisitor& visit) const
{
    std::vector<ObjectIndex> ancestors;
    ObjectIndex node = getObjectField(m_layout->storageField);
    for (std::size_t stepCount = 0; stepCount < std::size_t{2} * m_graph->getObjectCount(); ++stepCount) {
        if (node != noObject) {
            ancestors.push_back(node);
            node = m_reader->readObjectField(node, "left");
            continue;
        }
        if (ancestors.empty())
            return;
        const std::vector<FieldValue> fields = m_reader->readFields(ancestors.back());
        ancestors.pop_back();
        if (!visit(
                {findFieldValue(fields, m_layout->keyField), findFieldValue(fields, m_layout->valueField)}))
            return;
        node = m_graph->findObject(findFieldValue(fields, "right").bits);
    }
}

void Collection::visitInlineFields(const EntryVisitor& visit) const
{
    if (!m_layout->keyField.empty()) {
        visit({getField(m_layout->keyField), getField(m_layout->valueField)});
        return;
    }
    // An absent second element is null up to JDK 13, and then a plain Object in ImmutableCollections.EMPTY.
    const ObjectIndex second = getObjectField("e1");
    bool isSentinel = false;
    if (second != noObject && m_graph->getClass(second).name == "java.lang.Object") {
        const ClassIndex outerClass = m_graph->getHistogram().findClass("java.util.ImmutableCollections");
        isSentinel = outerClass != noClass
            && m_reader->readObjectField(m_graph->getClasses()[outerClass].object, "EMPTY") == second;
    }
    if (visit({{}, getField(m_layout->storageField)}) && second != noObject && !isSentinel)
        visit({{}, getField("e1")});
}

void Collection::visitEnumConstants(const EntryVisitor& visit) const
{
    const Value storage = getField(m_layout->storageField);
    if (m_layout->kind == LayoutKind::EnumSet) {
        visitSlots(getObjectField("universe"), 0, 64, [&](std::size_t ordinal, Value constant) {
            return (storage.bits >> ordinal & 1U) == 0 || visit({{}, constant});
        });
        return;
    }
    const ObjectIndex keys = getObjectField("keyUniverse");
    visitSlots(
        m_graph->findObject(storage.bits), 0, ObjectReader::noLimit, [&](std::size_t ordinal, Value value) {
            return value.bits == 0 || visitSlots(keys, ordinal, ordinal + 1, [&](std::size_t, Value key) {
                       return visit({key, value});
                   });
        });
}

} // namespace gclens::heapdump
