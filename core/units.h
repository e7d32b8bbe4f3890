#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <compare>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>

namespace gclens {

/// An unknown measurement is NaN if it is a double, and a default Quantity if it is an integer. Both
/// propagate through arithmetic. std::optional is for the absence of anything else.
constexpr double unknownValue = std::numeric_limits<double>::quiet_NaN();

/// An integer count of a unit, or unknown (the default). Unknown behaves like NaN: it propagates through
/// arithmetic and fails every comparison, so a value that is missing from the log cannot become zero.
template <typename Unit>
class Quantity {
public:
    constexpr Quantity() = default;
    constexpr explicit Quantity(std::int64_t count)
        : m_count(count)
    {
    }

    /// Rounds `count` to the nearest integer. Returns unknown if `count` is NaN or out of range.
    static Unit fromDouble(double count)
    {
        constexpr double maxMagnitude = 9e18;
        if (!(std::abs(count) < maxMagnitude))
            return {};
        // Equivalent to std::llround(), but avoids the library call.
        const auto integerPart = static_cast<std::int64_t>(count);
        const double fraction = count - static_cast<double>(integerPart);
        return Unit(integerPart + (fraction >= 0.5 ? 1 : 0) - (fraction <= -0.5 ? 1 : 0));
    }

    constexpr bool hasValue() const { return m_count != unknownSentinel; }
    /// Valid only if hasValue().
    constexpr std::int64_t getCount() const { return m_count; }
    /// Returns NaN if the value is unknown.
    constexpr double toDouble() const
    {
        return hasValue() ? static_cast<double>(m_count) : std::numeric_limits<double>::quiet_NaN();
    }
    constexpr Unit valueOr(Unit fallback) const { return hasValue() ? Unit(m_count) : fallback; }
    constexpr Unit clampMin(Unit minimum) const { return Unit(m_count) < minimum ? minimum : Unit(m_count); }

    friend constexpr Unit operator+(Unit a, Unit b)
    {
        std::int64_t sum = 0;
        return a.hasValue() && b.hasValue() && !__builtin_add_overflow(a.getCount(), b.getCount(), &sum)
            ? Unit(sum)
            : Unit();
    }
    friend constexpr Unit operator-(Unit a, Unit b)
    {
        std::int64_t difference = 0;
        return a.hasValue() && b.hasValue()
                && !__builtin_sub_overflow(a.getCount(), b.getCount(), &difference)
            ? Unit(difference)
            : Unit();
    }
    friend constexpr Unit& operator+=(Unit& a, Unit b) { return a = a + b; }
    friend Unit operator*(Unit a, double factor) { return fromDouble(a.toDouble() * factor); }
    friend constexpr double operator/(Unit a, Unit b) { return a.toDouble() / b.toDouble(); }
    friend constexpr bool operator==(Unit a, Unit b) { return a.hasValue() && a.getCount() == b.getCount(); }
    // Unknown is stored as the minimum int64, so only the left operand needs a hasValue() check.
    friend constexpr bool operator<(Unit a, Unit b) { return a.getCount() < b.getCount() && a.hasValue(); }
    friend constexpr bool operator<=(Unit a, Unit b) { return a.getCount() <= b.getCount() && a.hasValue(); }
    friend constexpr bool operator>(Unit a, Unit b) { return b < a; }
    friend constexpr bool operator>=(Unit a, Unit b) { return b <= a; }

private:
    static constexpr std::int64_t unknownSentinel = std::numeric_limits<std::int64_t>::min();
    std::int64_t m_count = unknownSentinel;
};

/// Adds `addend` to `total`, ignoring unknown values. `total` stays unknown only if every addend is unknown.
template <typename Unit>
constexpr void addIfPresent(Unit& total, const Quantity<Unit>& addend)
{
    if (addend.hasValue())
        total = total.valueOr(Unit(0)) + Unit(addend.getCount());
}

/// A number of events or objects.
class Count : public Quantity<Count> {
public:
    constexpr Count() = default;
    constexpr Count(std::integral auto count)
        : Quantity(static_cast<std::int64_t>(count))
    {
    }
};

class Bytes : public Quantity<Bytes> {
public:
    using Quantity::Quantity;
};

/// Upper bound for a logged size. ZGC's max heap size is 16 TB.
constexpr std::int64_t maxSizeBytes = std::int64_t{1} << 50;

constexpr Bytes kibibytes(std::int64_t count)
{
    return Bytes(count * 1024);
}

constexpr Bytes mebibytes(std::int64_t count)
{
    return kibibytes(count * 1024);
}

/// A duration in nanoseconds.
class Duration : public Quantity<Duration> {
public:
    using Quantity::Quantity;
    constexpr Duration() = default;

    template <typename Rep, typename Period>
    constexpr Duration(std::chrono::duration<Rep, Period> duration)
        : Quantity(std::chrono::nanoseconds(duration).count())
    {
    }

    static Duration fromSeconds(double seconds) { return fromDouble(seconds * 1e9); }
    /// Returns NaN if the value is unknown.
    constexpr double toSeconds() const { return toDouble() / 1e9; }
};

using namespace std::chrono_literals;

/// A date and time with millisecond resolution, and the UTC offset that it was logged with.
class WallTime {
public:
    constexpr WallTime() = default;

    /// If `offsetMinutes` is nullopt, `sinceEpoch` is the local time interpreted as UTC.
    constexpr WallTime(Duration sinceEpoch, std::optional<int> offsetMinutes)
        : m_bits((sinceEpoch.hasValue() ? sinceEpoch.getCount() / 1'000'000 << millisecondsShift | hasValueBit
                                        : 0)
                 | (offsetMinutes ? static_cast<std::uint16_t>(*offsetMinutes << offsetShift) | hasOffsetBit
                                  : 0))
    {
    }

    constexpr bool hasValue() const { return (m_bits & hasValueBit) != 0; }
    constexpr Duration getTimeSinceEpoch() const
    {
        return hasValue() ? Duration((m_bits >> millisecondsShift) * 1'000'000) : Duration();
    }
    constexpr std::optional<int> getOffsetMinutes() const
    {
        return hasOffset() ? std::optional(static_cast<std::int16_t>(m_bits) >> offsetShift) : std::nullopt;
    }
    /// Returns the local time as a duration since 1970-01-01 00:00 local time.
    constexpr Duration getLocalTime() const
    {
        return getTimeSinceEpoch() + std::chrono::minutes(getOffsetMinutes().value_or(0));
    }

    /// Returns the same instant with the UTC offset `offset`. A time without a UTC offset is unchanged.
    constexpr WallTime toUtcOffset(std::optional<int> offset) const
    {
        return hasOffset() && offset ? WallTime(getTimeSinceEpoch(), offset) : *this;
    }

    friend constexpr WallTime operator+(WallTime time, Duration delta)
    {
        if (!time.hasValue())
            return {};
        // Adding 500 us makes the constructor's truncation round to the nearest millisecond.
        return {time.getTimeSinceEpoch() + delta + 500us, time.getOffsetMinutes()};
    }
    friend constexpr WallTime operator-(WallTime time, Duration delta) { return time + (0s - delta); }
    friend constexpr Duration operator-(WallTime a, WallTime b)
    {
        return a.getTimeSinceEpoch() - b.getTimeSinceEpoch();
    }
    /// Returns this time minus `earlier`. If either has no UTC offset (user input), subtracts local times.
    constexpr Duration computeDurationSince(WallTime earlier) const
    {
        return hasOffset() && earlier.hasOffset() ? *this - earlier : getLocalTime() - earlier.getLocalTime();
    }

private:
    static constexpr std::int64_t hasValueBit = 1;
    static constexpr std::int64_t hasOffsetBit = 2;
    static constexpr int offsetShift = 2;
    static constexpr int millisecondsShift = 16;

    constexpr bool hasOffset() const { return (m_bits & hasOffsetBit) != 0; }

    // One word, because a log with dates stores one WallTime per event. GCC copies bit fields piecewise,
    // which stalls store forwarding.
    std::int64_t m_bits = 0;
};

/// Identifies an input line. `sourceIndex` indexes GcLog::sources; `lineNumber` is 1-based.
struct SourceLocation {
    std::uint32_t sourceIndex = 0;
    std::uint32_t lineNumber = 0;

    auto operator<=>(const SourceLocation&) const = default;
};

/// An event's index in its EventTable.
using EventIndex = std::uint32_t;

} // namespace gclens
