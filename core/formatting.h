#pragma once

#include "core/units.h"

#include <string>

// Human-readable formatting. Each format function returns "unknown" for an unknown value.
namespace gclens {

std::string getUnknownText();

/// "1.5 GB". As in the JVM, a kilobyte is 1024 bytes.
std::string formatBytes(Bytes size);
/// "31736K", the notation used in GC logs.
std::string formatKilobytes(Bytes size);
/// "310 MB/s". A rate below 100 KB/s is given per minute, hour or day.
std::string formatRate(double bytesPerSecond);
/// "250 ms", "22.8 s", "2 h 14 min".
std::string formatDuration(Duration duration);
/// "91.2 %". Uses up to four decimals to avoid rounding `ratio` to 0 % or 100 %.
std::string formatPercent(double ratio);
/// "1,171,988".
std::string formatCount(Count count);
/// "1 pause", "2 pauses".
std::string formatCount(Count count, std::string_view singular);
/// "2027-01-03 00:26:49", in the UTC offset of `time`.
std::string formatDate(WallTime time);
/// "2027-01-03T00:26:49.515+05:30".
std::string formatIsoDateTime(WallTime time);

/// Replaces control characters and invalid UTF-8, which a terminal could interpret as escape sequences and
/// which are invalid in XML.
std::string sanitizeText(std::string_view text);

/// Prepends an apostrophe if a spreadsheet would evaluate `cell` as a formula.
std::string escapeCsvFormula(std::string cell);

} // namespace gclens
