#pragma once

#include "logparse/pipeline/ordering/line_store.h"

namespace gclens {

/// An export and the original file have different stream names for one JVM. Moves the lines of a source to
/// the stream that has the same pauses in another source, and removes the streams that become empty.
void mergeStreamCopies(std::deque<LineStream>& streams);

} // namespace gclens
