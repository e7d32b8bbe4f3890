#pragma once

#include "heapdump/hprof/id_map.h"
#include "heapdump/hprof/record_cursor.h"
#include "heapdump/load_progress.h"

namespace gclens::heapdump {

/// The body of a heap dump record, as its header declares it.
struct Segment {
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
};

/// The objects of one class.
struct ClassTally {
    /// An array's padding depends on its length modulo this, for any alignment.
    static constexpr std::uint32_t maxAlignment = 256;

    std::int64_t count = 0;
    std::uint64_t instanceBodySize = 0;
    /// The smallest distance from an instance to the next object in the file, and that instance.
    std::uint64_t minDistance = ~0ULL;
    ObjectId minDistanceId = 0;

    ObjectId classId = 0; ///< 0 for primitive arrays.
    std::optional<ValueType> elementType = std::nullopt;
    std::int64_t elementCount = 0;
    std::vector<std::int64_t> countsByResidue = {}; ///< Indexed by an array's length modulo its size.

    /// Returns false if `other` has objects of another kind or size.
    bool mergeTally(const ClassTally& other);
};

struct AddressSample {
    ObjectId id = 0;
    std::uint32_t tallyIndex = 0;
    std::uint32_t arrayLength = 0;
};

/// What the first pass collects from the segments.
struct SegmentContents {
    std::vector<ClassRecord> classes;
    std::vector<RootRecord> roots;
    std::vector<Chunk> chunks;
    std::vector<ClassTally> tallies;
    /// All objects in a few address windows, which are neighbours in the heap whatever the order of the file.
    std::vector<AddressSample> samples;
    ObjectId minId = ~0ULL;
    ObjectId maxId = 0;
    ObjectId idBitUnion = 0;
    std::uint64_t skippedByteCount = 0; ///< From an unknown tag to the end of its segment.
    bool reachedEndOfFile = false; ///< The file ends within a sub-record or a segment.
    bool isSegmentCut = false; ///< The declared length of that segment agrees.
};

/// The first pass over heap dump segments. Each thread has its own scanner.
class SegmentScanner {
public:
    SegmentScanner(const DumpFile& file, std::uint32_t idSize, LoadContext context);

    /// Returns the offset at which the segment really ends. The sub-records take precedence over the declared
    /// length, which is 0 in an unfinished segment and wraps at 4 GB in old JVMs. Throws InputError.
    std::uint64_t scanSegment(const Segment& segment);
    void mergeScanner(SegmentScanner&& other);
    SegmentContents takeContents();

private:
    bool isSegmentEnd(const Segment& segment);
    void scanRecords(const Segment& segment);
    void addObject(const ObjectRecord& record);
    std::uint32_t findOrAddTally(const ObjectRecord& record);
    void addSample(const AddressSample& sample);
    void removeUnselectedSamples();
    void finishChunk();
    [[noreturn]] void throwInconsistentClass(ObjectId classId) const;

    RecordCursor m_cursor;
    LoadContext m_context;
    SegmentContents m_contents;
    IdMap m_tallyIndexes;
    Chunk m_chunk;
    std::uint64_t m_unselectedIdBits = 0; // An object is a sample if its id has none of these bits.
    ObjectId m_previousId = 0;
    std::uint32_t m_previousTallyIndex = 0;
};

} // namespace gclens::heapdump
