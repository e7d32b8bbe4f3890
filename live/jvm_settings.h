#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gclens::live {

class JvmProcess;
struct AttachOptions;

/// What `jinfo` shows, without the values that can hold passwords.
struct JvmSettings {
    static constexpr std::size_t maxTextBytes = 1 << 20;
    static constexpr std::string_view hiddenValue = "(hidden)";

    struct Flag {
        std::string name;
        std::string type;
        std::string value;
        std::string category; ///< "product", "manageable", "C2 diagnostic".
        /// "default", "command line", "ergonomic" and others. JDK 8 tells only "default" from "changed".
        std::string origin;

        bool isChanged() const { return origin != "default"; }
    };
    struct Property {
        std::string name;
        std::string value;
    };

    std::vector<Flag> flags; ///< By name, like `properties`.
    std::vector<std::string> arguments;
    std::vector<Property> properties;
};

/// Parses the result of formatJvmSettings(), or the output of `jcmd PID VM.flags -all`. Skips other lines.
JvmSettings parseJvmSettings(std::string_view text);
std::string formatJvmSettings(const JvmSettings& settings);
/// Returns true if `header` is the start of a text for parseJvmSettings().
bool isJvmSettingsHeader(std::string_view header);

/// Needs no safepoint. Has the exceptions of executeCommand().
JvmSettings readJvmSettings(const JvmProcess& jvm, const AttachOptions& options);

} // namespace gclens::live
