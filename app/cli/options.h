#pragma once

#include "app/cli/loaded_log.h"
#include "charts/chart_options.h"
#include "logparse/analysis/diagnosis.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <ranges>

// Options that several commands share. Each target must outlive the parsing of `app`.
namespace gclens {

/// Appended to each FILE argument before parsing. Otherwise CLI11 would split "[a,b]" into a list, and take
/// "++" or "events" for syntax. No argument can contain this character.
constexpr char literalArgumentSuffix = '\0';

inline std::string removeLiteralSuffix(const std::string& argument)
{
    return argument.ends_with(literalArgumentSuffix) ? argument.substr(0, argument.size() - 1) : argument;
}

/// Returns `parseValue(text)`. A result without a value is a usage error for the option `name`.
template <typename Value>
Value parseOptionValue(const std::string& name, const std::string& text,
                       Value (*parseValue)(std::string_view), const std::string& example)
{
    if (const Value value = parseValue(text); value.hasValue())
        return value;
    const bool lacksUnit
        = parseValue(text + 'm').hasValue() && text.find_last_of("0123456789") == text.size() - 1;
    throw CLI::ValidationError(name,
                               "expected a value like " + example + ", not \"" + text + '"'
                                   + (lacksUnit ? ", which has no unit" : ""));
}

/// Adds an option that stores the result of parseOptionValue() in `target`.
template <typename Value>
void addValueOption(CLI::App& app, const std::string& name, Value& target,
                    Value (*parseValue)(std::string_view), const std::string& example,
                    const std::string& help)
{
    const auto storeValue = [=, &target](const std::string& text) {
        target = parseOptionValue(name, text, parseValue, example);
    };
    app.add_option_function<std::string>(name, storeValue, help)->type_name(example);
}

template <typename Value, typename Target>
CLI::Option* addChoiceOption(CLI::App& app, const std::string& name, Target& target,
                             const std::vector<std::pair<std::string, Value>>& choices,
                             const std::string& help)
{
    const auto storeChoice = [choices, &target](const std::string& text) {
        target = std::ranges::find(choices, text, &std::pair<std::string, Value>::first)->second;
    };
    const auto names = choices | std::views::keys | std::ranges::to<std::vector>();
    return app.add_option_function<std::string>(name, storeChoice, help)
        ->check(CLI::IsMember(names).description(""))
        ->type_name(fmt::format("{{{}}}", fmt::join(names, ",")));
}

/// Adds an option whose value is a percentage, and passes it to `storeRatio` as a ratio from 0 to 1.
void addPercentOption(CLI::App& app, const std::string& name, const std::function<void(double)>& storeRatio,
                      const std::string& help);

/// CLI11's own integer parser accepts octal and hexadecimal numbers.
void addCountOption(CLI::App& app, const std::string& name, int minCount,
                    const std::function<void(Count)>& storeCount, const std::string& help);

CLI::Option* addFileOption(CLI::App& app, std::vector<Input>& inputs, const std::string& help);
/// Adds FILE and the options that affect loading. Returns the FILE option.
CLI::Option* addInputOptions(CLI::App& app, std::vector<Input>& inputs, LoadOptions& loadOptions);
/// Adds the input options, with FILE required, and the selection options.
CLI::Option* addLogOptions(CLI::App& app, LogOptions& options);
/// Adds --jvm, --from, --to and --run or, if `sideName` is "before", --before-jvm and so on.
void addSelectionOptions(CLI::App& app, const std::string& sideName, LogOptions& options);
void addGoalOptions(CLI::App& app, Goals& goals);
void addContentsOption(CLI::App& app, DumpContents& contents);

/// `Target` is Appearance or std::optional<Appearance>.
template <typename Target>
void addThemeOption(CLI::App& app, Target& appearance,
                    const std::string& help = "Colour theme (default light)")
{
    addChoiceOption<Appearance>(app, "--theme", appearance,
                                {{"light", Appearance::Light}, {"dark", Appearance::Dark}}, help);
}

} // namespace gclens
