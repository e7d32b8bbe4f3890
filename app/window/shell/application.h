#pragma once

#include "app/exit_status.h"
#include "charts/chart_options.h"
#include "logparse/analysis/diagnosis.h"
#include "logparse/load.h"

namespace gclens {

struct WindowOptions {
    std::vector<Input> inputs;
    LoadOptions loadOptions;
    Goals goals;
    bool follow = false;
    int attachPid = 0; ///< 0 attaches to no JVM.
    std::optional<Appearance> appearance;
};

/// Shows the main window and runs the event loop until the window is closed.
ExitStatus runWindow(const WindowOptions& options, std::string programPath);

} // namespace gclens
