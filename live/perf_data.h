#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <optional>
#include <string>
#include <variant>

namespace gclens::live {

/// The counters of one hsperfdata file at one time. Any user can write such a file, so no value is trusted.
class PerfData {
public:
    static constexpr std::size_t maxFileBytes = 2 << 20; ///< The upper limit of -XX:PerfDataMemorySize.

    /// The error names the invalid field and its value.
    static std::expected<PerfData, std::string> parse(std::string_view bytes);

    /// Returns NaN if the counter `name` is absent, is text, or is negative.
    double getNumber(std::string_view name) const;
    /// Returns an empty string if the counter `name` is absent or is a number.
    std::string_view getText(std::string_view name) const;

    /// Returns false while the JVM is starting.
    bool hasJvmStarted() const { return getNumber("sun.rt.createVmEndTime") > 0; }

private:
    std::map<std::string, std::variant<std::int64_t, std::string>, std::less<>> m_values;
};

} // namespace gclens::live
