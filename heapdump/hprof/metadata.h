#pragma once

#include "core/units.h"
#include "heapdump/hprof/id_map.h"
#include "heapdump/hprof/record_cursor.h"

#include <unordered_map>

namespace gclens::heapdump {

struct FileHeader {
    std::uint32_t idSize = 8;
    WallTime dumpTime;
    std::uint64_t size = 0;
};

/// Throws InputError unless `file` starts with a complete HPROF header.
FileHeader readFileHeader(const DumpFile& file);

/// The top-level records that give names to classes, fields and stack frames.
class Metadata {
public:
    /// Reads the body of a top-level record, and ignores an unknown `tag`. The caller skips to its end.
    void readRecord(std::uint8_t tag, std::uint32_t length, RecordCursor& cursor);

    /// Each returns a placeholder that contains the id if the dump has no name for it.
    std::string getSymbol(ObjectId symbolId) const;
    std::string getClassName(ObjectId classId) const;

    /// Removes a trace and returns its frames. Returns none if `traceSerial` is unknown.
    std::vector<StackFrame> takeStackTrace(std::uint32_t traceSerial);

private:
    struct FrameRecord {
        ObjectId methodNameId = 0;
        ObjectId sourceFileId = 0;
        std::uint32_t classSerial = 0;
        std::int32_t lineNumber = 0;
    };

    std::optional<std::string> findSymbol(ObjectId symbolId) const;
    StackFrame resolveFrame(ObjectId frameId) const;

    // A large application has a million symbols, so they share one allocation.
    IdMap m_symbolIndexes;
    std::vector<std::size_t> m_symbolOffsets{0};
    std::string m_symbolText;

    std::unordered_map<ObjectId, ObjectId> m_classNameIds;
    std::unordered_map<std::uint32_t, ObjectId> m_classIdsBySerial;
    std::unordered_map<ObjectId, FrameRecord> m_frames;
    std::unordered_map<std::uint32_t, std::vector<ObjectId>> m_traces;
};

} // namespace gclens::heapdump
