#include "app/cli/command_line.h"

#include "app/cli/commands.h"
#include "app/cli/loaded_log.h"
#include "app/cli/options.h"
#include "app/cli/spelling.h"
#include "app/report/output.h"
#include "core/formatting.h"

#include <fmt/core.h>

#include <csignal>
#include <filesystem>

namespace gclens {
namespace {

struct SubcommandDefinition {
    const char* name;
    const char* description;
    Command (*define)(CLI::App&);
};

constexpr SubcommandDefinition subcommandDefinitions[] = {
    {"summary", "Print the diagnosis and the metrics", defineSummaryCommand},
    {"events", "List every event, in time order", defineEventsCommand},
    {"chart", "Draw a chart to a PNG, SVG or PDF file", defineChartCommand},
    {"report", "Write an incident report as HTML or PDF", defineReportCommand},
    {"size", "Recommend a heap size, and predict GC costs for others", defineSizeCommand},
    {"compare", "Compare the metrics of two logs, JVMs or ranges", defineCompareCommand},
    {"fleet", "List the JVMs, worst first, and explain the outliers", defineFleetCommand},
    {"check", "Check the log against thresholds", defineCheckCommand},
    {"heap", "Find what retains the memory in a heap dump", defineHeapCommand},
    {"threads", "Find deadlocks, contention and hot threads in thread dumps", defineThreadsCommand},
    {"profile", "Show which code allocates, runs or waits, from a JFR recording", defineProfileCommand},
    {"ps", "List the running JVMs", definePsCommand},
    {"watch", "Sample the counters of a running JVM, and diagnose it", defineWatchCommand},
    {"capture", "Take thread dumps, a heap dump or more from a running JVM", defineCaptureCommand},
};

struct Subcommand {
    CLI::App* parser;
    Command command;
};

/// Keyed by name.
using SubcommandMap = std::map<std::string, Subcommand>;

/// Returns true if `argument` is an option, of any subcommand, whose value is the next argument.
bool expectsValue(const SubcommandMap& subcommands, const std::string& argument)
{
    return argument.starts_with('-') && std::ranges::any_of(subcommands, [&](const auto& entry) {
               const CLI::Option* option = entry.second.parser->get_option_no_throw(argument);
               return option && option->get_items_expected_min() > 0;
           });
}

/// Returns the indices of the arguments before "--" that are neither an option nor an option's value.
std::vector<std::size_t> findPositionalIndices(const SubcommandMap& subcommands,
                                               const std::vector<std::string>& arguments)
{
    std::vector<std::size_t> indices;
    for (std::size_t index = 0; index < arguments.size() && arguments[index] != "--"; ++index) {
        if (expectsValue(subcommands, arguments[index]))
            ++index;
        else if (!arguments[index].starts_with('-'))
            indices.push_back(index);
    }
    return indices;
}

/// Removes the first positional argument that names a subcommand. Returns that subcommand, or null.
const Subcommand* extractSubcommand(const SubcommandMap& subcommands, std::vector<std::string>& arguments)
{
    for (const std::size_t index : findPositionalIndices(subcommands, arguments)) {
        if (const auto match = subcommands.find(arguments[index]); match != subcommands.end()) {
            arguments.erase(arguments.begin() + static_cast<std::ptrdiff_t>(index));
            return &match->second;
        }
    }
    return nullptr;
}

/// Returns an error message if the first positional argument is not a file, and resembles a subcommand.
std::optional<std::string> describeMisspelledSubcommand(const SubcommandMap& subcommands,
                                                        const std::vector<std::string>& arguments)
{
    const std::vector<std::size_t> indices = findPositionalIndices(subcommands, arguments);
    std::error_code ignoredError;
    if (indices.empty() || std::filesystem::exists(arguments[indices.front()], ignoredError))
        return std::nullopt;
    const std::string& argument = arguments[indices.front()];
    for (const SubcommandDefinition& definition : subcommandDefinitions) {
        if (isMisspellingOf(argument, definition.name))
            return fmt::format("\"{}\" is neither a subcommand nor a file; did you mean {}?", argument,
                               definition.name);
    }
    return std::nullopt;
}

void markFileArgumentsAsLiteral(const SubcommandMap& subcommands, std::vector<std::string>& arguments)
{
    for (const std::size_t index : findPositionalIndices(subcommands, arguments))
        arguments[index] += literalArgumentSuffix;
    for (std::string& argument :
         std::ranges::subrange(std::ranges::find(arguments, "--"), arguments.end()) | std::views::drop(1))
        argument += literalArgumentSuffix;
}

ExitStatus runWithDefaultSigpipeAction(const Command& command)
{
#ifdef SIGPIPE
    // Terminate silently on a closed pipe, even if the parent process ignores SIGPIPE.
    std::signal(SIGPIPE, SIG_DFL);
#endif
    return command();
}

} // namespace

std::expected<Command, ExitStatus> parseCommandLine(int argc, const char* const* argv)
{
    CLI::App app(
        "Analyses JVM garbage collection logs and heap dumps.\nWithout a subcommand, opens the window.",
        "gclens");
    // Sanitize the message: it echoes arguments, which may be untrusted file names from a glob expansion.
    app.failure_message([](const CLI::App* failedApp, const CLI::Error& error) {
        return sanitizeText(CLI::FailureMessage::simple(failedApp, error));
    });
    app.get_formatter()->column_width(34);
    app.footer("Exit status: 0 success, 1 check failed, 2 usage error, 3 unreadable input or no GC data,\n4 "
               "output error.");
    app.require_subcommand(0, 1);
    SubcommandMap subcommands;
    for (const SubcommandDefinition& definition : subcommandDefinitions) {
        CLI::App* parser = app.add_subcommand(definition.name, definition.description);
        subcommands[definition.name]
            = {parser, std::bind_front(runWithDefaultSigpipeAction, definition.define(*parser))};
    }
    const Command windowCommand = defineWindowCommand(app, argc > 0 ? argv[0] : "gclens");

    // One parser receives all arguments, so that an option means the same before and after the subcommand.
    // CLI11 would assign those before it to the window.
    std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
    const Subcommand* subcommand = extractSubcommand(subcommands, arguments);
    if (const auto message
        = subcommand ? std::nullopt : describeMisspelledSubcommand(subcommands, arguments)) {
        printError(*message);
        return std::unexpected(ExitStatus::UsageError);
    }
    markFileArgumentsAsLiteral(subcommands, arguments);
    CLI::App& parser
        = subcommand ? *subcommand->parser->name("gclens " + subcommand->parser->get_name()) : app;
    parser.set_version_flag("--version", "gclens " GCLENS_VERSION);
    std::ranges::reverse(arguments); // CLI11 consumes the vector from its end.
    try {
        parser.parse(std::move(arguments));
    } catch (const CLI::ParseError& error) {
        return std::unexpected(parser.exit(error) == 0 ? ExitStatus::Success : ExitStatus::UsageError);
    }
    return subcommand ? subcommand->command : windowCommand;
}

ExitStatus runCommand(const Command& command)
{
    try {
        return command();
    } catch (const SelectionError& error) {
        printError(error.what());
        return ExitStatus::UsageError;
    } catch (const InputError& error) {
        printError(error.what());
        return ExitStatus::InputFailure;
    } catch (const OutputError& error) {
        printError(error.what());
        return ExitStatus::OutputFailure;
    } catch (const std::bad_alloc&) {
        printError("Out of memory while analysing the input.");
        return ExitStatus::InputFailure;
    }
}

} // namespace gclens
