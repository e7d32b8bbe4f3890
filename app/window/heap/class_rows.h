#pragma once

#include "app/window/heap/class_table.h"
#include "app/window/heap/dump_loader.h"
#include "heapdump/difference.h"

// The rows of a ClassTable for a heap dump.
namespace gclens {

std::vector<TreeColumn> makeHistogramColumns();
/// `dump` is null until the analysis has finished. With it, rows have retained sizes and expand to instances.
std::vector<TreeRow> buildHistogramRows(const HistogramPtr& histogram, const DumpPtr& dump,
                                        const ClassSelection& selection);

std::vector<TreeColumn> makeDifferenceColumns();
std::vector<TreeRow> buildDifferenceRows(const DumpPtr& dump,
                                         const std::vector<heapdump::ClassChange>& changes,
                                         const ClassSelection& selection);

/// Returns the class name and the id of a class loader, or only the id if `dump` is null.
std::string getLoaderLabel(const heapdump::HeapDump* dump, heapdump::ObjectId loaderId);

} // namespace gclens
