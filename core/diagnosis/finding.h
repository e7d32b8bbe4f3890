#pragma once

#include "core/units.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gclens {

enum class Severity : std::uint8_t { Note, Warning, Critical };
std::string_view toString(Severity severity);

/// A position in an input that supports a finding.
struct Evidence {
    std::string sourceName;
    SourceLocation location;
    /// The item at `location`, as its artifact numbers them: an event in a GC log. Empty for a plain line.
    std::optional<std::uint32_t> itemIndex = std::nullopt;
};

/// One problem, whichever kind of input showed it.
struct Finding {
    std::string_view id;
    Severity severity = Severity::Note;
    std::string title;
    std::string detail;
    std::string recommendation;
    std::vector<std::string> flags = {}; ///< Recommended options, in the syntax of the analysed JVM.
    std::string_view causedBy = {}; ///< The id of the root cause finding.
    std::vector<Evidence> evidence = {};
    /// The evidence shows a development over time only as a whole. Otherwise its first item is the strongest.
    bool isEvidenceSequence = false;
};

struct Diagnosis {
    std::vector<Finding> findings; ///< By descending severity; each cause precedes its consequences.
    std::string verdict; ///< One sentence.
    std::vector<std::string> skippedChecks; ///< Checks for which the input has insufficient data.
    std::vector<std::string_view> skippedRuleIds;

    const Finding* find(std::string_view id) const;
};

/// Returns "gc.log:120, 133, other.log:178".
std::string formatEvidenceLocations(const std::vector<Evidence>& evidence);

} // namespace gclens
