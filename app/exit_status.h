#pragma once

#include <cstdint>

namespace gclens {

/// Process exit codes. Scripts depend on the numeric values.
enum class ExitStatus : std::uint8_t {
    Success = 0,
    CheckFailed = 1,
    UsageError = 2,
    InputFailure = 3,
    OutputFailure = 4
};

} // namespace gclens
