#include "heapdump/query/query.h"

namespace gclens::heapdump {

std::span<const QueryExample> getQueryExamples()
{
    static constexpr QueryExample examples[] = {
        {"Largest hash maps",
         "SELECT id, class_name, size(id) AS entry_count, retained_bytes\n"
         "FROM objects\n"
         "WHERE class_name IN ('java.util.HashMap', 'java.util.concurrent.ConcurrentHashMap')\n"
         "ORDER BY retained_bytes DESC LIMIT 100"},
        {"Largest objects by shallow size",
         "SELECT id, class_name, shallow_bytes, describe(id) AS value\n"
         "FROM (SELECT * FROM objects ORDER BY shallow_bytes DESC LIMIT 100)"},
        {"Strings that contain a text",
         "SELECT id, string(id) AS text\n"
         "FROM objects\n"
         "WHERE class_name = 'java.lang.String' AND string(id) LIKE '%java.home%'"},
        {"Fields that refer to instances of a class",
         "SELECT source.class_name, iif(field LIKE '[%', '[]', field) AS field_name, count(*) AS "
         "reference_count\n"
         "FROM objects AS target\n"
         "JOIN refs ON target_id = target.id\n"
         "JOIN objects AS source ON source.id = source_id\n"
         "WHERE target.class_name = 'java.util.ArrayList'\n"
         "GROUP BY 1, 2 ORDER BY 3 DESC"},
        {"Dominators of the instances of a class",
         "SELECT owner.class_name, count(*) AS object_count, sum(owned.shallow_bytes) AS bytes\n"
         "FROM objects AS owned\n"
         "JOIN objects AS owner ON owner.id = owned.dominator_id\n"
         "WHERE owned.class_name = 'byte[]'\n"
         "GROUP BY 1 ORDER BY 3 DESC"},
        {"Threads and their thread locals",
         "SELECT id, name, field(id, 'threadLocals.size') AS thread_local_count, retained_bytes\n"
         "FROM threads\n"
         "ORDER BY retained_bytes DESC"},
        {"Classes that several loaders define",
         "SELECT name, count(*) AS loader_count, sum(instance_count) AS instance_count\n"
         "FROM classes\n"
         "GROUP BY name HAVING count(*) > 1 ORDER BY 2 DESC"},
    };
    return examples;
}

} // namespace gclens::heapdump
