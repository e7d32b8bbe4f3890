#include "heapdump/inspection/object_lists.h"
#include "heapdump/query/connection.h"
#include "heapdump/query/query.h"

#include <fmt/core.h>

namespace gclens::heapdump {
namespace {

class RowInserter {
public:
    RowInserter(const QueryConnection& connection, std::string_view table, std::string_view parameters)
        : m_connection(connection)
    {
        sqlite3_stmt* statement = nullptr;
        connection.checkResult(sqlite3_prepare_v2(
            connection.database.get(), fmt::format("INSERT INTO {} VALUES ({})", table, parameters).c_str(),
            -1, &statement, nullptr));
        m_statement.reset(statement);
    }

    void insertRow(std::initializer_list<QueryValue> values) const
    {
        sqlite3_stmt* statement = m_statement.get();
        for (int number = 0; const QueryValue& value : values) {
            ++number;
            if (const auto* integer = std::get_if<std::int64_t>(&value))
                sqlite3_bind_int64(statement, number, *integer);
            else if (const auto* text = std::get_if<std::string>(&value))
                sqlite3_bind_text64(statement, number, text->data(), text->size(), SQLITE_STATIC,
                                    SQLITE_UTF8);
            else
                sqlite3_bind_null(statement, number);
        }
        m_connection.checkResult(sqlite3_step(statement));
        sqlite3_reset(statement);
    }

private:
    const QueryConnection& m_connection;
    StatementPtr m_statement;
};

QueryValue toIdValue(ObjectId id)
{
    return id == 0 ? QueryValue() : static_cast<std::int64_t>(id);
}

QueryValue toIdValue(const ObjectGraph& graph, ObjectIndex object)
{
    return toIdValue(object == noObject ? 0 : graph.getId(object));
}

QueryValue toTextValue(const std::string& text)
{
    return text.empty() ? QueryValue() : text;
}

void copyClasses(const QueryConnection& connection)
{
    const std::vector<JavaClass>& classes = connection.dump->graph.getClasses();
    const RowInserter inserter(connection, "classes", "?, ?, ?, ?, ?, ?, ?");
    for (ClassIndex classIndex = 0; const JavaClass& javaClass : classes)
        inserter.insertRow({toIdValue(javaClass.id), javaClass.name,
                            toIdValue(javaClass.superclass == noClass ? 0 : classes[javaClass.superclass].id),
                            toIdValue(javaClass.loaderId), javaClass.instanceCount, javaClass.shallowBytes,
                            connection.dump->dominators.getClassRetainedSize(classIndex++)});
}

void copyRoots(const QueryConnection& connection)
{
    const ObjectGraph& graph = connection.dump->graph;
    const RowInserter inserter(connection, "roots", "?, ?, ?, ?");
    for (const GcRoot& root : graph.getRoots())
        inserter.insertRow(
            {toIdValue(graph, root.object), std::string(getRootKindName(root.kind)),
             toIdValue(graph, root.threadIndex ? graph.getThreads()[*root.threadIndex].object : noObject),
             root.frameIndex ? QueryValue(std::int64_t{*root.frameIndex}) : QueryValue()});
}

void copyThreads(const QueryConnection& connection)
{
    const ObjectGraph& graph = connection.dump->graph;
    const RowInserter threads(connection, "threads", "?, ?, ?, ?");
    const RowInserter frames(connection, "frames", "?, ?, ?, ?, ?");
    for (const JavaThread& thread : graph.getThreads()) {
        const QueryValue id = toIdValue(graph, thread.object);
        const Bytes size
            = thread.object == noObject ? Bytes() : findRetainedSize(*connection.dump, thread.object);
        threads.insertRow({id, toTextValue(thread.name), std::int64_t{std::ssize(thread.frames)},
                           size.hasValue() ? QueryValue(size.getCount()) : QueryValue()});
        for (std::int64_t depth = 0; const StackFrame& frame : thread.frames)
            frames.insertRow({id, depth++, frame.method, toTextValue(frame.sourceFile),
                              frame.lineNumber ? QueryValue(std::int64_t{*frame.lineNumber}) : QueryValue()});
    }
}

} // namespace

void addCopiedTables(const QueryConnection& connection)
{
    connection.executeSql(R"(
        BEGIN;
        CREATE TABLE classes(id INTEGER, name TEXT, superclass_id INTEGER, loader_id INTEGER,
                             instance_count INTEGER, shallow_bytes INTEGER, retained_bytes INTEGER);
        CREATE TABLE roots(object_id INTEGER, kind TEXT, thread_id INTEGER, frame_depth INTEGER);
        CREATE TABLE threads(id INTEGER, name TEXT, frame_count INTEGER, retained_bytes INTEGER);
        CREATE TABLE frames(thread_id INTEGER, depth INTEGER, method TEXT, source_file TEXT, line INTEGER))");
    if (connection.dump) {
        copyClasses(connection);
        copyRoots(connection);
        copyThreads(connection);
    }
    // SQLite builds an index for a join by itself, but not for a correlated subquery.
    connection.executeSql(R"(
        CREATE INDEX classes_by_id ON classes(id);
        CREATE INDEX roots_by_object ON roots(object_id);
        CREATE INDEX threads_by_id ON threads(id);
        CREATE INDEX frames_by_thread ON frames(thread_id, depth);
        COMMIT)");
}

} // namespace gclens::heapdump
