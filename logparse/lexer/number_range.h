#pragma once

#include "core/units.h"

#include <type_traits>

// The range of the numbers that a JVM can print. Only corrupt input exceeds it. Cursor saturates a larger
// number to a value that is still out of range, but small enough that adding a few of them cannot overflow.
namespace gclens {

// The limits are exclusive. That of a size is maxSizeBytes.
constexpr std::int64_t integerLimit = 1'000'000'000'000'000'000;
constexpr Duration durationLimit = 1'000'000'000s; // 31 years.

/// Converts to any type, to count the fields of an aggregate.
struct AnyField {
    template <typename Field>
    operator Field() const;
};

/// Returns the largest number of initializers, up to 8, that `Aggregate` accepts.
template <typename Aggregate, typename... Fields>
consteval std::size_t countFields()
{
    std::size_t count = requires { Aggregate{Fields()...}; } ? sizeof...(Fields) : 0;
    if constexpr (sizeof...(Fields) < 8)
        count = std::max(count, countFields<Aggregate, Fields..., AnyField>());
    return count;
}

/// Whether `value`, or any field of an aggregate `value`, is an integer, size or duration at or above its
/// limit. An unknown value is in range.
template <typename Value>
[[gnu::always_inline]] constexpr bool isOutOfRange(const Value& value)
{
    if constexpr (std::same_as<Value, std::int64_t>) {
        return value >= integerLimit;
    } else if constexpr (std::same_as<Value, Bytes>) {
        return value >= Bytes(maxSizeBytes);
    } else if constexpr (std::same_as<Value, Duration>) {
        return value >= durationLimit;
    } else if constexpr (!std::is_aggregate_v<Value> || std::is_empty_v<Value>) {
        return false;
    } else if constexpr (countFields<Value>() == 1) {
        const auto& [a] = value;
        return isOutOfRange(a);
    } else if constexpr (countFields<Value>() == 2) {
        const auto& [a, b] = value;
        return isOutOfRange(a) || isOutOfRange(b);
    } else if constexpr (countFields<Value>() == 3) {
        const auto& [a, b, c] = value;
        return isOutOfRange(a) || isOutOfRange(b) || isOutOfRange(c);
    } else if constexpr (countFields<Value>() == 4) {
        const auto& [a, b, c, d] = value;
        return isOutOfRange(a) || isOutOfRange(b) || isOutOfRange(c) || isOutOfRange(d);
    } else if constexpr (countFields<Value>() == 5) {
        const auto& [a, b, c, d, e] = value;
        return isOutOfRange(a) || isOutOfRange(b) || isOutOfRange(c) || isOutOfRange(d) || isOutOfRange(e);
    } else if constexpr (countFields<Value>() == 6) {
        const auto& [a, b, c, d, e, f] = value;
        return isOutOfRange(a) || isOutOfRange(b) || isOutOfRange(c) || isOutOfRange(d) || isOutOfRange(e)
            || isOutOfRange(f);
    } else if constexpr (countFields<Value>() == 7) {
        const auto& [a, b, c, d, e, f, g] = value;
        return isOutOfRange(a) || isOutOfRange(b) || isOutOfRange(c) || isOutOfRange(d) || isOutOfRange(e)
            || isOutOfRange(f) || isOutOfRange(g);
    } else {
        static_assert(false, "isOutOfRange() supports aggregates of at most 7 fields.");
    }
}

} // namespace gclens
