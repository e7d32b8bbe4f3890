#include "logparse/model/source_locations.h"

#include "core/diagnosis/finding.h"

namespace gclens {

std::string formatSourceLocations(const GcLog& log, const std::vector<SourceLocation>& locations)
{
    std::vector<Evidence> evidence;
    evidence.reserve(locations.size());
    for (const SourceLocation location : locations)
        evidence.push_back({log.sources[location.sourceIndex].name, location});
    return formatEvidenceLocations(evidence);
}

} // namespace gclens
