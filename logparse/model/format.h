#pragma once

#include <string_view>

namespace gclens {

/// What the analysis must know about a log format. Data that a format cannot contain is unknown, not zero.
struct FormatTraits {
    std::string_view name; ///< The value of "format" in the JSON summary.
    bool hasPauseEvents = false;
    bool reportsPromotionFailures = false; ///< In every log, whatever the logging options.
    std::string_view vmName = {}; ///< Empty for HotSpot. Other VMs do not accept its logging flags.
    /// Only the longer pauses are events, so the count, the total and the percentiles are unknown.
    bool omitsPauses = false;
    bool omitsFullGcs = false; ///< The omitted pauses can include Full GCs.
};

/// Identifies a log format by the address of its traits. A format that no rule refers to defines its traits
/// and its Format beside its parser.
class Format {
public:
    static const Format unknown;
    static const Format legacy; ///< HotSpot up to JDK 8.
    static const Format unified; ///< HotSpot's -Xlog.
    static const Format openJ9;
    static const Format jstat;
    static const Format snapshot; ///< Heap printouts and class histograms.
    static const Format jfr; ///< A flight recording. Its events have no line numbers.

    constexpr explicit Format(const FormatTraits& traits)
        : m_traits(&traits)
    {
    }

    constexpr const FormatTraits* operator->() const { return m_traits; }
    bool operator==(const Format&) const = default;

private:
    static constexpr FormatTraits builtInTraits[] = {
        {""},      {"legacy", true, true}, {"unified", true, false}, {"openj9", true, true, "OpenJ9"},
        {"jstat"}, {"snapshot"},           {"jfr", true, true},
    };

    const FormatTraits* m_traits;
};

inline constexpr Format Format::unknown{builtInTraits[0]};
inline constexpr Format Format::legacy{builtInTraits[1]};
inline constexpr Format Format::unified{builtInTraits[2]};
inline constexpr Format Format::openJ9{builtInTraits[3]};
inline constexpr Format Format::jstat{builtInTraits[4]};
inline constexpr Format Format::snapshot{builtInTraits[5]};
inline constexpr Format Format::jfr{builtInTraits[6]};

} // namespace gclens
