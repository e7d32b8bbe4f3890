#pragma once

#include "logparse/model/gc_log.h"

// Messages about the input files and their parsing, as opposed to the JVM's behaviour.
namespace gclens {

/// For example, "14,203 lines parsed, all recognised".
std::string formatLineCounts(const LineCounts& lineCounts);

/// Returns one message for each input problem that affects the metrics.
std::vector<std::string> buildInputWarnings(const GcLog& log);

/// Returns a suffix for the name of the first source, such as " and 2 more". Empty if `log` has one source.
std::string formatOtherSourcesSuffix(const GcLog& log);

} // namespace gclens
