#pragma once

#include "app/window/heap/dump_loader.h"

namespace gclens {

class TreeTable;

/// Threads expand to their stack frames, and frames to their local variables.
TreeTable* makeThreadTable(const DumpPtr& dump);
/// Class loaders with their classes, and the classes that several loaders define.
TreeTable* makeLoaderTable(const DumpPtr& dump);
/// The kinds of waste with their worst cases, and the direct buffers.
TreeTable* makeWasteTable(const DumpPtr& dump);

} // namespace gclens
