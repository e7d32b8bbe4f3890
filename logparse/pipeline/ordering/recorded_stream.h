#pragma once

#include "core/io/byte_stream.h"

namespace gclens {

/// Converts `openOnce`, which can be called only once, to a factory that can be called repeatedly, with
/// offset 0. The bytes are recorded as they are read. If that fails, only reading them again throws
/// InputError.
StreamFactory makeRecordingFactory(StreamFactory openOnce);

} // namespace gclens
