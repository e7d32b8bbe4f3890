#pragma once

#include "core/units.h"

#include <string_view>

// An application logs an exception as a record of several lines, of which only the first has a date:
// 2027-01-02 19:00:00,003 ERROR [main] Request failed
// java.lang.OutOfMemoryError: Java heap space
namespace gclens {

struct LogRecordStart {
    WallTime date; ///< Unknown if the lines are not such a record.
    /// If false, the record is that of the previous OutOfMemoryError or block, whichever is later.
    bool isFound = false;
};

/// Whether `line` is an exception or a stack frame without a prefix.
bool isStackTraceLine(std::string_view line);

/// Finds the first line of the record that the last line of `text` belongs to.
LogRecordStart findLogRecordStart(std::string_view text);

} // namespace gclens
