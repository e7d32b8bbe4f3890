#pragma once

#include "core/units.h"

#include <expected>
#include <string>
#include <string_view>
#include <vector>

namespace gclens {

/// The UTC offsets of a time zone from 1970 to 2100. They are copied from the tz database, whose lookups
/// take a lock and allocate, because an export converts millions of dates on all cores.
class TimeZone {
public:
    /// Constructs an unset zone, which leaves each date in the UTC offset that it was logged with.
    TimeZone() = default;

    /// Parses "Europe/Berlin", "UTC" or "UTC+05:30". The error is a user-facing message.
    static std::expected<TimeZone, std::string> parse(std::string_view name);

    bool isSet() const { return !m_periods.empty(); }

    /// Returns the same instant in this zone. A date without a UTC offset is unchanged.
    WallTime convertDate(WallTime date) const
    {
        return isSet() ? date.toUtcOffset(findOffsetMinutes(date.getTimeSinceEpoch())) : date;
    }

private:
    struct Period {
        Duration startSinceEpoch;
        int offsetMinutes = 0;
    };

    int findOffsetMinutes(Duration sinceEpoch) const;

    std::vector<Period> m_periods; ///< Sorted. The first also applies before its start.
};

} // namespace gclens
