#pragma once

#include <stdexcept>

namespace gclens {

/// The input is unusable. The message is user-facing and names the file and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A stream is corrupt or truncated. The bytes read so far are valid. The message contains only the cause.
class CorruptInputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The caller requested cancellation.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

} // namespace gclens
