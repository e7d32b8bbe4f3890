#include "heapdump/waste.h"

#include "heapdump/duplicate_finder.h"
#include "heapdump/hprof/file_index.h"

namespace gclens::heapdump {
namespace {

struct CollectionType {
    std::string_view className;
    std::string_view sizeField; ///< If empty, the size is the number of references in the array.
    std::string_view arrayField = {};
};

constexpr CollectionType collectionTypes[] = {
    {"java.util.ArrayDeque", "", "elements"},
    {"java.util.ArrayList", "size", "elementData"},
    {"java.util.HashMap", "size", "table"},
    {"java.util.Hashtable", "count", "table"},
    {"java.util.IdentityHashMap", "size", "table"},
    {"java.util.LinkedList", "size"},
    {"java.util.PriorityQueue", "size", "queue"},
    {"java.util.TreeMap", "size"},
    {"java.util.Vector", "elementCount", "elementData"},
    {"java.util.WeakHashMap", "size", "table"},
    {"java.util.concurrent.ConcurrentHashMap", "", "table"}, // Its size is spread over counter cells.
};

constexpr std::string_view boxClassNames[]
    = {"java.lang.Boolean", "java.lang.Byte",    "java.lang.Character", "java.lang.Double",
       "java.lang.Float",   "java.lang.Integer", "java.lang.Long",      "java.lang.Short"};

/// How the pass treats the instances of a class.
struct WasteRule {
    enum class Kind : std::uint8_t { None, PrimitiveArray, String, Box, Collection };

    Kind kind = Kind::None;
    std::optional<FieldLocation> numberField = std::nullopt; ///< A size, a coder or a boxed value.
    std::optional<FieldLocation> arrayField = std::nullopt;
    ClassWaste emptyOrBoxed = {};
    ClassWaste sparse = {};
};

WasteRule selectRule(const HeapHistogram& histogram, ClassIndex index)
{
    using enum WasteRule::Kind;
    const JavaClass& javaClass = histogram.classes[index];
    if (javaClass.elementType || javaClass.instanceCount == 0)
        return {javaClass.elementType.value_or(ValueType::Object) == ValueType::Object ? None
                                                                                       : PrimitiveArray};
    if (javaClass.name == "java.lang.String")
        return {String, histogram.findField(index, "coder"), histogram.findField(index, "value")};
    if (const auto value = histogram.findField(index, "value");
        value && std::ranges::contains(boxClassNames, javaClass.name))
        return {Box, value};
    // From JDK 9, Properties delegates to a ConcurrentHashMap, and its inherited fields are unused.
    if (histogram.findField(index, "map", "java.util.Properties"))
        return {};
    for (const auto& [className, sizeField, arrayField] : collectionTypes) {
        WasteRule rule{Collection, histogram.findField(index, sizeField, className),
                       histogram.findField(index, arrayField, className)};
        if (sizeField.empty() ? rule.arrayField.has_value() : rule.numberField.has_value())
            return rule;
    }
    return {};
}

class WasteScanner {
public:
    WasteScanner(const ObjectGraph& graph, const PathTree& pathTree)
        : m_graph(graph)
        , m_pathTree(pathTree)
        , m_duplicateFinder(graph)
    {
        for (ClassIndex index = 0; index < graph.getClasses().size(); ++index)
            m_rules.push_back(selectRule(graph.getHistogram(), index));
    }

    void scanChunk(const Chunk& chunk, RecordCursor& cursor)
    {
        for (auto object = static_cast<ObjectIndex>(chunk.firstObject);
             object < chunk.firstObject + chunk.objectCount; ++object) {
            const ObjectRecord record = cursor.readNextObject();
            WasteRule& rule = m_rules[m_graph.getClassIndex(object)];
            if (rule.kind != WasteRule::Kind::None
                && m_pathTree.getReachability(object) != Reachability::Unreachable)
                scanObject(object, rule, record, cursor);
        }
    }

    Waste finishWaste(const LoadContext& context)
    {
        Waste waste;
        std::int64_t stringSize = 0;
        for (ClassIndex index = 0; index < m_rules.size(); ++index) {
            WasteRule& rule = m_rules[index];
            rule.emptyOrBoxed.classIndex = rule.sparse.classIndex = index;
            if (rule.kind == WasteRule::Kind::String)
                stringSize = m_graph.getClasses()[index].instanceSize;
            if (rule.emptyOrBoxed.count > 0)
                (rule.kind == WasteRule::Kind::Box ? waste.boxedValues : waste.emptyCollections)
                    .entries.push_back(rule.emptyOrBoxed);
            if (rule.sparse.count > 0)
                waste.sparseCollections.entries.push_back(rule.sparse);
        }
        for (WasteList<ClassWaste>* list :
             {&waste.emptyCollections, &waste.sparseCollections, &waste.boxedValues})
            finishWasteList(*list);
        m_duplicateFinder.findDuplicates(stringSize, waste, context);
        return waste;
    }

private:
    static void addWaste(ClassWaste& waste, std::int64_t byteCount)
    {
        ++waste.count;
        waste.wastedBytes += byteCount;
    }

    void scanObject(ObjectIndex object, WasteRule& rule, const ObjectRecord& record, RecordCursor& cursor)
    {
        if (rule.kind == WasteRule::Kind::Box) {
            addWaste(rule.emptyOrBoxed,
                     m_graph.getShallowSize(object) - getValueSize(rule.numberField->type, 0));
        } else if (rule.kind == WasteRule::Kind::PrimitiveArray) {
            constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
            auto hash = static_cast<std::uint64_t>(record.elementType);
            cursor.readBody(record, [&](std::string_view part) {
                hash = hash * multiplier + std::hash<std::string_view>()(part);
            });
            if (record.bodySize > 0 || record.arrayLength == 0) // Android can omit the contents.
                m_duplicateFinder.addArray(object, record.bodySize > 0 ? hash : hash * multiplier);
        } else {
            const auto readField = [&](const std::optional<FieldLocation>& field) {
                const std::uint32_t idSize = cursor.getIdSize();
                return field ? loadValue(cursor.peekBytes(record.bodyOffset + field->offset,
                                                          getValueSize(field->type, idSize)),
                                         field->type, idSize)
                                   .bits
                             : 0;
            };
            const ObjectIndex array = m_graph.findObject(readField(rule.arrayField));
            const std::uint64_t number = readField(rule.numberField);
            if (rule.kind == WasteRule::Kind::Collection)
                scanCollection(object, rule, array, static_cast<std::uint32_t>(number));
            else if (array != noObject)
                m_duplicateFinder.addString(array, number != 0);
        }
    }

    void scanCollection(ObjectIndex collection, WasteRule& rule, ObjectIndex array, std::int64_t size) const
    {
        constexpr std::int64_t sparseDivisor = 4;
        const std::int64_t capacity = array == noObject ? 0 : m_graph.getArrayLength(array);
        if (!rule.numberField) {
            if (array == noObject && m_graph.getHistogram().isTruncated)
                return;
            size = array == noObject ? 0 : std::ssize(m_graph.getEdges(array));
        }
        // An array without slots is a shared constant.
        if (size == 0)
            addWaste(rule.emptyOrBoxed,
                     m_graph.getShallowSize(collection) + (capacity > 0 ? m_graph.getShallowSize(array) : 0));
        else if (size * sparseDivisor < capacity)
            addWaste(rule.sparse, (capacity - size) * m_graph.getHistogram().layout.referenceSize);
    }

    const ObjectGraph& m_graph;
    const PathTree& m_pathTree;
    DuplicateFinder m_duplicateFinder;
    std::vector<WasteRule> m_rules;
};

} // namespace

Waste findWaste(const ObjectGraph& graph, const PathTree& pathTree, const LoadContext& context)
{
    WasteScanner scanner(graph, pathTree);
    // One thread suffices, as the dominators take longer on another.
    forEachChunk(graph.getHistogram(), 1, context, std::bind_front(&WasteScanner::scanChunk, &scanner));
    return scanner.finishWaste(context);
}

} // namespace gclens::heapdump
