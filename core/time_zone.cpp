#include "core/time_zone.h"

#include <boost/regex.hpp>
#include <fmt/core.h>

#include <stdexcept>

namespace gclens {
namespace {

/// Parses "UTC", "UTC+05:30", "GMT-8" or "+0530". The sign is that of ISO 8601 and Java, not that of POSIX.
std::optional<int> parseFixedOffsetMinutes(const std::string& name)
{
    static const boost::regex pattern(R"(UTC|GMT|Z|(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?)");
    boost::smatch groups;
    if (!boost::regex_match(name, groups, pattern))
        return std::nullopt;
    const auto parseGroup = [&](int index) { return groups[index].matched ? std::stoi(groups[index]) : 0; };
    return (groups[1] == "-" ? -1 : 1) * (60 * parseGroup(2) + parseGroup(3));
}

/// CST denotes three zones. The abbreviations that the tz database has are refused too: its CET observes
/// daylight saving time, but its EST does not.
bool isZoneAbbreviation(std::string_view name)
{
    return name.size() >= 3 && name.size() <= 5
        && std::ranges::all_of(name, [](char character) { return character >= 'A' && character <= 'Z'; });
}

} // namespace

std::expected<TimeZone, std::string> TimeZone::parse(std::string_view name)
{
    using namespace std::chrono;
    TimeZone zone;
    if (const std::optional<int> offsetMinutes = parseFixedOffsetMinutes(std::string(name))) {
        zone.m_periods.push_back({0s, *offsetMinutes});
        return zone;
    }
    if (isZoneAbbreviation(name))
        return std::unexpected(fmt::format("the abbreviation \"{}\" is ambiguous; expected a time zone like "
                                           "America/Los_Angeles or UTC-07:00",
                                           name));
    try {
        const time_zone* rules = locate_zone(name);
        for (sys_seconds start; start < sys_days(2100y / January / 1);) {
            const sys_info period = rules->get_info(start);
            zone.m_periods.push_back(
                {start.time_since_epoch(), static_cast<int>(round<minutes>(period.offset).count())});
            start = period.end;
        }
    } catch (const std::runtime_error&) {
        return std::unexpected(
            fmt::format("expected a time zone like Europe/Berlin, UTC or UTC+05:30, not \"{}\"", name));
    }
    return zone;
}

int TimeZone::findOffsetMinutes(Duration sinceEpoch) const
{
    const auto nextPeriod
        = std::partition_point(m_periods.begin() + 1, m_periods.end(),
                               [&](const Period& period) { return period.startSinceEpoch <= sinceEpoch; });
    return std::prev(nextPeriod)->offsetMinutes;
}

} // namespace gclens
