#pragma once

#include "core/string_pool.h"
#include "core/units.h"

#include <variant>

// The values that a log has for an event in addition to those of the EventTable.

namespace gclens {

/// A quantity in four bytes. It keeps seven significant digits, which is more than any view shows.
template <typename Unit>
class Rounded {
public:
    Rounded() = default;
    Rounded(Unit value)
        : m_count(static_cast<float>(value.toDouble()))
    {
    }
    Unit getValue() const { return Unit::fromDouble(m_count); }

private:
    float m_count = std::numeric_limits<float>::quiet_NaN();
};

/// The phases of a pause are in preorder.
struct PhaseEntry {
    StringId name = StringId::None;
    std::uint8_t depth = 0;
    Rounded<Duration> duration; ///< For a parallel phase, the average of its workers.
    Rounded<Duration> workerMin;
    Rounded<Duration> workerMax;
};

enum class G1Space : std::uint8_t { Eden, Survivor, Old, Humongous };
constexpr std::size_t g1SpaceCount = 4;

/// Unified logging gives region counts.
struct RegionEntry {
    G1Space space = G1Space::Eden;
    std::int32_t countBefore = 0;
    std::int32_t countAfter = 0;
    std::int32_t targetCount = 0;
};

/// JDK 8 gives the sizes of eden and the survivors.
struct SpaceEntry {
    G1Space space = G1Space::Eden;
    Rounded<Bytes> usedBefore;
    Rounded<Bytes> usedAfter;
};

struct IhopEntry {
    Rounded<Bytes> threshold;
};

enum class ReferenceType : std::uint8_t { Soft, Weak, Final, Phantom, JniWeak };
constexpr std::size_t referenceTypeCount = 5;

struct ReferenceEntry {
    ReferenceType type = ReferenceType::Soft;
    Rounded<Count> encounteredCount;
    Rounded<Count> discoveredCount;
    Rounded<Count> enqueuedCount;
    Rounded<Duration> duration;
};

/// One row of the heap statistics of ZGC, or Shenandoah's "Collectable Garbage".
struct CycleSizeEntry {
    bool isOldGeneration = false;
    Rounded<Bytes> live;
    Rounded<Bytes> garbage;
    Rounded<Bytes> reclaimed;
};

/// One row of ZGC's age table, in which eden has age 0, or of Shenandoah's age census.
struct AgeEntry {
    std::uint8_t age = 0;
    Rounded<Bytes> live;
    Rounded<Bytes> garbage;
};

struct TenuringThresholdEntry {
    std::uint8_t threshold = 0;
};

/// The thread of a stall, or a thread that Shenandoah's pacer has delayed by `pacingTime`.
struct ThreadEntry {
    StringId name = StringId::None;
    Rounded<Duration> pacingTime;
};

/// The pause or phase belongs to the old generation part of a ZGC major collection.
struct OldGenerationEntry { };

using DetailEntry
    = std::variant<std::monostate, PhaseEntry, RegionEntry, SpaceEntry, IhopEntry, ReferenceEntry,
                   CycleSizeEntry, AgeEntry, TenuringThresholdEntry, ThreadEntry, OldGenerationEntry>;

} // namespace gclens
