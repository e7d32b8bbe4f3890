#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

struct JvmOrigin {
    std::string sourceName; ///< The path of its first file.
    std::string streamName = {};
};

JvmOrigin findJvmOrigin(const GcLog& log, std::span<const std::size_t> runIndexes);

/// Returns a unique name for each of `origins`: the shortest part of its path or stream name that tells it
/// from the others, such as "pod-1" for "logs/pod-1/gc.log". A sole JVM has the name of its file.
std::vector<std::string> buildJvmNames(std::span<const JvmOrigin> origins);

} // namespace gclens
