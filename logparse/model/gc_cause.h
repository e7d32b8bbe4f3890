#pragma once

#include <cstdint>
#include <string_view>

namespace gclens {

/// The causes of a collection that the parsers or the analysis distinguish. Events also keep the logged text,
/// as causes are an open set.
enum class GcCause : std::uint8_t {
    None, ///< The log gives no cause.
    Other,
    AllocationFailure,
    AllocationRate,
    Ergonomics,
    GcLocker,
    Proactive,
    Warmup,
    SystemGc,
    DiagnosticCommand, ///< jcmd GC.run.
    HeapDump,
    HeapInspection,
    Jvmti,
    MetaspaceThreshold,
    MetaspaceExhausted, ///< The last attempt to free Metaspace or PermGen before an OutOfMemoryError.
    CmsInitialMark,
    CmsFinalRemark,
    G1CompactionPause,
    G1EvacuationPause,
    G1HumongousAllocation,
};

/// The message of an OutOfMemory event for an allocation that the JVM abandoned because of the GCLocker.
constexpr std::string_view gcLockerFailureMessage = "Retried waiting for GCLocker too often";

/// Classifies the text of a cause, such as "Allocation Failure".
GcCause parseGcCause(std::string_view text);

constexpr bool isExplicitGc(GcCause cause)
{
    return cause == GcCause::SystemGc || cause == GcCause::DiagnosticCommand;
}

constexpr bool isCausedByTool(GcCause cause)
{
    return cause == GcCause::HeapDump || cause == GcCause::HeapInspection;
}

constexpr bool isCausedByMetaspace(GcCause cause)
{
    return cause == GcCause::MetaspaceThreshold || cause == GcCause::MetaspaceExhausted;
}

} // namespace gclens
