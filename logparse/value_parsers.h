#pragma once

#include "core/units.h"

#include <string_view>

// Parsers for user-entered values. Each returns an unknown value if `text` is invalid.
namespace gclens {

/// Parses a decimal integer without a sign or a leading zero.
Count parseCount(std::string_view text);

/// Parses "99.5" or "99.5%". The result is from 0 to 100.
double parsePercent(std::string_view text);

/// Parses "200ms", "90s", "1h30m" or "2d". Only "0" needs no unit.
Duration parseDuration(std::string_view text);

/// Parses "512m", "4G" or "1.5 GB". The unit is required.
Bytes parseSize(std::string_view text);

/// Parses "2027-01-03", "2027-01-03 07:47" or "2027-01-03T07:47:10.5+05:30".
WallTime parseDate(std::string_view text);

} // namespace gclens
