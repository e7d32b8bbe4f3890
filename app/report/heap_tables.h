#pragma once

#include "core/diagnosis/report.h"
#include "heapdump/difference.h"

// The tables of a heap dump's report. Except for the histogram and a path, each has only its largest rows.
namespace gclens {

TextTable buildDumpHistogramTable(const heapdump::HeapHistogram& histogram);
TextTable buildPathTable(const heapdump::HeapDump& dump, const heapdump::RootPath& path);
TextTable buildClassChangeTable(const heapdump::HeapDifference& difference);

TextTable buildDumpOverviewTable(const heapdump::HeapDump& dump);
TextTable buildDumpClassTable(const heapdump::HeapDump& dump);
TextTable buildDominatorTable(const heapdump::HeapDump& dump);
TextTable buildDumpThreadTable(const heapdump::HeapDump& dump);
/// Has no rows unless a thread retains 1 % of the heap.
TextTable buildLargestStackTable(const heapdump::HeapDump& dump);
TextTable buildClassLoaderTable(const heapdump::HeapDump& dump);
TextTable buildDuplicateClassTable(const heapdump::HeapDump& dump);
TextTable buildWasteTable(const heapdump::HeapDump& dump);
/// The only table that shows the contents of strings.
TextTable buildDuplicateStringTable(const heapdump::HeapDump& dump);
TextTable buildDirectBufferTable(const heapdump::HeapDump& dump);

} // namespace gclens
