#include "heapdump/query/query.h"
#include "tests/support/hprof_writer.h"

#include <gmock/gmock.h>

#include <thread>

namespace gclens::heapdump {
namespace {

/// Returns the rows, each of which ends in ";".
std::string formatQueryRows(const HeapDump& dump, const std::string& sql)
{
    Query query(dump, sql);
    std::string text;
    while (const auto row = query.readRow()) {
        for (std::size_t column = 0; column < row->size(); ++column)
            text += query.formatValue(column, (*row)[column]) + (column + 1 < row->size() ? ' ' : ';');
    }
    return text;
}

std::string getStatementError(const std::string& sql)
{
    try {
        Query::checkStatement(sql);
        return {};
    } catch (const QueryError& error) {
        return error.what();
    }
}

class QueryTest : public testing::Test {
protected:
    std::string runSql(const std::string& sql) const { return formatQueryRows(*dump, sql); }

    const std::shared_ptr<const HeapDump> dump = analyseDumpBytes(writeOrderLeak(3).writeDump());
};

TEST_F(QueryTest, ReadsEachTable)
{
    EXPECT_EQ(runSql("SELECT count(*), sum(shallow_bytes), max(retained_bytes) FROM objects WHERE class_name "
                     "= 'shop.Order'"),
              "3 48 100032;");
    EXPECT_EQ(runSql("SELECT instance_count, retained_bytes FROM classes WHERE name = 'shop.Order'"),
              "3 300096;");
    EXPECT_EQ(runSql("SELECT field FROM refs JOIN objects ON id = target_id WHERE class_name = 'shop.Order' "
                     "ORDER BY 1"),
              "[0];[1];[2];");
    EXPECT_EQ(runSql("SELECT name, kind, method FROM threads JOIN roots ON object_id = id JOIN frames ON "
                     "frames.thread_id = id"),
              "main thread shop.Server.main;");
}

TEST_F(QueryTest, FunctionsFollowFieldsAndReturnNullOtherwise)
{
    EXPECT_EQ(
        runSql("SELECT field(id, 'orders.size'), size(field(id, 'orders')), describe(field(id, 'orders')), "
               "instance_of(field(id, 'orders'), 'java.lang.Object'), field(id, 'orders.x.y'), string(id), "
               "size(1) "
               "FROM classes WHERE name = 'shop.OrderCache'"),
        "3 3 size = 3 1 NULL NULL NULL;");
    EXPECT_EQ(runSql("SELECT string(field(id, 'password')) FROM classes WHERE name = 'shop.Settings'"),
              "secret-password;");
}

TEST_F(QueryTest, LookupsAgreeWithScans)
{
    // A unary plus keeps SQLite from using a lookup.
    for (const std::string join :
         {"objects AS b ON %b.id = a.dominator_id", "objects AS b ON %b.dominator_id = a.id",
          "objects AS b ON %b.class_id = a.id", "objects AS b ON %b.class_name = a.class_name",
          "objects AS b ON %b.class_name = upper(a.class_name) COLLATE NOCASE", "refs ON %source_id = a.id",
          "refs ON %target_id = a.id", "refs ON %target_id = a.id OR source_id = a.id"}) {
        const auto countRows = [&](const char* prefix) {
            return runSql("SELECT count(*) FROM objects AS a CROSS JOIN "
                          + std::string(join).replace(join.find('%'), 1, prefix));
        };
        EXPECT_EQ(countRows(""), countRows("+")) << join;
        EXPECT_NE(countRows(""), "0;") << join;
    }
}

TEST(Query, JoinThroughLargeArrayIsNotQuadratic)
{
    HprofWriter writer;
    writer.addClass("Item");
    std::vector<HprofWriter::Id> items(20'000); // A quadratic join would take minutes.
    std::ranges::generate(items, [&] { return writer.addInstance("Item"); });
    writer.addStaticField("Items", "all", writer.addArrayList(items));
    EXPECT_EQ(
        formatQueryRows(*analyseDumpBytes(writer.writeDump()),
                        "SELECT count(DISTINCT field), source.class_name FROM objects AS item "
                        "JOIN refs ON target_id = item.id JOIN objects AS source ON source.id = source_id "
                        "WHERE item.class_name = 'Item'"),
        "20000 java.lang.Object[];");
}

TEST_F(QueryTest, EveryExampleRuns)
{
    for (const QueryExample& example : getQueryExamples())
        EXPECT_NO_THROW(runSql(std::string(example.sql))) << example.title;
}

TEST(Query, RefusesStatementThatIsNotSelect)
{
    for (const char* sql :
         {"DELETE FROM objects", "UPDATE classes SET name = 'x'", "DROP TABLE refs", "CREATE TABLE t(x)",
          "ATTACH ':memory:' AS other", "VACUUM", "PRAGMA temp_store = 2", "BEGIN",
          "WITH t AS (SELECT 1) INSERT INTO threads(id) SELECT * FROM t"})
        EXPECT_THAT(getStatementError(sql), testing::HasSubstr("read-only")) << sql;
    EXPECT_THAT(getStatementError("SELECT 1; DELETE FROM classes"),
                testing::HasSubstr("column 11 (offset 10): expected only one statement"));
    EXPECT_EQ(getStatementError("SELECT 1; -- comment"), "");
}

TEST(Query, ErrorHasPosition)
{
    EXPECT_EQ(getStatementError("SELECT id,\n  nmae FROM classes"),
              "Invalid query at line 2, column 3 (offset 13): no such column: nmae.");
    EXPECT_THAT(getStatementError("SELECT 'é' FROM WHERE"), testing::HasSubstr("line 1, column 17"));
    EXPECT_THAT(getStatementError("SELECT object_id FROM object"), testing::HasSubstr("column 23"));
    EXPECT_THAT(getStatementError("SELECT \"nmae\" FROM classes"), testing::HasSubstr("no such column"));
    EXPECT_THAT(getStatementError(" "), testing::HasSubstr("expected a SELECT"));
}

TEST_F(QueryTest, EndlessQueryIsCancelled)
{
    std::stop_source stopSource;
    Query query(*dump,
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
                stopSource.get_token());
    const std::jthread canceller([&] {
        std::this_thread::sleep_for(20ms);
        stopSource.request_stop();
    });
    EXPECT_THROW(query.readRow(), Cancelled);
}

} // namespace
} // namespace gclens::heapdump
