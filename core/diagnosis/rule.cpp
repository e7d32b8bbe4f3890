#include "core/diagnosis/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace gclens {

std::string joinProblemTitles(const Diagnosis& diagnosis)
{
    std::string text;
    for (const Finding& finding : diagnosis.findings) {
        if (finding.severity > Severity::Note && finding.causedBy.empty())
            text += (text.empty() ? "" : " ") + finding.title + '.';
    }
    return text;
}

std::vector<Finding> groupByRootCause(std::vector<Finding> findings)
{
    std::vector<std::vector<Finding>> groups;
    for (Finding& finding : findings) {
        const auto group
            = std::ranges::find(groups, finding.causedBy,
                                [](const std::vector<Finding>& candidate) { return candidate.front().id; });
        if (group == groups.end()) {
            groups.emplace_back().push_back(std::move(finding));
            continue;
        }
        // A recommendation for a consequence would address only the symptom, and could contradict the
        // recommendation for the root cause.
        Finding& root = group->front();
        root.severity = std::max(root.severity, finding.severity);
        finding.recommendation
            = fmt::format("This is a consequence of \"{}\". Fix that cause first.", root.title);
        finding.flags.clear();
        group->push_back(std::move(finding));
    }
    std::ranges::stable_sort(groups, std::greater(),
                             [](const std::vector<Finding>& group) { return group.front().severity; });
    for (std::vector<Finding>& group : groups)
        std::ranges::stable_sort(group, std::greater(), &Finding::severity);
    return groups | std::views::join | std::views::as_rvalue | std::ranges::to<std::vector>();
}

} // namespace gclens
