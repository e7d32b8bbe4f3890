#include "core/io/standard_streams.h"

#include <algorithm>
#include <cerrno>

#include <poll.h>
#include <unistd.h>

namespace gclens {

std::optional<std::size_t> readAvailableInput(std::span<char> buffer, std::chrono::milliseconds timeout)
{
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, static_cast<int>(timeout.count())) <= 0)
        return std::nullopt;
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size < 0 && (errno == EINTR || errno == EAGAIN))
        return std::nullopt;
    return std::max<ssize_t>(size, 0);
}

bool isStandardErrorTerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

} // namespace gclens
