#pragma once

#include "logparse/model/gc_log.h"

namespace gclens {

/// Returns the ascending run indices of each JVM in `log`. The runs of one stream are restarts of one JVM,
/// unless they overlap: by their dates or, without dates, by their lines in one file.
std::vector<std::vector<std::size_t>> groupRunsByJvm(const GcLog& log);

} // namespace gclens
