#pragma once

#include <algorithm>
#include <string_view>

namespace gclens {

/// Whether a qualified class or method belongs to the JDK rather than to the application or its libraries.
constexpr bool isJdkName(std::string_view name)
{
    constexpr std::string_view packages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
    return std::ranges::any_of(packages,
                               [name](std::string_view package) { return name.starts_with(package); });
}

/// Returns "HashMap.put" for "java.util.HashMap.put".
constexpr std::string_view removePackage(std::string_view method)
{
    return method.substr(method.substr(0, method.rfind('.')).rfind('.') + 1);
}

} // namespace gclens
