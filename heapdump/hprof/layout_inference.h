#pragma once

#include "heapdump/histogram.h"
#include "heapdump/hprof/segment_scanner.h"

namespace gclens::heapdump {

/// Infers the layout from the distances between addresses, and sets it and every size in `histogram`.
/// `tallyClasses` has the class of each of `contents.tallies`, or noClass for an empty one.
void computeSizes(HeapHistogram& histogram, const SegmentContents& contents,
                  std::span<const ClassIndex> tallyClasses);

} // namespace gclens::heapdump
