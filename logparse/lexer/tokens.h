#pragma once

#include "logparse/lexer/log_record.h"
#include "logparse/lexer/timestamp.h"
#include "logparse/model/run.h"

// The tokens that any format can add. Each format defines its other tokens in its own directory.
namespace gclens {

/// A timestamp that is separated from its record by another thread's output.
struct DetachedTimestamp {
    Timestamp timestamp;
};

/// The timestamp of a line without an event. It extends the time range of the log.
struct TimestampOnlyLine {
    Timestamp timestamp;
};

/// Sets the timestamp of the next token to the date of the application's record that contains its line.
struct LogRecordContinued {
    LogRecordStart start;
};

/// A line that a JVM prints once, at startup.
struct JvmStarted { };

struct JvmVersion {
    std::string_view text;
};

struct JvmFlags {
    std::string_view text;
};

struct CollectorIdentified {
    Collector collector;
};

struct JvmSize {
    Bytes JvmInfo::* field;
    Bytes size;
};

struct JvmCpuCount {
    Count count;
};

struct JvmPreTouchEnabled { };

struct Rotation {
    bool opensFile;
    WallTime date;
};

struct MessagesDropped {
    std::int64_t count;
};

/// An event logged on a single line. Its timestamp is its end time.
struct SingleLineEvent {
    EventKind kind;
    Collector collector = Collector::Unknown;
    Markers markers;
    std::string_view cause;
    Duration duration;
    Format format = Format::unknown; ///< Unknown if the line can occur in the logs of several formats.
};

/// A heap occupancy sample taken outside any GC.
struct HeapSampled {
    OccupancyChange occupancy;
    MemoryPool pool;
    Collector collector;
    Format format;
};

struct SafepointEnded {
    std::string_view operation;
    Duration total;
    Duration timeToSafepoint;
};

/// JDK 9 to 12 log the VM operation on a separate line.
struct SafepointEntered {
    std::string_view operation;
};

struct PoolOccupancy {
    MemoryPool pool;
    OccupancyChange occupancy;
};

struct PhaseTime {
    std::string_view name;
    Duration duration;
};

/// The cause of the next Shenandoah cycle.
struct Trigger {
    std::string_view cause;
};

} // namespace gclens
