#include "live/jvm_arguments.h"

#include "live/text_fields.h"
#include "logparse/analysis/advice/jvm_option.h"

#include <cmath>

namespace gclens::live {
namespace {

/// Returns an empty string if `word` may be the remainder of a value that contains spaces.
std::string_view redactJvmArgument(std::string_view word)
{
    const auto cutAt = [&](const char* delimiters) { return word.substr(0, word.find_first_of(delimiters)); };
    if (word.starts_with("-XX:"))
        return std::isnan(parseOptionNumber(word.substr(word.find('=') + 1))) ? cutAt("=") : word;
    for (const std::string_view prefix : {"-Xmx", "-Xms", "-Xmn", "-Xss"}) {
        if (word.starts_with(prefix))
            return std::isnan(parseOptionNumber(word.substr(prefix.size()))) ? prefix : word;
    }
    for (const std::string_view prefix : {"-D", "-javaagent:", "-agentlib:", "-agentpath:"}) {
        if (word.starts_with(prefix))
            return cutAt("=");
    }
    constexpr std::string_view otherOptions[] = {
        "-Xrs",     "-Xint", "-Xcomp", "-Xbatch",     "-Xlog",         "-Xloggc",       "-Xshare",
        "-verbose", "-ea",   "-da",    "--add-opens", "--add-exports", "--add-modules", "--enable-preview"};
    return std::ranges::contains(otherOptions, cutAt(":=")) ? cutAt(":=") : std::string_view();
}

} // namespace

std::vector<std::string> redactJvmArguments(std::string_view arguments)
{
    std::vector<std::string> options;
    for (std::string_view word = takeWord(arguments); !word.empty(); word = takeWord(arguments)) {
        if (const std::string_view option = redactJvmArgument(word); !option.empty())
            options.emplace_back(option);
    }
    return options;
}

std::string findMainClass(std::span<const std::string> commandLine)
{
    if (commandLine.empty() || !('/' + commandLine.front()).ends_with("/java"))
        return {};
    constexpr std::string_view optionsWithValue[] = {"-cp",
                                                     "-classpath",
                                                     "--class-path",
                                                     "-p",
                                                     "--module-path",
                                                     "--upgrade-module-path",
                                                     "--add-opens",
                                                     "--add-exports",
                                                     "--add-modules",
                                                     "--add-reads",
                                                     "--patch-module",
                                                     "--limit-modules",
                                                     "--source",
                                                     "--enable-native-access"};
    for (std::size_t index = 1; index < commandLine.size(); ++index) {
        const std::string& argument = commandLine[index];
        if (argument.starts_with('@')) // The main class may be in this argument file.
            return {};
        if (argument.starts_with("--module="))
            return argument.substr(argument.find('=') + 1);
        if (!argument.starts_with('-'))
            return argument;
        if (std::ranges::contains(optionsWithValue, argument))
            ++index;
    }
    return {};
}

} // namespace gclens::live
