#pragma once

#include "logparse/model/run.h"

namespace gclens {

/// A JVM option, split so that two spellings of the same setting compare equal.
struct JvmOption {
    /// "MaxHeapSize" for -Xmx and -XX:MaxHeapSize; "-Dkey" for a property; the whole text of another option.
    std::string_view name;
    std::string_view value; ///< "+" or "-" for a boolean flag.
};

/// The result refers to `text`.
JvmOption parseJvmOption(std::string_view text);
/// Parses "70", "1073741824" or "1g". Returns NaN for any other text.
double parseOptionNumber(std::string_view value);

/// Returns the last of the logged flags that sets the option `name`.
std::optional<std::string_view> findLoggedOption(const JvmInfo& jvm, std::string_view name);
/// Returns the value of the size option `name`. Unknown if the log does not have it.
Bytes findSizeFlag(const JvmInfo& jvm, std::string_view name);
/// Returns true if the logged flags show -Xmn, or its equivalent.
bool hasFixedYoungGenSize(const JvmInfo& jvm);

/// Rounds `size` up to a conventional JVM option value: 96m, 128m, 1536m, 6g.
Bytes roundUpOptionSize(Bytes size);
/// Formats `size`, rounded down to megabytes, as a JVM option value: "6g".
std::string formatOptionSize(Bytes size);

/// The major JDK versions that can have produced a run. The bounds are inclusive.
struct JdkRange {
    int min = 0;
    int max = std::numeric_limits<int>::max();
};

/// Uses the version banner or, without one, the features of the format.
JdkRange inferJdkRange(const Run& run);

} // namespace gclens
