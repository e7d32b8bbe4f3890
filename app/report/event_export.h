#pragma once

#include "app/report/output.h"
#include "logparse/analysis/event_query.h"

namespace gclens {

enum class EventFormat : std::uint8_t { Csv, JsonLines, JsonArray };

/// The result is quoted if necessary, and is never a formula in a spreadsheet.
std::string escapeCsvField(std::string_view text);

/// Returns the format that the extension of `path` denotes, or Csv if it denotes none. Returns nullopt for a
/// format that gclens cannot write events in, such as ".xlsx".
std::optional<EventFormat> detectEventFormat(const std::string& path);

/// Writes one record for each event in `rows`.
void writeEvents(const GcLog& log, const EventList& rows, EventFormat format, Output& output);

} // namespace gclens
