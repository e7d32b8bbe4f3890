#include "logparse/analysis/advice/flag_set.h"

#include "core/formatting.h"
#include "logparse/analysis/advice/advice.h"
#include "logparse/analysis/advice/flag_check.h"
#include "logparse/analysis/sizing/heap_sizes.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

// A smaller change is within the error of the model.
constexpr double minHeapChangeFactor = 1.1;
// Above this ratio of the memory, committing the whole heap can get the JVM killed.
constexpr double maxCommittedMemoryRatio = 0.8;

bool setsOption(std::string_view flag, std::string_view name)
{
    return parseJvmOption(flag).name == name;
}

bool setsHeapSize(std::string_view flag)
{
    return setsOption(flag, "MaxHeapSize") || setsOption(flag, "InitialHeapSize");
}

Bytes findProposedSize(const GcFinding& finding, std::string_view name)
{
    const auto found = std::ranges::find_if(finding.flags,
                                            [&](const std::string& flag) { return setsOption(flag, name); });
    return found == finding.flags.end() ? Bytes()
                                        : Bytes::fromDouble(parseOptionNumber(parseJvmOption(*found).value));
}

/// A rule's own -Xmx or -Xms states only which of the two should change.
HeapRequest getHeapRequest(const GcFinding& finding)
{
    if (finding.heapRequest != HeapRequest::None)
        return finding.heapRequest;
    return findProposedSize(finding, "MaxHeapSize").hasValue()    ? HeapRequest::MoreHeadroom
        : findProposedSize(finding, "InitialHeapSize").hasValue() ? HeapRequest::FixedSize
                                                                  : HeapRequest::None;
}

void insertHeapAdvice(GcFinding& finding, std::string_view advice)
{
    std::string& text = finding.recommendation;
    const std::size_t offset = std::min(finding.heapAdviceOffset, text.size());
    const std::string remainder = text.substr(std::min(text.find_first_not_of(' ', offset), text.size()));
    text.resize(offset);
    appendSentence(text, advice);
    appendSentence(text, remainder);
}

/// The heap flags that every finding with a HeapRequest shares.
struct HeapPlan {
    Bytes initialSize = {};
    Bytes maxSize = {}; ///< Unknown if -Xmx stays.
    Bytes youngGenSize = {};
    std::string reason = {}; ///< For the flags, or for their absence.
};

HeapPlan planResize(const JvmInfo& jvm, const sizing::HeapModel& model)
{
    const auto& [size, youngGenSize, reason] = model.getRecommendation();
    const Bytes containerSize = model.computeContainerSize(size);
    if (size > model.getCurrentHeapSize() && containerSize > jvm.physicalMemory) {
        return {.reason = fmt::format(
                    "A heap of {} needs a memory limit of {}, but the JVM has {}. Provide that memory first.",
                    formatBytes(size), formatBytes(containerSize), formatBytes(jvm.physicalMemory))};
    }
    // Without -Xms, the JVM expands the heap only after the problem has recurred.
    return {size, size, youngGenSize,
            fmt::format("Use a heap of {}, with a memory limit of at least {}. {}", formatBytes(size),
                        formatBytes(containerSize), reason)};
}

HeapPlan planInitialSize(const JvmInfo& jvm, const sizing::HeapModel& model)
{
    const sizing::HeapRecommendation& recommendation = model.getRecommendation();
    Bytes size = sizing::roundUpHeapSize(model.getPeakCommitted()).clampMin(recommendation.heapSize);
    // The JVM does not start if -Xms exceeds -Xmx.
    if (size > model.getCurrentHeapSize())
        size = model.getCurrentHeapSize();
    if (!(size >= mebibytes(1)) || size > jvm.physicalMemory * maxCommittedMemoryRatio)
        return {};
    return {.initialSize = size,
            .youngGenSize = size >= recommendation.heapSize ? recommendation.youngGenSize : Bytes(),
            .reason = fmt::format("Start with a heap of {}, so that the JVM does not have to expand it.",
                                  formatBytes(size))};
}

HeapPlan planHeap(const JvmInfo& jvm, const sizing::HeapModel& model, std::span<GcFinding* const> findings)
{
    const auto hasRequest = [&](HeapRequest request) {
        return std::ranges::any_of(
            findings, [&](const GcFinding* finding) { return getHeapRequest(*finding) == request; });
    };
    const sizing::HeapRecommendation& recommendation = model.getRecommendation();
    const Bytes size = recommendation.heapSize;
    if (model.isLeaking())
        return {.reason = std::string(sizing::leakReason)};
    const bool requestsLargerHeap
        = hasRequest(HeapRequest::MoreHeadroom) || hasRequest(HeapRequest::LowerOverhead);
    if (requestsLargerHeap ? size > model.getCurrentHeapSize() * minHeapChangeFactor
                           : hasRequest(HeapRequest::Smaller) && size < model.getCurrentHeapSize())
        return planResize(jvm, model);
    const bool expandsHeap = jvm.initialHeap * minHeapChangeFactor < size
        || size > model.getPeakCommitted() * minHeapChangeFactor;
    if (hasRequest(HeapRequest::FixedSize) || (requestsLargerHeap && expandsHeap))
        return planInitialSize(jvm, model);
    if (!requestsLargerHeap)
        return {};
    return {.youngGenSize = recommendation.youngGenSize,
            .reason = size.hasValue() ? "The max heap size is sufficient. " + recommendation.reason
                                      : recommendation.reason};
}

class FlagSetBuilder {
public:
    FlagSetBuilder(const RuleContext& context, const sizing::HeapModel& model, HeapPlan plan)
        : m_context(context)
        , m_run(context.run)
        , m_plan(std::move(plan))
        , m_finalHeapSize(m_plan.maxSize.valueOr(model.getCurrentHeapSize()))
    {
    }

    void addFinding(GcFinding& finding)
    {
        const HeapRequest request = getHeapRequest(finding);
        std::vector<std::string> proposedFlags = std::exchange(finding.flags, {});
        std::erase_if(proposedFlags, setsHeapSize);
        if (request != HeapRequest::None)
            addHeapFlags(finding, request);

        for (const std::string& flag : proposedFlags) {
            if (lacksPrerequisite(flag))
                continue;
            std::string reason = findFlagRejectionReason(m_context, flag);
            if (reason.empty())
                reason = findMemoryConflict(flag);
            if (reason.empty())
                addFlag(finding, flag, finding.title);
            else
                appendSentence(finding.recommendation,
                               fmt::format("{} is not among the flags: {}.", flag, reason));
        }
        for (const FlagChange& removal : finding.flagRemovals)
            addRemoval(removal);
    }

    /// Where several findings proposed one option, gives all of them the chosen value.
    void updateFlags(GcFinding& finding) const
    {
        for (std::string& flag : finding.flags)
            flag = findChange(parseJvmOption(flag).name)->proposed;
    }

    std::vector<FlagChange> takeChanges()
    {
        // -Xmn overrides NewRatio.
        if (findChange("NewRatio") != m_changes.end() && hasFixedYoungGenSize(m_run.jvm))
            addRemoval({.current = describeCurrentSetting(m_run.jvm, "NewSize"),
                        .reason = "It overrides -XX:NewRatio"});
        std::ranges::stable_partition(m_changes,
                                      [](const FlagChange& change) { return !change.proposed.empty(); });
        return std::move(m_changes);
    }

private:
    std::vector<FlagChange>::const_iterator findChange(std::string_view name) const
    {
        return std::ranges::find_if(m_changes, [&](const FlagChange& change) {
            return !change.proposed.empty() && setsOption(change.proposed, name);
        });
    }

    /// Returns true if `flag` is harmful without another option, which is neither proposed nor logged.
    bool lacksPrerequisite(std::string_view flag) const
    {
        // A lower SurvivorRatio shrinks eden. Without a fraction, CMS would start its cycles at 92 %
        // occupancy.
        constexpr std::string_view fraction = "CMSInitiatingOccupancyFraction";
        return (setsOption(flag, "SurvivorRatio") && findChange("NewSize") == m_changes.end())
            || (setsOption(flag, "UseCMSInitiatingOccupancyOnly") && findChange(fraction) == m_changes.end()
                && !m_run.jvm.findFlag(fraction));
    }

    std::string findMemoryConflict(std::string_view flag) const
    {
        const JvmOption option = parseJvmOption(flag);
        const Bytes size = Bytes::fromDouble(parseOptionNumber(option.value));
        if ((option.name == "NewSize" && !(size * 2 <= m_finalHeapSize))
            || (option.name == "G1HeapRegionSize" && !(size * sizing::minRegionCount <= m_finalHeapSize)))
            return "it requires a larger heap";
        if (option.name == "AlwaysPreTouch"
            && m_plan.initialSize.valueOr(m_finalHeapSize)
                > m_run.jvm.physicalMemory * maxCommittedMemoryRatio)
            return fmt::format("the heap would take nearly all of the {} of memory",
                               formatBytes(m_run.jvm.physicalMemory));
        return {};
    }

    void addHeapFlags(GcFinding& finding, HeapRequest request)
    {
        const JvmInfo& jvm = m_run.jvm;
        const std::size_t previousFlagCount = finding.flags.size();
        const auto addSizeFlag = [&](std::string_view prefix, Bytes size, const std::string& reason) {
            if (size.hasValue())
                addFlag(finding, fmt::format("{}{}", prefix, formatOptionSize(size)), reason);
        };
        if (m_plan.maxSize.hasValue() || !(m_plan.initialSize < jvm.initialHeap * minHeapChangeFactor))
            addSizeFlag("-Xms", m_plan.initialSize,
                        m_plan.maxSize.hasValue() ? "Equal to -Xmx, so that no GC has to resize the heap"
                                                  : finding.title);
        addSizeFlag("-Xmx", m_plan.maxSize, finding.title);
        if (m_plan.maxSize < jvm.maxHeap && !jvm.findFlag("MaxDirectMemorySize"))
            addSizeFlag("-XX:MaxDirectMemorySize=", jvm.maxHeap,
                        "Keeps the present limit, whose default is -Xmx; omit it if you set your own");
        if (m_plan.youngGenSize.hasValue() && hasFixedOldGeneration(jvm.collector)
            && !(m_plan.youngGenSize == findSizeFlag(jvm, "NewSize"))
            && m_plan.youngGenSize * 2 <= m_finalHeapSize)
            addSizeFlag("-Xmn", m_plan.youngGenSize, "The young generation that the heap size assumes");
        else if (jvm.collector == Collector::G1 && hasFixedYoungGenSize(jvm) && m_plan.maxSize.hasValue())
            addRemoval({.current = describeCurrentSetting(jvm, "NewSize"),
                        .reason = "G1 should size the young generation for the new heap"});
        // A plan for -Xms that is in effect already needs no mention.
        const bool isInEffect = m_plan.initialSize.hasValue() && finding.flags.size() == previousFlagCount;
        if (!isInEffect && (request != HeapRequest::FixedSize || m_plan.initialSize.hasValue()))
            insertHeapAdvice(finding, m_plan.reason);
    }

    void addFlag(GcFinding& finding, const std::string& flag, const std::string& reason)
    {
        const std::string_view name = parseJvmOption(flag).name;
        if (std::ranges::none_of(finding.flags,
                                 [&](const std::string& other) { return setsOption(other, name); }))
            finding.flags.push_back(flag);
        const auto existing = findChange(name);
        const FlagChange change{describeCurrentSetting(m_run.jvm, name), flag, reason};
        if (existing == m_changes.end())
            m_changes.push_back(change);
        else if (isStrongerSetting(flag, existing->proposed))
            m_changes[static_cast<std::size_t>(existing - m_changes.begin())] = change;
    }

    void addRemoval(const FlagChange& removal)
    {
        if (!std::ranges::contains(m_changes, removal.current, &FlagChange::current))
            m_changes.push_back(removal);
    }

    const RuleContext& m_context;
    const Run& m_run;
    HeapPlan m_plan;
    Bytes m_finalHeapSize;
    std::vector<FlagChange> m_changes;
};

} // namespace

void removeHeapRequest(GcFinding& finding)
{
    finding.heapRequest = HeapRequest::None;
    std::erase_if(finding.flags, setsHeapSize);
}

sizing::HeapConstraints collectHeapConstraints(std::span<GcFinding* const> findings)
{
    sizing::HeapConstraints constraints;
    for (const GcFinding* finding : findings) {
        if (getHeapRequest(*finding) != HeapRequest::MoreHeadroom)
            continue;
        const Bytes youngGenSize = findProposedSize(*finding, "NewSize");
        const Bytes regionSize = findProposedSize(*finding, "G1HeapRegionSize");
        constraints.youngGenSize = constraints.youngGenSize.valueOr(youngGenSize);
        constraints.regionSize = constraints.regionSize.valueOr(regionSize);
        constraints.needsMoreHeadroom
            |= finding->severity > Severity::Note && !youngGenSize.hasValue() && !regionSize.hasValue();
    }
    return constraints;
}

std::vector<FlagChange> consolidateFlags(const RuleContext& context, const sizing::HeapModel& model,
                                         std::span<GcFinding* const> findings)
{
    FlagSetBuilder builder(context, model, planHeap(context.run.jvm, model, findings));
    for (GcFinding* finding : findings)
        builder.addFinding(*finding);
    for (GcFinding* finding : findings)
        builder.updateFlags(*finding);
    return builder.takeChanges();
}

} // namespace gclens::rules
