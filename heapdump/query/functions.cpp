#include "heapdump/query/connection.h"

namespace gclens::heapdump {
namespace {

/// A call whose first argument is the id of an object.
struct FunctionCall {
    const ObjectGraph& graph;
    ObjectInspector& inspector;
    ObjectIndex object;
    std::string_view text; ///< The second argument.
    sqlite3_context* result;
};

void setValueResult(sqlite3_context* result, Value value)
{
    if (value.type == ValueType::Float || value.type == ValueType::Double)
        sqlite3_result_double(result, value.toDouble());
    else if (value.type != ValueType::Object)
        sqlite3_result_int64(result, value.toInteger());
    else if (value.bits != 0)
        sqlite3_result_int64(result, static_cast<sqlite3_int64>(value.bits));
}

void evaluateField(const FunctionCall& call)
{
    ObjectReader& reader = call.inspector.getReader();
    ObjectIndex object = call.object;
    std::string_view path = call.text;
    for (std::size_t dot = 0; (dot = path.find('.')) != std::string_view::npos; path.remove_prefix(dot + 1))
        object = reader.readObjectField(object, path.substr(0, dot));
    if (const std::optional<Value> value = reader.readField(object, path))
        setValueResult(call.result, *value);
}

void evaluateString(const FunctionCall& call)
{
    if (const std::optional<std::string> text = call.inspector.readText(call.object, ObjectReader::noLimit))
        setTextResult(call.result, *text);
}

void evaluateSize(const FunctionCall& call)
{
    setQuantityResult(call.result, call.inspector.readElementCount(call.object));
}

void evaluateDescribe(const FunctionCall& call)
{
    if (const std::string summary = call.inspector.summarizeObject(call.object); !summary.empty())
        setTextResult(call.result, summary);
}

void evaluateInstanceOf(const FunctionCall& call)
{
    const ClassIndex classIndex = call.graph.getClassIndex(call.object);
    sqlite3_result_int(call.result, call.graph.getHistogram().isSubclassOf(classIndex, call.text) ? 1 : 0);
}

template <void (*evaluate)(const FunctionCall&)>
void invokeFunction(sqlite3_context* result, int argumentCount, sqlite3_value** arguments)
{
    auto& connection = *static_cast<QueryConnection*>(sqlite3_user_data(result));
    const int resultCode = connection.runCallback([&] {
        const auto* text
            = argumentCount > 1 ? reinterpret_cast<const char*>(sqlite3_value_text(arguments[1])) : "";
        if (const ObjectIndex object = connection.findObject(arguments[0]); object != noObject && text)
            evaluate({connection.dump->graph, *connection.inspector, object, text, result});
    });
    if (resultCode != SQLITE_OK)
        sqlite3_result_error_code(result, resultCode);
}

} // namespace

void addFunctions(QueryConnection& connection)
{
    const auto addFunction = [&](const char* name, int argumentCount, auto* function) {
        connection.checkResult(sqlite3_create_function(connection.database.get(), name, argumentCount,
                                                       SQLITE_UTF8 | SQLITE_DETERMINISTIC, &connection,
                                                       function, nullptr, nullptr));
    };
    addFunction("field", 2, invokeFunction<evaluateField>);
    addFunction("string", 1, invokeFunction<evaluateString>);
    addFunction("size", 1, invokeFunction<evaluateSize>);
    addFunction("describe", 1, invokeFunction<evaluateDescribe>);
    addFunction("instance_of", 2, invokeFunction<evaluateInstanceOf>);
}

} // namespace gclens::heapdump
