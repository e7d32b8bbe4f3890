#pragma once

#include "heapdump/hprof/file_index.h"
#include "heapdump/hprof/file_scan.h"

namespace gclens::heapdump {

/// Sets the classes of `histogram`, without sizes, and their lookup tables in `fileIndex`. Returns the class
/// of each tally, or noClass for an empty one. Throws InputError if the classes contradict their objects.
std::vector<ClassIndex> buildClassTable(const FileScan& scan, HeapHistogram& histogram, FileIndex& fileIndex);

} // namespace gclens::heapdump
