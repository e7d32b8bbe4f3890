#pragma once

#include "core/io/sources.h"
#include "core/units.h"

// What the parsers of crash reports and of Native Memory Tracking share.
namespace gclens {

struct ReportLine {
    std::string_view text; ///< Without ANSI escape sequences. Any prefix is still there.
    std::uint32_t number = 0;
};

/// Returns the error that ended `content` early, or an empty string. Throws Cancelled.
std::string forEachReportLine(StreamPtr content, const std::stop_token& stop,
                              const std::function<void(const ReportLine&)>& callback);

/// Returns the text between the first `start` and the next `end`, or else the end of `text`.
std::optional<std::string_view> findTextBetween(std::string_view text, std::string_view start,
                                                std::string_view end = "\n");
/// Returns the decimal number that follows the first `start`.
Count findNumberAfter(std::string_view text, std::string_view start);

} // namespace gclens
