#pragma once

#include <functional>
#include <string>

namespace gclens {

/// Runs `task`. If standard error is a terminal, shows the result of `formatProgress` there in the meantime.
void runWithTerminalProgress(const std::function<void()>& task,
                             const std::function<std::string()>& formatProgress);

} // namespace gclens
