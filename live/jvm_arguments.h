#pragma once

#include <span>
#include <string>
#include <vector>

// Arguments can hold passwords. These functions extract the parts that cannot.
namespace gclens::live {

/// Returns the JVM options in `arguments`, which spaces separate. Only a numeric value is kept.
std::vector<std::string> redactJvmArguments(std::string_view arguments);

/// Returns the main class, module or JAR file in the command line of the `java` launcher, or an empty string
/// if it is not certain which argument that is.
std::string findMainClass(std::span<const std::string> commandLine);

} // namespace gclens::live
