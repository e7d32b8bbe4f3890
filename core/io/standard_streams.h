#pragma once

#include <chrono>
#include <optional>
#include <span>

// The only platform-specific functions. Neither Qt nor the standard library provides them.
namespace gclens {

/// Reads the bytes available on standard input, waiting at most `timeout`. Returns nullopt if there are none,
/// and 0 at end of file.
std::optional<std::size_t> readAvailableInput(std::span<char> buffer, std::chrono::milliseconds timeout);
bool isStandardErrorTerminal();

} // namespace gclens
