#include "jfr/recorded_event.h"

namespace gclens::jfr {
namespace {

/// Shorter waits are in the lock profile, but cannot be a freeze.
constexpr Duration minWaitDuration = 20ms;

constexpr EventDefinition eventDefinitions[] = {
    {"jdk.JVMInformation", EventType::JvmInformation, {"jvmStartTime", "pid"}, {"jvmVersion"}},
    // StringFlag is omitted, as its values are paths and commands.
    {"jdk.BooleanFlag", EventType::BooleanFlag, {"value"}, {"name", "origin"}},
    {"jdk.IntFlag", EventType::Flag, {"value"}, {"name", "origin"}},
    {"jdk.UnsignedIntFlag", EventType::Flag, {"value"}, {"name", "origin"}},
    {"jdk.LongFlag", EventType::Flag, {"value"}, {"name", "origin"}},
    {"jdk.UnsignedLongFlag", EventType::Flag, {"value"}, {"name", "origin"}},
    {"jdk.DoubleFlag", EventType::Flag, {"value"}, {"name", "origin"}},
    {"jdk.GCConfiguration", EventType::GcConfiguration, {}, {"youngCollector", "oldCollector"}},
    {"jdk.GCHeapConfiguration", EventType::HeapConfiguration, {"maxSize", "initialSize"}},
    {"jdk.GCSurvivorConfiguration", EventType::SurvivorConfiguration, {"maxTenuringThreshold"}},
    {"jdk.ContainerConfiguration", EventType::ContainerConfiguration, {"effectiveCpuCount", "memoryLimit"}},
    {"jdk.CPUInformation", EventType::CpuInformation, {"hwThreads"}},
    {"jdk.PhysicalMemory", EventType::PhysicalMemory, {"totalSize"}},
    {"jdk.GarbageCollection", EventType::GarbageCollection, {"gcId"}, {"name", "cause"}},
    {"jdk.YoungGarbageCollection", EventType::YoungCollection, {"gcId", "tenuringThreshold"}},
    {"jdk.G1GarbageCollection", EventType::G1Collection, {"gcId"}, {"type"}},
    {"jdk.GCPhasePause", EventType::Pause, {"gcId"}, {"name"}},
    {"jdk.GCPhasePauseLevel1", EventType::PausePhase, {"gcId"}, {"name"}},
    {"jdk.GCPhaseConcurrent", EventType::ConcurrentPhase, {"gcId"}, {"name"}},
    {"jdk.GCHeapSummary", EventType::HeapSummary, {"gcId", "heapUsed", "heapSpace.committedSize"}, {"when"}},
    {"jdk.PSHeapSummary",
     EventType::ParallelHeapSummary,
     {"gcId", "oldObjectSpace.used", "oldObjectSpace.size"},
     {"when"}},
    {"jdk.G1HeapSummary",
     EventType::G1HeapSummary,
     {"gcId", "edenUsedSize", "edenTotalSize", "survivorUsedSize"},
     {"when"}},
    {"jdk.MetaspaceSummary",
     EventType::MetaspaceSummary,
     {"gcId", "metaspace.used", "metaspace.committed"},
     {"when"}},
    {"jdk.PromotionFailed", EventType::PromotionFailure, {"gcId"}},
    {"jdk.EvacuationFailed", EventType::PromotionFailure, {"gcId"}},
    {"jdk.ConcurrentModeFailure", EventType::ConcurrentModeFailure, {"gcId"}},
    {"jdk.TenuringDistribution", EventType::TenuringDistribution, {"gcId", "age", "size"}},
    {"jdk.GCCPUTime", EventType::GcCpuTime, {"gcId", "userTime", "systemTime", "realTime"}},
    {"jdk.ZAllocationStall", EventType::AllocationStall},
    {"jdk.SafepointBegin", EventType::SafepointBegin, {"safepointId"}},
    {"jdk.ExecuteVMOperation", EventType::VmOperation, {"safepointId", "safepoint"}, {"operation"}},
    {"jdk.SystemGC", EventType::SystemGc},
    {"jdk.OldObjectSample", EventType::OldObject, {}, {"object.type", "object"}},
    {"jdk.CPULoad", EventType::CpuLoad, {"jvmUser", "jvmSystem", "machineTotal"}},
    {"jdk.JavaThreadStatistics", EventType::ThreadStatistics, {"activeCount", "daemonCount"}},
    {"jdk.DirectBufferStatistics", EventType::DirectBufferStatistics, {"memoryUsed", "maxCapacity"}},
    {"jdk.ExceptionStatistics", EventType::ExceptionStatistics, {"throwables"}},
    {"jdk.JavaMonitorEnter", EventType::LockWait, {}, {"monitorClass", "previousOwner"}, minWaitDuration},
    {"jdk.ThreadPark", EventType::LockWait, {}, {"parkedClass"}, minWaitDuration},
    {"jdk.FileRead", EventType::FileIo, {}, {"path"}, minWaitDuration},
    {"jdk.FileWrite", EventType::FileIo, {}, {"path"}, minWaitDuration},
    {"jdk.FileForce", EventType::FileIo, {}, {"path"}, minWaitDuration},
    {"jdk.SocketRead", EventType::SocketIo, {"port"}, {"address"}, minWaitDuration},
    {"jdk.SocketWrite", EventType::SocketIo, {"port"}, {"address"}, minWaitDuration},
    {"jdk.DataLoss", EventType::DataLoss, {"amount"}},
    {"jdk.ActiveSetting", EventType::LockEventsEnabled},
};

} // namespace

const EventDefinition* findEventDefinition(std::string_view name)
{
    const auto* definition = std::ranges::find(eventDefinitions, name, &EventDefinition::name);
    return definition == std::end(eventDefinitions) ? nullptr : definition;
}

double RecordedEvent::getNumber(std::string_view field) const
{
    const auto index = static_cast<std::size_t>(std::ranges::find(definition->numberFields, field)
                                                - definition->numberFields.begin());
    return index < numbers.size() ? numbers[index] : unknownValue;
}

Bytes RecordedEvent::getSize(std::string_view field) const
{
    const double size = getNumber(field);
    return size >= 0 && size < static_cast<double>(maxSizeBytes) ? Bytes::fromDouble(size) : Bytes();
}

StringId RecordedEvent::getText(std::string_view field) const
{
    const auto index = static_cast<std::size_t>(std::ranges::find(definition->textFields, field)
                                                - definition->textFields.begin());
    return index < texts.size() ? texts[index] : StringId::None;
}

} // namespace gclens::jfr
