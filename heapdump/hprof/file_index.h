#pragma once

#include "heapdump/histogram.h"
#include "heapdump/hprof/id_map.h"
#include "heapdump/hprof/record_cursor.h"

#include <array>

namespace gclens::heapdump {

struct ThreadRecord {
    ObjectId id = 0;
    std::uint32_t serial = 0;
    std::vector<StackFrame> frames;
};

/// What the first pass learns about the file for the later ones.
struct FileIndex {
    std::vector<Chunk> chunks; ///< By ascending offset.
    std::vector<RootRecord> roots;
    std::vector<ThreadRecord> threads; ///< By ascending serial.

    std::uint32_t classObjectCount = 0;
    IdMap classIndexes;
    std::array<ClassIndex, static_cast<std::size_t>(ValueType::Long) + 1> primitiveArrayClasses{};
    ClassIndex classClass = noClass; ///< java.lang.Class
    bool hasBigEndianStrings = false;

    ObjectId minId = 0;
    ObjectId maxId = 0;
    ObjectId idBitUnion = 0;

    /// Returns noClass only if the file has been modified.
    ClassIndex findClassIndex(const ObjectRecord& record) const
    {
        return record.isPrimitiveArray() ? primitiveArrayClasses[static_cast<std::size_t>(record.elementType)]
                                         : classIndexes.findValue(record.classId);
    }
};

/// Calls `visitChunk` for each chunk, with a cursor at its start, on `workerCount` threads.
void forEachChunk(const HeapHistogram& histogram, std::size_t workerCount, const LoadContext& context,
                  const std::function<void(const Chunk&, RecordCursor&)>& visitChunk);

} // namespace gclens::heapdump
