#include "logparse/model/gc_cause.h"

#include <utility>

namespace gclens {

GcCause parseGcCause(std::string_view text)
{
    using enum GcCause;
    static constexpr std::pair<std::string_view, GcCause> causes[] = {
        {"", None},
        {"Allocation Failure", AllocationFailure},
        {"Allocation Rate", AllocationRate},
        {"Ergonomics", Ergonomics},
        {"GCLocker Initiated GC", GcLocker},
        {"Proactive", Proactive},
        {"Warmup", Warmup},
        {"System.gc()", SystemGc},
        {"System", SystemGc}, // JDK 7.
        {"Diagnostic Command", DiagnosticCommand},
        {"Heap Dump Initiated GC", HeapDump},
        {"Heap Inspection Initiated GC", HeapInspection},
        {"JvmtiEnv ForceGarbageCollection", Jvmti},
        {"Metadata GC Threshold", MetaspaceThreshold},
        {"Metadata GC Clear Soft References", MetaspaceExhausted},
        {"Last ditch collection", MetaspaceExhausted},
        {"Permanent Generation Full", MetaspaceThreshold},
        {"CMS Initial Mark", CmsInitialMark},
        {"CMS Final Remark", CmsFinalRemark},
        {"G1 Compaction Pause", G1CompactionPause},
        {"G1 Evacuation Pause", G1EvacuationPause},
        {"G1 Humongous Allocation", G1HumongousAllocation},
    };
    for (const auto& [name, cause] : causes) {
        if (name == text)
            return cause;
    }
    return Other;
}

} // namespace gclens
