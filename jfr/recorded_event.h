#pragma once

#include "core/units.h"
#include "jfr/symbols.h"

namespace gclens::jfr {

/// The events that are kept individually. recorded_event.cpp lists their names and fields.
enum class EventType : std::uint8_t {
    JvmInformation,
    Flag,
    BooleanFlag,
    GcConfiguration,
    HeapConfiguration,
    SurvivorConfiguration,
    ContainerConfiguration,
    CpuInformation,
    PhysicalMemory,
    GarbageCollection,
    YoungCollection,
    G1Collection,
    Pause,
    PausePhase,
    ConcurrentPhase,
    HeapSummary,
    ParallelHeapSummary,
    G1HeapSummary,
    MetaspaceSummary,
    PromotionFailure,
    ConcurrentModeFailure,
    TenuringDistribution,
    GcCpuTime,
    AllocationStall,
    SafepointBegin,
    VmOperation,
    SystemGc,
    OldObject,
    CpuLoad,
    ThreadStatistics,
    DirectBufferStatistics,
    ExceptionStatistics,
    LockWait,
    FileIo,
    SocketIo,
    DataLoss,
    LockEventsEnabled, ///< The only setting that is kept.

};

/// Which fields of a JFR event type are kept. No other field is decoded, so properties, environment variables
/// and arguments never enter the model.
struct EventDefinition {
    std::string_view name;
    EventType type;
    std::array<std::string_view, 4> numberFields = {}; ///< Paths for Value::getField().
    std::array<std::string_view, 2> textFields = {};
    Duration minDuration = {}; ///< Shorter events are not kept.
};

/// Returns null if events with the type name `name` are not kept.
const EventDefinition* findEventDefinition(std::string_view name);

struct RecordedEvent {
    const EventDefinition* definition = nullptr;
    Duration time; ///< The start, since the epoch.
    Duration duration;
    StringId thread = StringId::None;
    StackId stack = StackId::None;
    std::array<double, 4> numbers{};
    std::array<StringId, 2> texts{};

    EventType getType() const { return definition->type; }
    Duration getEndTime() const { return time + duration; }
    /// Whether a thread waited for a lock or a file. A long read of a socket, or of a pipe, which has no
    /// path, can be idle time.
    bool isBlockingWait() const
    {
        return getType() == EventType::LockWait
            || (getType() == EventType::FileIo && getText("path") != StringId::None);
    }
    /// Returns NaN if the JDK, or the definition, has no such field.
    double getNumber(std::string_view field) const;
    /// Returns unknown for a negative size, which means no limit, and for a size above maxSizeBytes.
    Bytes getSize(std::string_view field) const;
    StringId getText(std::string_view field) const;
};

} // namespace gclens::jfr
