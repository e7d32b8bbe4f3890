#include "app/cli/commands.h"
#include "app/cli/live_options.h"
#include "app/cli/options.h"
#include "app/window/shell/application.h"
#include "live/jvm_process.h"

namespace gclens {

Command defineWindowCommand(CLI::App& app, const std::string& programPath)
{
    const auto options = std::make_shared<WindowOptions>();
    const std::size_t builtInOptionCount = app.get_options().size();
    CLI::Option* fileOption = addInputOptions(app, options->inputs, options->loadOptions);
    app.add_flag("-f,--follow", options->follow, "Update the window as FILE grows; always on for a pipe");
    // These options do not apply to files that are opened later in the window.
    for (CLI::Option* option : app.get_options() | std::views::drop(builtInOptionCount)) {
        if (option != fileOption)
            option->needs(fileOption);
    }
    addPidOption(app, "--attach", options->attachPid, "Watch the running JVM with this process id");
    addGoalOptions(app, options->goals);
    addThemeOption(app, options->appearance, "Colour theme of the window (default: last used)");
    return [options, programPath] {
        if (options->attachPid
            != 0) // A JVM that cannot be reached gives an exit status, not an empty window.
            live::openJvm(options->attachPid);
        return runWindow(*options, programPath);
    };
}

} // namespace gclens
