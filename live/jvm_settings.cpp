#include "live/jvm_settings.h"

#include "live/attach_client.h"
#include "live/jvm_arguments.h"
#include "live/text_fields.h"

#include <fmt/format.h>

namespace gclens::live {
namespace {

constexpr std::string_view flagsHeading = "[Global flags]";
constexpr std::string_view argumentsPrefix = "jvm_args:";
constexpr std::string_view propertiesHeading = "[System properties]";

/// The JVM defines these properties and text flags itself, or restricts their values.
bool hasPublicValue(std::string_view name)
{
    constexpr std::string_view names[] = {"NativeMemoryTracking",
                                          "ShenandoahGCHeuristics",
                                          "ShenandoahGCMode",
                                          "file.encoding",
                                          "java.class.version",
                                          "java.home",
                                          "java.runtime.name",
                                          "java.runtime.version",
                                          "java.specification.version",
                                          "java.vendor",
                                          "java.version",
                                          "java.version.date",
                                          "java.vm.info",
                                          "java.vm.name",
                                          "java.vm.vendor",
                                          "java.vm.version",
                                          "java.vm.compressedOopsMode",
                                          "native.encoding",
                                          "os.arch",
                                          "os.name",
                                          "os.version",
                                          "sun.arch.data.model",
                                          "sun.jnu.encoding",
                                          "sun.management.compiler",
                                          "user.country",
                                          "user.language",
                                          "user.timezone"};
    return std::ranges::contains(names, name);
}

/// Removes a trailing "{text}" from `line`, and returns the text.
std::optional<std::string_view> takeTrailingBraces(std::string_view& line)
{
    const std::size_t offset = line.rfind('{');
    if (!line.ends_with('}') || offset == std::string_view::npos)
        return std::nullopt;
    const std::string_view text = line.substr(offset + 1, line.size() - offset - 2);
    line = trimWhitespace(line.substr(0, offset));
    return text;
}

// JDK 8:   uintx MaxHeapSize    := 134217728    {product}
// JDK 11: size_t MaxHeapSize     = 134217728    {product} {command line}
// A list has a further line for each item, and the braces are on the last:
//                OnError        += kill -9 %p   {product} {command line}
void parseFlagLine(std::string_view line, std::vector<JvmSettings::Flag>& flags)
{
    constexpr std::string_view types[]
        = {"bool", "int", "uint", "intx", "uintx", "uint64_t", "size_t", "double", "ccstr", "ccstrlist"};
    const std::string_view firstWord = takeWord(line);
    const std::string_view secondWord = takeWord(line);
    if (std::ranges::contains(types, firstWord)) {
        const std::string_view assignment = takeWord(line);
        if (assignment != "=" && assignment != ":=")
            return;
        flags.push_back({std::string(secondWord),
                         std::string(firstWord),
                         {},
                         {},
                         assignment == "=" ? "default" : "changed"});
    } else if (secondWord != "+=" || flags.empty() || flags.back().name != firstWord) {
        return;
    }
    JvmSettings::Flag& flag = flags.back();
    line = trimWhitespace(line);
    if (const auto lastText = takeTrailingBraces(line)) {
        // A value can end with a brace too.
        const bool isOrigin = !lastText->contains("product") && !lastText->contains("manageable")
            && !lastText->contains("diagnostic") && !lastText->contains("experimental");
        const auto category = isOrigin ? takeTrailingBraces(line) : std::nullopt;
        flag.category = category.value_or(isOrigin ? "" : *lastText);
        if (category)
            flag.origin = *lastText;
    }
    const bool isHidden = flag.type.starts_with("ccstr") && !line.empty() && !hasPublicValue(flag.name)
        && (flag.isChanged() || flag.category.empty());
    flag.value = isHidden ? JvmSettings::hiddenValue : line;
}

// java.vendor.url=https\://adoptium.net/
JvmSettings::Property parsePropertyLine(std::string_view line)
{
    std::size_t length = 0;
    while (length < line.size() && line[length] != '=')
        length += line[length] == '\\' ? 2 : 1;
    const std::string_view name = line.substr(0, length);
    std::string value(hasPublicValue(name) ? line.substr(std::min(length + 1, line.size()))
                                           : JvmSettings::hiddenValue);
    std::erase(value, '\\');
    return {std::string(name), std::move(value)};
}

} // namespace

JvmSettings parseJvmSettings(std::string_view text)
{
    JvmSettings settings;
    bool isInProperties = false;
    for (text = text.substr(0, JvmSettings::maxTextBytes); !text.empty();) {
        const std::string_view line = trimWhitespace(takeUntil(text, '\n'));
        if (line == propertiesHeading)
            isInProperties = true;
        else if (isInProperties && line.contains('=') && !line.starts_with('#'))
            settings.properties.push_back(parsePropertyLine(line));
        else if (line.starts_with(argumentsPrefix))
            settings.arguments = redactJvmArguments(line.substr(argumentsPrefix.size()));
        else
            parseFlagLine(line, settings.flags);
    }
    std::ranges::stable_sort(settings.flags, {}, &JvmSettings::Flag::name);
    std::ranges::sort(settings.properties, {}, &JvmSettings::Property::name);
    return settings;
}

std::string formatJvmSettings(const JvmSettings& settings)
{
    std::string text = fmt::format("{}\n", flagsHeading);
    for (const JvmSettings::Flag& flag : settings.flags)
        text += fmt::format("{:>9} {:<40} = {:<24} {{{}}} {{{}}}\n", flag.type, flag.name, flag.value,
                            flag.category, flag.origin);
    text += fmt::format("\n{} {}\n\n{}\n", argumentsPrefix, fmt::join(settings.arguments, " "),
                        propertiesHeading);
    for (const JvmSettings::Property& property : settings.properties)
        text += fmt::format("{}={}\n", property.name, property.value);
    return text;
}

bool isJvmSettingsHeader(std::string_view header)
{
    // jcmd prints "PID:" first.
    header.remove_prefix(std::min(header.find_first_not_of("0123456789: \t\r\n"), header.size()));
    return header.starts_with(flagsHeading);
}

JvmSettings readJvmSettings(const JvmProcess& jvm, const AttachOptions& options)
{
    const std::string flags = executeCommand(jvm, "VM.flags -all", options);
    if (!flags.starts_with(flagsHeading))
        throwCommandError(jvm, "VM.flags", "the answer has an unknown format.");
    const std::string commandLine = executeCommand(jvm, "VM.command_line", options);
    // The line after the JVM's options has the arguments of the application.
    return parseJvmSettings(
        fmt::format("{}\n{}\n{}\n{}", flags, commandLine.substr(0, commandLine.find("\njava_command:")),
                    propertiesHeading, executeCommand(jvm, "VM.system_properties", options)));
}

} // namespace gclens::live
