#pragma once

#include "logparse/pipeline/pipeline.h"

namespace gclens {

/// Partitions `sources` so that no JVM has output in two groups, and orders each group as orderSources()
/// does. Files are in different groups unless their names or their content connect them. A group can still
/// contain several JVMs, as interleaved streams or as files whose names look rotated.
std::vector<std::vector<PlannedSource>> groupSources(const std::vector<TextSource>& sources,
                                                     const std::stop_token& stop);

} // namespace gclens
