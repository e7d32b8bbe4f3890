#include "heapdump/query/connection.h"

#include "heapdump/query/query.h"

namespace gclens::heapdump {

void QueryConnection::checkResult(int resultCode) const
{
    if (resultCode == SQLITE_OK || resultCode == SQLITE_ROW || resultCode == SQLITE_DONE)
        return;
    if (callbackError)
        std::rethrow_exception(callbackError);
    if (resultCode == SQLITE_NOMEM)
        throw std::bad_alloc();
    if (resultCode == SQLITE_INTERRUPT)
        throw Cancelled();
    throw QueryError("The query failed: " + std::string(sqlite3_errmsg(database.get())) + '.', std::nullopt);
}

void QueryConnection::executeSql(const std::string& sql) const
{
    checkResult(sqlite3_exec(database.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

ObjectIndex QueryConnection::findObject(sqlite3_value* value) const
{
    const int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT
        ? dump->graph.findObject(static_cast<ObjectId>(sqlite3_value_int64(value)))
        : noObject;
}

void QueryConnection::setIdResult(sqlite3_context* result, ObjectIndex object) const
{
    if (object != noObject)
        sqlite3_result_int64(result, static_cast<sqlite3_int64>(dump->graph.getId(object)));
}

void setTextResult(sqlite3_context* result, std::string_view text)
{
    sqlite3_result_text64(result, text.empty() ? "" : text.data(), text.size(), SQLITE_TRANSIENT,
                          SQLITE_UTF8);
}

} // namespace gclens::heapdump
