#pragma once

#include "core/string_pool.h"
#include "core/units.h"
#include "logparse/model/gc_cause.h"

#include <array>
#include <bit>
#include <string_view>
#include <vector>

namespace gclens {

enum class EventKind : std::uint8_t {
    // Pauses.
    Young,
    Mixed,
    Full,
    InitialMark,
    Remark,
    Cleanup,
    Relocate, ///< A short ZGC or Shenandoah pause before or after relocation.
    Degenerated,
    OtherPause,
    // Not pauses.
    Concurrent, ///< One phase that ran concurrently with the application.
    Cycle, ///< A concurrent cycle. It spans its phases and pauses.
    Stall, ///< An allocation stall of one thread.
    Safepoint, ///< Its duration includes the pauses logged directly before it, if any.
    OutOfMemory,
    StackOverflow,
    Sample, ///< A jstat row, or a heap usage sample outside any collection.
};

constexpr std::size_t pauseKindCount = static_cast<std::size_t>(EventKind::OtherPause) + 1;

constexpr std::size_t eventKindCount = static_cast<std::size_t>(EventKind::Sample) + 1;

constexpr bool isPause(EventKind kind)
{
    return kind <= EventKind::OtherPause;
}

/// Returns the name used in exports: "young", "initial-mark".
std::string_view toString(EventKind kind);

/// The names of the Young GCs that precede and follow a concurrent cycle of G1.
namespace g1_pause_names {
constexpr std::string_view concurrentStart = "Pause Young (Concurrent Start)";
constexpr std::string_view prepareMixed = "Pause Young (Prepare Mixed)";
constexpr std::string_view initialMark = "Pause Young (Initial Mark)"; ///< Concurrent Start, up to JDK 10.
} // namespace g1_pause_names

enum class Marker : std::uint8_t {
    PromotionFailure,
    ConcurrentModeFailure,
    ConcurrentModeInterrupted,
    OldGenFull,
    AllocationStall,
    Pinned, ///< G1 could not evacuate regions pinned by JNI. It does not indicate a lack of space.
    Aborted,
    Explicit, ///< Caused by System.gc() or jcmd GC.run.
    OldGenMarked, ///< A concurrent cycle has marked the old generation and is reclaiming its garbage.
    MissingTimestamp, ///< The line has no timestamp. The previous event's start time is used for ordering.
};

constexpr std::size_t markerCount = static_cast<std::size_t>(Marker::MissingTimestamp) + 1;

class Markers {
public:
    constexpr Markers() = default;
    constexpr Markers(Marker marker)
        : m_bits(static_cast<std::uint16_t>(1U << static_cast<unsigned>(marker)))
    {
    }

    bool operator==(const Markers&) const = default;
    constexpr bool hasAny() const { return m_bits != 0; }
    constexpr bool contains(Marker marker) const { return (m_bits & Markers(marker).m_bits) != 0; }
    constexpr void add(Markers others) { m_bits |= others.m_bits; }
    template <typename Visitor>
    void forEach(Visitor visitor) const
    {
        for (unsigned remainingBits = m_bits; remainingBits != 0; remainingBits &= remainingBits - 1)
            visitor(static_cast<Marker>(std::countr_zero(remainingBits)));
    }

    /// Returns the names used in exports: "promotion-failure", "old-full".
    std::vector<std::string_view> getNames() const;

private:
    std::uint16_t m_bits = 0;
};

/// Metaspace also represents PermGen.
enum class MemoryPool : std::uint8_t { Heap, Young, Old, Metaspace, Eden, From, To, ClassSpace };

/// The pools for which events store sizes. The others occur only in a HeapSnapshot.

inline constexpr std::array eventMemoryPools{MemoryPool::Heap, MemoryPool::Young, MemoryPool::Old,
                                             MemoryPool::Metaspace};

/// One value for each of eventMemoryPools.
template <typename T>
class PerMemoryPool {
public:
    constexpr T& operator[](MemoryPool pool) { return m_values[static_cast<std::size_t>(pool)]; }
    constexpr const T& operator[](MemoryPool pool) const { return m_values[static_cast<std::size_t>(pool)]; }

private:
    std::array<T, eventMemoryPools.size()> m_values{};
};

/// The used size before and after an event, and the committed size after it. In a sample, `usedBefore` equals
/// `usedAfter`.
struct OccupancyChange {
    Bytes usedBefore;
    Bytes usedAfter;
    Bytes committed;

    constexpr bool hasAnyValue() const
    {
        return usedBefore.hasValue() || usedAfter.hasValue() || committed.hasValue();
    }
};

struct CpuTimes {
    /// CPU times have a resolution of 10 ms, so their ratios are unreliable below this duration.
    static constexpr Duration minMeasurableDuration = 100ms;

    Duration user;
    Duration sys;
    Duration real;
};

/// Objects that survive `threshold` young GCs are promoted to the old generation.
struct Tenuring {
    std::uint8_t threshold = 0;
    std::uint8_t maxThreshold = 0;
};

/// A timed sub-phase of a pause.
struct Phase {
    StringId name = StringId::None;
    Duration duration;
};

/// The total size of the objects in the survivor space that have survived `age` collections.
struct AgeTableEntry {
    std::uint8_t age = 0;
    Bytes size;
};

/// One event with all its fields, as a parser produces it. EventTable stores it in columns.
struct Event {
    EventKind kind = EventKind::OtherPause;
    GcCause gcCause = GcCause::None; ///< LogBuilder derives it from `cause`.
    Markers markers;
    StringId name = StringId::None; ///< The logged name, if `kind` does not determine it.
    StringId cause = StringId::None; ///< As logged. Also a safepoint's operation or an error's message.
    std::optional<Tenuring> tenuring;
    SourceLocation location;
    Count gcId; ///< The n of "GC(n)", or of "#n: " with -XX:+PrintGCID.
    Duration start; ///< Relative to the run's time base.
    Duration duration;
    WallTime date;
    PerMemoryPool<OccupancyChange> occupancy;
    OccupancyChange humongous; ///< The part of G1's old generation that is in humongous regions.
    CpuTimes cpu;
    Bytes promoted; ///< Set only if logged.
    Bytes reclaimed; ///< Set only if logged. For a concurrent cycle it differs from usedBefore - usedAfter.
    Bytes live; ///< Set only if logged: the size that a cycle marked as reachable in all generations.
    Duration timeToSafepoint; ///< The time that threads took to reach the safepoint.
};

} // namespace gclens
