#pragma once

#include "jfr/recording.h"

namespace gclens::jfr {

enum class ProfileKind : std::uint8_t { Allocation, Cpu, Lock };

inline constexpr std::array profileKinds{ProfileKind::Allocation, ProfileKind::Cpu, ProfileKind::Lock};

/// Returns the value of `profile --kind`.
std::string_view toString(ProfileKind kind);
/// Returns a size, a sample count or a duration.
std::string formatWeight(ProfileKind kind, double weight);
/// Returns how to record the events of `kind`.
std::string_view describeMissingSamples(ProfileKind kind);
/// Returns the source that `recording` has for `kind`.
SampleSource selectSampleSource(const Recording& recording, ProfileKind kind);

/// A range of a recording. An unknown bound does not restrict it.
struct RecordingSlice {
    RecordingPtr recording;
    TimeRange time = {};
};

/// The slices must not overlap, and their recordings must have been read together.
using RecordingSlices = std::vector<RecordingSlice>;

struct ProfileFilter {
    ProfileKind kind = ProfileKind::Allocation;
    std::vector<std::string> threads = {}; ///< Empty selects all.
    std::vector<std::string> classes = {}; ///< Empty selects all.
    double minSampleWeight = 0;
    bool excludesInflatedSamples = false; ///< See Recording::inflatedSamples.
};

struct StackTotals {
    StackId stack = StackId::None;
    Totals totals;
};

struct NamedTotals {
    std::string_view name;
    Totals totals;
};

/// The selected samples, summed by stack, class and thread. Immutable.
struct Profile {
    ProfileKind kind = ProfileKind::Allocation;
    std::shared_ptr<const Symbols> symbols; ///< Owns all names. Never null.
    Totals totals = {};
    Totals inflated = {}; ///< Of the selected inflated samples, whether or not `totals` includes them.
    std::vector<StackTotals> stacks = {};
    // Each of these two ignores its own part of the filter, so that it lists the alternatives. Highest first.
    std::vector<NamedTotals> classes = {};
    std::vector<NamedTotals> threads = {};

    /// Returns NaN if the profile is empty.
    double computeRatio(double weight) const
    {
        return totals.weight > 0 ? weight / totals.weight : unknownValue;
    }
};

/// The time grows with the sites of the chunks in `slices`, and with the samples of those at their ends.
Profile computeProfile(const RecordingSlices& slices, const ProfileFilter& filter);

/// Returns notes on what distorts `profile`: inflated samples, and missing or truncated stacks.
std::vector<std::string> listProfileWarnings(const Profile& profile, const ProfileFilter& filter);

struct MethodTotals {
    std::string_view name;
    Totals self; ///< As the top frame.
    Totals total; ///< Anywhere in the stack, once for each sample.
    double baselineSelfWeight = 0;
    double baselineTotalWeight = 0;
};

/// By descending `self`, then `total`. Includes the methods that only `baseline` has.
std::vector<MethodTotals> computeMethodTotals(const Profile& profile, const Profile* baseline = nullptr);

/// Returns the difference of two ratios in percentage points: "+3.2 pp".
std::string formatRatioChange(double ratioChange);

/// A recursive call counts once for each sample. Highest first.
struct MethodNeighbours {
    std::vector<NamedTotals> callers;
    std::vector<NamedTotals> callees;
};

MethodNeighbours findNeighbours(const Profile& profile, std::string_view method);

} // namespace gclens::jfr
