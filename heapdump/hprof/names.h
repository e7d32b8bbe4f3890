#pragma once

#include <string>
#include <string_view>

namespace gclens::heapdump {

/// Replaces each unpaired surrogate with U+FFFD.
std::string convertUtf16ToUtf8(std::u16string_view text);
/// Converts the JVM's modified UTF-8, which encodes each surrogate separately. The result is always valid.
std::string convertModifiedUtf8(std::string_view text);

/// Converts "[[Ljava/lang/String;" to "java.lang.String[][]", and "[B" to "byte[]".
std::string convertClassName(std::string_view internalName);

} // namespace gclens::heapdump
