#pragma once

#include "core/units.h"

namespace gclens {

/// The timestamp of a line. As a token, it applies to the next token.
struct Timestamp {
    Duration elapsed;
    WallTime date;
    bool isRelative = false; ///< `elapsed` is not measured from JVM start.
    bool isFromPrefix = false; ///< Added by another program after the line was complete.

    bool hasValue() const { return elapsed.hasValue() || date.hasValue(); }
    bool isFromJvm() const { return hasValue() && !isFromPrefix; }
};

} // namespace gclens
