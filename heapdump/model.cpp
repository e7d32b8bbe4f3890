#include "heapdump/model.h"

#include "core/java_names.h"

#include <algorithm>
#include <array>
#include <utility>

namespace gclens::heapdump {

std::string_view getTypeName(ValueType type)
{
    constexpr std::array names{"boolean", "char", "float", "double", "byte", "short", "int", "long"};
    return type == ValueType::Object
        ? "java.lang.Object"
        : names.at(std::size_t{std::to_underlying(type)} - std::to_underlying(ValueType::Boolean));
}

std::string_view getRootKindName(RootKind kind)
{
    constexpr std::array names{"unknown",      "JNI global",   "JNI local", "local variable", "native stack",
                               "system class", "thread block", "monitor",   "thread",         "assumed"};
    return names.at(std::to_underlying(kind));
}

bool isPlatformClassName(std::string_view name)
{

    constexpr std::array primitiveArrays{"boolean[", "char[",  "float[", "double[",
                                         "byte[",    "short[", "int[",   "long["};
    const auto isPrefix = [name](std::string_view prefix) { return name.starts_with(prefix); };
    return isJdkName(name) || std::ranges::any_of(primitiveArrays, isPrefix);
}

std::string_view getSimpleClassName(std::string_view name)
{
    return name.substr(name.rfind('.') + 1);
}

} // namespace gclens::heapdump
