#pragma once

#include "app/cli/loaded_log.h"
#include "app/report/heap_report.h"

// Loading heap dumps for the subcommands. Each function prints progress and warnings to standard error, and
// throws InputError.
namespace gclens {

/// Reads the only heap dump in a file, an archive, a directory or standard input.
std::shared_ptr<const heapdump::HeapHistogram> loadDumpHistogram(const std::string& path);
std::shared_ptr<const heapdump::HeapDump> loadDump(const std::string& path);

} // namespace gclens
