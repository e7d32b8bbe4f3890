#pragma once

#include "core/diagnosis/finding.h"
#include "core/diagnosis/metric.h"

#include <nlohmann/json.hpp>

#include <span>

// What the JSON outputs share. Include it only in this directory, as nlohmann::json compiles slowly.
namespace gclens {

using Json = nlohmann::ordered_json;

inline std::string formatJson(const Json& document)
{
    // Escape non-ASCII characters: terminals interpret C1 control characters as commands.
    return document.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

// nlohmann::json serializes NaN as null, so doubles and durations need no overload.
template <typename Unit>
Json toJson(Quantity<Unit> quantity)
{
    return quantity.hasValue() ? Json(quantity.getCount()) : Json();
}

inline Json toJson(const MetricDescriptor& metric, double value)
{
    return metric.isIntegral() ? toJson(Count::fromDouble(value)) : Json(value);
}

/// An empty `text` is unknown.
inline Json toJson(std::string_view text)
{
    return text.empty() ? Json() : Json(text);
}

inline Json buildFindingJson(const Finding& finding)
{
    Json evidence = Json::array();
    for (const Evidence& item : finding.evidence) {
        const std::uint32_t lineNumber = item.location.lineNumber;
        evidence.push_back({{"file", item.sourceName}, {"line", lineNumber > 0 ? Json(lineNumber) : Json()}});
    }
    return {{"id", finding.id},
            {"severity", toString(finding.severity)},
            {"title", finding.title},
            {"detail", finding.detail},
            {"advice", finding.recommendation},
            {"flags", finding.flags},
            {"evidence", evidence},
            {"caused_by", finding.causedBy.empty() ? Json() : Json(finding.causedBy)}};
}

/// By descending severity.
inline Json buildFindingsJson(std::span<const Finding> findings)
{
    Json array = Json::array();
    for (const Severity severity : {Severity::Critical, Severity::Warning, Severity::Note}) {
        for (const Finding& finding : findings) {
            if (finding.severity == severity)
                array.push_back(buildFindingJson(finding));
        }
    }
    return array;
}

} // namespace gclens
