#include "core/diagnosis/finding.h"

#include <algorithm>
#include <utility>

namespace gclens {

std::string_view toString(Severity severity)
{
    switch (severity) {
    case Severity::Note: return "note";
    case Severity::Warning: return "warning";
    case Severity::Critical: return "critical";
    }
    return {};
}

const Finding* Diagnosis::find(std::string_view id) const
{
    const auto found = std::ranges::find(findings, id, &Finding::id);
    return found == findings.end() ? nullptr : &*found;
}

std::string formatEvidenceLocations(const std::vector<Evidence>& evidence)
{
    std::string text;
    std::optional<std::uint32_t> sourceIndex;
    for (const Evidence& item : evidence) {
        if (item.location.lineNumber == 0 && text.ends_with(item.sourceName))
            continue;
        text += text.empty() ? "" : ", ";
        if (item.location.lineNumber == 0) { // A binary input has no lines.
            text += item.sourceName;
            sourceIndex.reset();
            continue;
        }
        if (std::exchange(sourceIndex, item.location.sourceIndex) != item.location.sourceIndex)
            text += item.sourceName + ':';
        text += std::to_string(item.location.lineNumber);
    }
    return text;
}

} // namespace gclens
