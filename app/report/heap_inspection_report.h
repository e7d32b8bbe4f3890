#pragma once

#include "heapdump/heap_dump.h"

namespace gclens {

namespace heapdump {
class Query;
}

using TextSink = std::function<void(const std::string&)>;

/// Both functions write the rows in batches, so that a result need not fit in memory.
void writeQueryText(heapdump::Query& query, const TextSink& write);
void writeQueryJson(heapdump::Query& query, const TextSink& write);

/// Both functions list an object's fields, its first entries and referrers, and its path from a GC root.
std::string formatObjectText(const heapdump::HeapDump& dump, heapdump::ObjectIndex object);
std::string formatObjectJson(const heapdump::HeapDump& dump, heapdump::ObjectIndex object);

} // namespace gclens
