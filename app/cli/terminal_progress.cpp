#include "app/cli/terminal_progress.h"

#include "core/io/standard_streams.h"

#include <fmt/core.h>

#include <future>

namespace gclens {

void runWithTerminalProgress(const std::function<void()>& task,
                             const std::function<std::string()>& formatProgress)
{
    if (!isStandardErrorTerminal()) {
        task();
        return;
    }
    std::future<void> taskFuture = std::async(std::launch::async, task);
    std::size_t lineLength = 0;
    while (taskFuture.wait_for(std::chrono::milliseconds(500)) == std::future_status::timeout) {
        const std::string line = formatProgress();
        lineLength = std::max(lineLength, line.size());
        fmt::print(stderr, "\r{:<{}}", line, lineLength);
    }
    if (lineLength > 0)
        fmt::print(stderr, "\r{:<{}}\r", "", lineLength);
    taskFuture.get();
}

} // namespace gclens
