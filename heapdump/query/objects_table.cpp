#include "heapdump/inspection/object_lists.h"
#include "heapdump/query/virtual_table.h"

#include <unordered_map>

namespace gclens::heapdump {
namespace {

/// Built for the first lookup by class name.
struct InstanceIndex {
    std::unordered_multimap<std::string_view, ClassIndex> classesByName;
    std::optional<ObjectMultimap> instancesByClass;
};

class ObjectCursor : public TableCursor {
public:
    enum ColumnIndex : std::uint8_t {
        Id,
        ClassName,
        ShallowBytes,
        RetainedBytes,
        DominatorId,
        ClassId,
        Reachable
    };

    ObjectCursor(const QueryConnection& connection, InstanceIndex& index)
        : m_connection(connection)
        , m_dump(*connection.dump)
        , m_index(index)
    {
    }

    void selectRows(int column, sqlite3_value* key) override
    {
        m_objects = key ? ObjectSequence(findObjects(column, key)) : ObjectSequence(m_dump.graph);
    }

    bool moveToNextRow() override
    {
        m_object = m_objects.takeNextObject();
        return m_object != noObject;
    }

    std::int64_t getRowId() const override { return m_object; }

    void setColumnResult(int column, sqlite3_context* result) override
    {
        const ObjectGraph& graph = m_dump.graph;
        switch (column) {
        case Id: m_connection.setIdResult(result, m_object); break;
        case ClassName: setTextResult(result, graph.getClass(m_object).name); break;
        case ShallowBytes: sqlite3_result_int64(result, graph.getShallowSize(m_object)); break;
        case RetainedBytes: setQuantityResult(result, findRetainedSize(m_dump, m_object)); break;
        case DominatorId: m_connection.setIdResult(result, m_dump.dominators.getDominator(m_object)); break;
        case ClassId: m_connection.setIdResult(result, graph.getClassObject(m_object)); break;
        default: setTextResult(result, getReachabilityName(m_dump.pathTree.getReachability(m_object))); break;
        }
    }

private:
    std::vector<ObjectIndex> findObjects(int column, sqlite3_value* key)
    {
        std::vector<ObjectIndex> objects;
        if (column == ClassName) {
            const ObjectMultimap& instances = getInstancesByClass();
            const auto* name = reinterpret_cast<const char*>(sqlite3_value_text(key));
            for (auto [entry, end] = m_index.classesByName.equal_range(name ? name : ""); entry != end;
                 ++entry)
                objects.append_range(instances.findObjects(entry->second));
        } else if (const ObjectIndex object = m_connection.findObject(key); object == noObject) {
            return {};
        } else if (column == Id) {
            objects.push_back(object);
        } else if (column == DominatorId) {
            objects = findDominatedObjects(m_dump.dominators, object);
        } else if (m_dump.graph.isClassObject(object)) {
            objects.append_range(getInstancesByClass().findObjects(object));
        }
        return objects;
    }

    const ObjectMultimap& getInstancesByClass()
    {
        if (m_index.instancesByClass)
            return *m_index.instancesByClass;
        const ObjectGraph& graph = m_dump.graph;
        for (ClassIndex classIndex = 0; const JavaClass& javaClass : graph.getClasses())
            m_index.classesByName.emplace(javaClass.name, classIndex++);
        return m_index.instancesByClass.emplace(
            graph.getClasses().size(), [&](const ObjectMultimap::Inserter& insert) {
                m_connection.context.advance();
                for (ObjectIndex object = 0; object < graph.getObjectCount(); ++object)
                    insert(graph.getClassIndex(object), object);
            });
    }

    const QueryConnection& m_connection;
    const HeapDump& m_dump;
    InstanceIndex& m_index;
    ObjectSequence m_objects;
    ObjectIndex m_object = noObject;
};

} // namespace

void addObjectsTable(QueryConnection& connection)
{
    addVirtualTable(connection,
                    {.name = "objects",
                     .columnDefinitions
                     = "id INTEGER, class_name TEXT, shallow_bytes INTEGER, retained_bytes INTEGER, "
                       "dominator_id INTEGER, class_id INTEGER HIDDEN, reachability TEXT HIDDEN",
                     .lookups = {{ObjectCursor::Id, 1},
                                 {ObjectCursor::DominatorId, 4},
                                 {ObjectCursor::ClassId, 10'000},
                                 {ObjectCursor::ClassName, 10'000}},
                     .makeCursor = [&connection, index = std::make_shared<InstanceIndex>()] {
                         return std::make_unique<ObjectCursor>(connection, *index);
                     }});
}

} // namespace gclens::heapdump
