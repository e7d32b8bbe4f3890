#pragma once

#include "logparse/lexer/timestamp.h"
#include "logparse/model/run.h"

namespace gclens {

/// Copying this is several times faster than the string instruction that GCC generates for `= {}`.
extern const Event defaultEvent;

/// An event that a parser is populating. Its start time and date are computed from `timestamp`.
struct PendingEvent {
    Event event;
    Timestamp timestamp;
    std::int64_t gcId = -1; ///< Negative if the log has no GC ids.
    bool isEndTimestamp = false;
    Format format = Format::unknown;
    Collector collector = Collector::Unknown;
    std::vector<Phase> phases;
    std::vector<AgeTableEntry> ageTable;

    /// Retains the capacity of the vectors.
    void reset(Format newFormat)
    {
        event = defaultEvent;
        timestamp = {};
        gcId = -1;
        isEndTimestamp = false;
        format = newFormat;
        collector = Collector::Unknown;
        phases.clear();
        ageTable.clear();
    }

    /// The size limits far exceed real JVM output. They bound the memory use of an unterminated record.
    void add(const Phase& phase)
    {
        if (phase.duration > 0s && phases.size() < 64)
            phases.push_back(phase);
    }
    void add(const AgeTableEntry& entry)
    {
        if (ageTable.size() < 64)
            ageTable.push_back(entry);
    }
};

} // namespace gclens
