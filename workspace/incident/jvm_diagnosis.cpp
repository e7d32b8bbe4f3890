#include "workspace/incident/jvm_diagnosis.h"

#include "core/diagnosis/rule.h"
#include "logparse/model/source_path.h"
#include "workspace/incident/chain_builder.h"
#include "workspace/incident/dump_pauses.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace gclens {
namespace {

struct ChainRule {
    std::string_view id;
    void (*build)(ChainBuilder&);
};

/// A chain precedes those whose findings it can explain.
constexpr ChainRule chainRules[] = {
    {"metaspace", buildMetaspaceChain},
    {"heap", buildHeapChain},
    {"native-memory", buildNativeMemoryChain},
    {"freeze", buildLockChain},
    {"freeze", buildSafepointChain},
    {"cpu", buildGcOverheadChain},
    {"cpu", buildHotThreadChain},
};

/// A root cause with its consequences, and what the verdict says about it.
struct Problem {
    std::vector<Finding> findings = {};
    ArtifactList origins = {};
    std::optional<CausalChain> chain = std::nullopt;
    std::string text = {};

    Severity getSeverity() const { return findings.empty() ? Severity::Note : findings.front().severity; }
};

/// `duplicate` is the same problem as `finding`, as `origin` shows it.
void addDuplicate(Finding& finding, const Finding& duplicate, const Artifact& origin)
{
    finding.severity = std::max(finding.severity, duplicate.severity);
    finding.detail += fmt::format("\nIn {}: {}.{}", origin.formatFileNames(), duplicate.title,
                                  finding.id == "out-of-memory" ? "" : ' ' + duplicate.detail);
    // It gets no item index, which would be read as one of the first finding's artifact, and a source index
    // of its own.
    finding.evidence.push_back(
        {origin.getSourceNames().front(),
         {~static_cast<std::uint32_t>(finding.evidence.size()),
          duplicate.evidence.empty() ? 0 : duplicate.evidence.front().location.lineNumber}});
}

class JvmDiagnoser {
public:
    JvmDiagnoser(const LogView& view, const GcDiagnosis& logDiagnosis,
                 std::vector<DiagnosedArtifact> artifacts)
        : m_view(view)
        , m_logDiagnosis(logDiagnosis)
        , m_artifacts(std::move(artifacts))
        , m_isLogReported(isLogReported(view.getLog(), !m_artifacts.empty()))
    {
    }

    JvmDiagnosis diagnose()
    {
        JvmDiagnosis result;
        std::vector<ProcessEvidence> processes
            = groupEvidenceByProcess(m_view, m_logDiagnosis, m_artifacts, result.conflicts);
        for (ProcessEvidence& process : processes) {
            reconcileDumps(process, result.conflicts);
            addChains(process, processes.size() > 1 || (!process.run && m_isLogReported));
        }
        const Run* run = findWorstRun(m_view.getLog(), m_logDiagnosis);
        if (run && std::ranges::none_of(processes, [&](const ProcessEvidence& process) {
                return process.run && &process.run->getRun() == run;
            }))
            addChains({RunIdentity(m_view.getLog(), *run), &m_view, &m_logDiagnosis}, false);
        if (m_isLogReported)
            addOtherProblems(nullptr);
        for (const DiagnosedArtifact& artifact : m_artifacts)
            addOtherProblems(&artifact);
        std::ranges::stable_sort(m_problems, {},
                                 [this](const Problem& problem) { return computeSortKey(problem); });
        if (!m_problems.empty())
            result.missingLink = m_problems.front().chain.and_then(
                [](const CausalChain& chain) { return chain.missingLink; });

        result.conclusion = formatConclusion();
        for (Problem& problem : m_problems) {
            result.findings.append_range(problem.findings);
            result.origins.append_range(problem.origins);
            if (problem.chain)
                result.chains.push_back(*std::move(problem.chain));
        }
        result.verdict
            = result.conclusion + (result.missingLink ? ' ' + result.missingLink->formatSentence() : "");
        if (m_isLogReported)
            result.skippedChecks = m_logDiagnosis.skippedChecks;
        for (const DiagnosedArtifact& artifact : m_artifacts)
            result.skippedChecks.append_range(artifact.diagnosis.skippedChecks);
        result.artifacts = std::move(m_artifacts);
        return result;
    }

private:
    /// By descending severity; then the chains across artifacts, the log's findings in its own order, and the
    /// rest.
    std::pair<int, std::ptrdiff_t> computeSortKey(const Problem& problem) const
    {
        const std::vector<Finding>& logFindings = m_logDiagnosis.findings;
        const std::ptrdiff_t rank = !problem.text.empty() ? -1
            : problem.origins.front()
            ? std::ssize(logFindings)
            : std::ranges::find(logFindings, problem.findings.front().id, &Finding::id) - logFindings.begin();
        return {-std::to_underlying(problem.getSeverity()), rank};
    }

    /// Two chains can rest on the same fact, such as the largest field of a dump.
    bool isStated(const ChainLink& link) const
    {
        return link.origin && std::ranges::any_of(m_problems, [&](const Problem& problem) {
                   return problem.chain
                       && std::ranges::any_of(problem.chain->links, [&](const ChainLink& earlier) {
                              return earlier.origin == link.origin && earlier.text == link.text;
                          });
               });
    }

    /// `namesFiles` keeps the chains of two processes from reading as one.
    void addChains(const ProcessEvidence& process, bool namesFiles)
    {
        for (const ChainRule& rule : chainRules) {
            ChainBuilder builder(rule.id, process, m_coveredFindings);
            rule.build(builder);
            std::erase_if(builder.chain.links, [this](const ChainLink& link) { return isStated(link); });
            if (builder.chain.links.empty())
                continue;
            Problem problem = mergeFindings(builder);
            if (const auto link = std::ranges::find_if(builder.chain.links, &ChainLink::isFromArtifact);
                link != builder.chain.links.end())
                problem.text = (namesFiles ? fmt::format("In {}: ", link->origin->formatFileNames()) : "")
                    + builder.chain.formatText();
            problem.chain = std::move(builder.chain);
            m_problems.push_back(std::move(problem));
            m_coveredFindings.append_range(builder.coveredFindings);
        }
    }

    /// Makes the first covered finding the root of the others, and one finding of those with the same id.
    static Problem mergeFindings(const ChainBuilder& builder)
    {
        std::vector<Finding> findings;
        std::map<std::string_view, std::shared_ptr<const Artifact>> originsById;
        for (const auto& [origin, id, severity] : builder.coveredFindings) {
            Finding finding = *(origin ? origin->diagnosis : *builder.process.logDiagnosis).find(id);
            if (originsById.try_emplace(id, origin ? origin->artifact : nullptr).second) {
                finding.causedBy = findings.empty() ? "" : findings.front().id;
                findings.push_back(std::move(finding));
                continue;
            }
            Finding& first = *std::ranges::find(findings, id, &Finding::id);
            if (!origin) { // The log's finding has the events.
                finding.causedBy = first.causedBy;
                std::swap(first, finding);
            }
            addDuplicate(first, finding,
                         origin ? *origin->artifact : *std::exchange(originsById[id], nullptr));
        }
        if (!findings.empty() && !builder.chain.recommendation.empty())
            findings.front().recommendation = builder.chain.recommendation;
        Problem problem{groupByRootCause(std::move(findings))};
        for (const Finding& finding : problem.findings)
            problem.origins.push_back(originsById.at(finding.id));
        return problem;
    }

    /// Adds the findings of one artifact that are in no chain.
    void addOtherProblems(const DiagnosedArtifact* origin)
    {
        bool isRootListed = false;
        for (Finding finding : (origin ? origin->diagnosis : m_logDiagnosis).findings) {
            // A chain can have the same finding of another run, which does not stand for a more severe one.
            const bool isCovered = std::ranges::any_of(m_coveredFindings, [&](const CoveredFinding& covered) {
                return covered.origin == origin && covered.id == finding.id
                    && covered.severity >= finding.severity;
            });
            isRootListed = isRootListed && !finding.causedBy.empty();
            if (isCovered)
                continue;
            if (!std::exchange(isRootListed, true)) {
                finding.causedBy = {};
                m_problems.emplace_back();
            }
            m_problems.back().findings.push_back(std::move(finding));
            m_problems.back().origins.push_back(origin ? origin->artifact : nullptr);
        }
    }

    /// An artifact's own verdict stands for all its problems, unless a chain states some of them.
    std::string formatProblem(const Problem& problem, std::set<const Artifact*>& statedArtifacts) const
    {
        if (!problem.text.empty())
            return problem.text;
        const Artifact* artifact = problem.origins.front().get();
        const auto hasStatedFinding = [&](const Problem& other) {
            return !other.text.empty()
                && std::ranges::contains(other.origins, artifact, &std::shared_ptr<const Artifact>::get);
        };
        std::string text = problem.findings.front().title + '.';
        if (std::ranges::none_of(m_problems, hasStatedFinding)) {
            if (!statedArtifacts.insert(artifact).second)
                return {};
            text = artifact
                ? std::ranges::find(m_artifacts, problem.origins.front(), &DiagnosedArtifact::artifact)
                      ->diagnosis.verdict
                : m_logDiagnosis.verdict;
        }
        const std::vector<SourceInfo>& sources = m_view.getLog().sources;
        const bool isOnlySource = artifact
            && ((!m_isLogReported && m_artifacts.size() == 1)
                || (sources.size() == 1 && artifact->getSourceNames().front() == sources.front().name));
        return artifact && !isOnlySource ? fmt::format("In {}: {}", artifact->formatFileNames(), text) : text;
    }

    /// States each problem, the most severe first. Without any, the verdict of the first input stands for
    /// all.
    std::string formatConclusion() const
    {
        const bool hasProblem = !m_problems.empty() && m_problems.front().getSeverity() > Severity::Note;
        std::vector<std::string> sentences;
        if (!hasProblem)
            sentences.push_back(m_isLogReported ? m_logDiagnosis.verdict
                                                : m_artifacts.front().diagnosis.verdict);
        std::set<const Artifact*> statedArtifacts;
        for (const Problem& problem : m_problems) {
            if (problem.getSeverity() > Severity::Note || (!hasProblem && !problem.text.empty()))
                sentences.push_back(formatProblem(problem, statedArtifacts));
        }
        std::erase(sentences, "");
        return fmt::to_string(fmt::join(sentences, " "));
    }

    const LogView& m_view;
    const GcDiagnosis& m_logDiagnosis;
    std::vector<DiagnosedArtifact> m_artifacts;
    bool m_isLogReported;
    std::vector<CoveredFinding> m_coveredFindings;
    std::vector<Problem> m_problems;
};

} // namespace

std::string ChainLink::formatCitation() const
{
    std::vector<Evidence> evidence = finding.evidence;
    for (Evidence& item : evidence)
        item.sourceName = std::string(getSourceFileName(item.sourceName));
    return formatEvidenceLocations(evidence) + (basis.empty() ? "" : ": " + basis);
}

std::string MissingLink::formatSentence() const
{
    if (!captureKind)
        return fmt::format("{}, start the JVM with {}.", purpose, command);
    return fmt::format("{}, run \"{}\"{}{}.", purpose, command, condition.empty() ? "" : " ", condition);
}

std::string CausalChain::formatText() const
{
    return fmt::to_string(fmt::join(links | std::views::transform(&ChainLink::text), " "));
}

std::vector<const ChainLink*> JvmDiagnosis::listStatedLinks() const
{
    std::vector<const ChainLink*> links;
    for (const CausalChain& chain : chains) {
        // A single link is a finding, which has its evidence.
        if (chain.links.size() > 1 && std::ranges::any_of(chain.links, &ChainLink::isFromArtifact)
            && conclusion.contains(chain.formatText()))
            links.append_range(chain.links
                               | std::views::transform([](const ChainLink& link) { return &link; }));
    }
    return links;
}

bool isLogReported(const GcLog& log, bool hasOtherArtifacts)
{
    return !hasOtherArtifacts || log.events.size() > 0 || !log.histograms.empty();
}

JvmDiagnosis diagnoseJvm(const LogView& view, const GcDiagnosis& logDiagnosis,
                         std::vector<DiagnosedArtifact> artifacts)
{
    const bool hasDump = std::ranges::any_of(
        artifacts, [](const DiagnosedArtifact& item) { return item.dumpFacts != nullptr; });
    const std::optional<GcDiagnosis> discounted
        = hasDump ? discountDumpPauses(view, logDiagnosis) : std::nullopt;
    return JvmDiagnoser(view, discounted ? *discounted : logDiagnosis, std::move(artifacts)).diagnose();
}

} // namespace gclens
