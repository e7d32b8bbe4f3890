#pragma once

#include "core/diagnosis/finding.h"

#include <concepts>
#include <variant>

namespace gclens {

/// The rule was evaluated and found no problem.
struct NoFinding { };

/// The input lacks data that the rule requires.
struct InsufficientData {
    std::string description; ///< The check and the missing data: "throughput (no timestamps)".
};

/// The position of a rule's finding in a causal chain.
enum class CausalRole : std::uint8_t {
    External, ///< Lengthens pauses, regardless of what triggered them.
    Root,
    Intermediate, ///< Can be a consequence of an earlier rule and a cause of a later rule.
    Symptom,
};

/// Whether a finding can be the consequence of another, given the roles of their rules.
constexpr bool canCause(CausalRole cause, CausalRole effect)
{
    return effect == CausalRole::Symptom
        || (effect == CausalRole::Intermediate && cause != CausalRole::External);
}

/// A pure function of one kind of input. `Detection` can add what is needed to link causes within that input.
template <typename Context, std::derived_from<Finding> Detection = Finding>
struct Rule {
    using Result = std::variant<NoFinding, InsufficientData, Detection>;

    std::string_view id;
    Result (*evaluate)(const Context&);
    CausalRole role;
};

/// Returns the findings in the order of `rules`, and the skipped checks.
template <typename Context, std::size_t RuleCount>
Diagnosis evaluateRules(const Rule<Context> (&rules)[RuleCount], const Context& context)
{
    Diagnosis diagnosis;
    for (const Rule<Context>& rule : rules) {
        typename Rule<Context>::Result result = rule.evaluate(context);
        if (auto* finding = std::get_if<Finding>(&result)) {
            finding->id = rule.id;
            diagnosis.findings.push_back(std::move(*finding));
        } else if (auto* insufficientData = std::get_if<InsufficientData>(&result)) {
            diagnosis.skippedChecks.push_back(std::move(insufficientData->description));
            diagnosis.skippedRuleIds.push_back(rule.id);
        }
    }
    return diagnosis;
}

/// Returns the title of each root cause that is more than a note, as sentences.
std::string joinProblemTitles(const Diagnosis& diagnosis);

/// Returns the root causes by descending severity, each followed by its consequences. In `findings`, each
/// cause must precede the findings whose `causedBy` names it.
std::vector<Finding> groupByRootCause(std::vector<Finding> findings);

} // namespace gclens
