#include "heapdump/diagnosis.h"

#include "core/diagnosis/rule.h"
#include "core/formatting.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::heapdump {
namespace {

struct DumpRuleContext {
    const HeapDump& dump;
    const HeapDifference* difference;

    double computeShare(std::int64_t byteCount) const
    {
        return Bytes(byteCount) / Bytes(dump.getStronglyReachableBytes());
    }
    Evidence makeEvidence(ObjectIndex object) const
    {
        return {.sourceName = dump.getHistogram().file.getName(), .location = {}, .itemIndex = object};
    }
};

using DumpRule = Rule<DumpRuleContext>;

/// An idle JVM has a few megabytes, of which its own tables are a large share.
constexpr std::int64_t minFindingBytes = std::int64_t{8} << 20U;

std::string formatSize(std::int64_t byteCount)
{
    return formatBytes(Bytes(byteCount));
}

std::string describeRetention(const Suspect& suspect)
{
    std::string text;
    if (suspect.contentInstanceCount > 0)
        text = fmt::format("It holds {} of {}. ", formatCount(suspect.contentInstanceCount, "instance"),
                           suspect.contentClassName);
    if (suspect.instanceCount > 1)
        text = "No single object owns them, so clearing one reference may free nothing. ";
    return text
        + fmt::format("{}: {}.", suspect.instanceCount > 1 ? "A typical path" : "Path",
                      formatPath(suspect.path));
}

DumpRule::Result detectLeak(const DumpRuleContext& context)
{
    constexpr double minShare = 1.0 / 3;
    constexpr double minGrowthShare = 0.1;
    constexpr double criticalShare = 0.5;
    constexpr std::int64_t minGrowthBytes = std::int64_t{1} << 20U;
    const std::vector<Suspect>& suspects
        = context.difference ? context.difference->suspects : context.dump.suspects;
    const auto isLeak = [&](const Suspect& suspect) {
        if (const auto& growth = suspect.retainedBytesDelta)
            return *growth >= minGrowthBytes && context.computeShare(*growth) >= minGrowthShare;
        return suspect.retainedBytes >= minFindingBytes
            && context.computeShare(suspect.retainedBytes) >= minShare;
    };
    if (suspects.empty() || !isLeak(suspects.front())) {
        if (context.dump.getHistogram().isTruncated)
            return InsufficientData{"leaks (the dump is truncated)"};
        return NoFinding{};
    }
    const Suspect& suspect = suspects.front();
    const bool isCritical = context.computeShare(suspect.retainedBytes) >= criticalShare;
    Finding finding{.severity = isCritical ? Severity::Critical : Severity::Warning,
                    .title = describeSuspect(context.dump, suspect),
                    .detail = describeRetention(suspect),
                    .recommendation = recommendFix(suspect.path)};
    if (!context.difference)
        finding.recommendation += " One dump cannot tell a leak from a large cache: confirm growth with a "
                                  "later one, \"gclens heap LATER --baseline EARLIER\".";
    for (const Suspect& other : suspects) {
        if (!isLeak(other))
            break;
        finding.evidence.push_back(context.makeEvidence(other.object));
        if (&other != &suspect)
            finding.detail += fmt::format(" Also: {}.", describeSuspect(context.dump, other));
    }
    return finding;
}

/// HotSpot adds a frame to the thread whose allocation triggered -XX:+HeapDumpOnOutOfMemoryError.
DumpRule::Result detectOutOfMemoryError(const DumpRuleContext& context)
{
    for (const JavaThread& thread : context.dump.graph.getThreads()) {
        if (thread.frames.empty() || thread.frames.front().method != "java.lang.OutOfMemoryError.<init>")
            continue;
        const auto frame = std::ranges::find_if_not(thread.frames, isPlatformClassName, &StackFrame::method);
        return Finding{
            .severity = Severity::Critical,
            .title = fmt::format("OutOfMemoryError in thread \"{}\"{}", thread.name,
                                 frame == thread.frames.end() ? "" : ", in " + frame->method),
            .detail = fmt::format("The JVM wrote this dump at the error, with {} strongly reachable. The "
                                  "allocation that failed need not be the cause.",
                                  formatSize(context.dump.getStronglyReachableBytes())),
            .recommendation
            = "Reduce what the largest suspects retain, or raise the limit that the error message names.",
            .evidence = {{context.dump.getHistogram().file.getName(), {}}}};
    }
    return NoFinding{};
}

DumpRule::Result detectClassLoaderLeak(const DumpRuleContext& context)
{
    constexpr std::size_t minDefinitionCount = 10;
    const HeapDump& dump = context.dump;
    if (dump.duplicateClasses.empty() || dump.duplicateClasses.front().classes.size() < minDefinitionCount)
        return NoFinding{};
    const auto& [name, classes] = dump.duplicateClasses.front();
    const RootPath path = dump.findPath(classes.front());
    return Finding{.severity = Severity::Warning,
                   .title = fmt::format("{} class loaders each define {}", formatCount(classes.size()), name),
                   .detail
                   = fmt::format("Several loaders define {}. Each copy occupies Metaspace, and keeps its "
                                 "loader and its static fields alive. Path to one: {}.",
                                 formatCount(dump.duplicateClasses.size(), "class name"), formatPath(path)),
                   .recommendation = fmt::format("Unless that many applications or plugins are in use, "
                                                 "remove the reference from {} when one is unloaded.",
                                                 path.describeOwner()),
                   .evidence = {context.makeEvidence(classes.front())}};
}

DumpRule::Result detectDirectBuffers(const DumpRuleContext& context)
{
    constexpr std::int64_t minCapacityBytes = std::int64_t{64} << 20U;
    constexpr double minShare = 0.5;
    const std::vector<DirectBufferGroup>& groups = context.dump.directBuffers;
    std::int64_t capacityBytes = 0;
    for (const DirectBufferGroup& group : groups)
        capacityBytes += group.isMapped ? 0 : group.capacityBytes;
    if (capacityBytes < minCapacityBytes || context.computeShare(capacityBytes) < minShare)
        return NoFinding{};
    const DirectBufferGroup& largest = *std::ranges::find(groups, false, &DirectBufferGroup::isMapped);
    Finding finding{
        .severity = Severity::Note,
        .title = fmt::format("Direct buffers hold {} outside the heap", formatSize(capacityBytes)),
        .detail = fmt::format("{} with {}: held by {}.", formatCount(largest.count, "buffer"),
                              formatSize(largest.capacityBytes), largest.owner),
        .recommendation
        = "Allow for this memory in the container's limit, and bound it with -XX:MaxDirectMemorySize."};
    if (!largest.path.steps.empty())
        finding.evidence = {context.makeEvidence(largest.path.steps.back().object)};
    return finding;
}

DumpRule::Result reportWaste(const DumpRuleContext& context, std::int64_t wastedBytes,
                             std::string_view subject, std::string detail, std::string recommendation)
{
    constexpr std::int64_t minWastedBytes = std::int64_t{4} << 20U;
    constexpr double minShare = 0.2;
    const double share = Bytes(wastedBytes)
        / Bytes(context.dump.getHistogram().shallowBytes - context.dump.reachability.unreachableBytes);
    if (wastedBytes < minWastedBytes || share < minShare)
        return NoFinding{};
    return Finding{.severity = Severity::Note,
                   .title = fmt::format("{} waste {}, {} of the heap", subject, formatSize(wastedBytes),
                                        formatPercent(share)),
                   .detail = std::move(detail) + " \"gclens heap\" lists them.",
                   .recommendation = std::move(recommendation)};
}

DumpRule::Result detectDuplicateStrings(const DumpRuleContext& context)
{
    const auto& [entries, wastedBytes] = context.dump.waste.duplicateStrings;
    if (entries.empty())
        return NoFinding{};
    return reportWaste(context, wastedBytes, "Duplicate strings",
                       fmt::format("The worst value has {} copies, which waste {}.",
                                   formatCount(entries.front().count),
                                   formatSize(entries.front().wastedBytes)),
                       "Intern the values where they are created. -XX:+UseStringDeduplication shares their "
                       "arrays without a code change.");
}

DumpRule::Result detectDuplicateArrays(const DumpRuleContext& context)
{
    const auto& [entries, wastedBytes] = context.dump.waste.duplicateArrays;
    if (entries.empty())
        return NoFinding{};
    return reportWaste(context, wastedBytes, "Arrays with equal contents",
                       fmt::format("The worst {} has {} copies.",
                                   context.dump.graph.getClass(entries.front().array).name,
                                   formatCount(entries.front().count)),
                       "Share one copy, or allocate buffers only when they are used.");
}

DumpRule::Result detectSparseCollections(const DumpRuleContext& context)
{
    const Waste& waste = context.dump.waste;
    return reportWaste(context, waste.emptyCollections.wastedBytes + waste.sparseCollections.wastedBytes,
                       "Empty and sparse collections",
                       fmt::format("Empty ones occupy {}, and the unused slots of sparse ones {}.",
                                   formatSize(waste.emptyCollections.wastedBytes),
                                   formatSize(waste.sparseCollections.wastedBytes)),
                       "Create collections on first use, with a capacity that fits their contents.");
}

DumpRule::Result detectBoxedValues(const DumpRuleContext& context)
{
    return reportWaste(context, context.dump.waste.boxedValues.wastedBytes, "Boxed values",
                       "The header and the padding of a box are larger than its value.",
                       "Use primitive fields, arrays or collections.");
}

DumpRule::Result detectUnreachableObjects(const DumpRuleContext& context)
{
    constexpr double minShare = 0.25;
    const std::int64_t byteCount = context.dump.reachability.unreachableBytes;
    const double share = Bytes(byteCount) / Bytes(context.dump.getHistogram().shallowBytes);
    if (byteCount < minFindingBytes || share < minShare || context.dump.getHistogram().isTruncated)
        return NoFinding{};
    return Finding{
        .severity = Severity::Note,
        .title
        = fmt::format("{} of the dump, {}, is unreachable", formatPercent(share), formatSize(byteCount)),
        .detail = "It counts in the histogram, but in no retained size. It is garbage if the dump was taken "
                  "without a collection. "
                  "JDK 21 also omits the local variables of unmounted virtual threads.",
        .recommendation = "Take the dump without -all. With virtual threads, take it on JDK 22 or later."};
}

DumpRule::Result detectTruncation(const DumpRuleContext& context)
{
    if (!context.dump.getHistogram().isTruncated)
        return NoFinding{};
    return Finding{.severity = Severity::Warning,
                   .title = "The heap dump is incomplete",
                   .detail = "Objects and GC roots are missing. Classes and objects without a referrer count "
                             "as roots, so retained sizes and paths are estimates.",
                   .recommendation = "Write the dump to a volume with enough space, and allow the JVM time "
                                     "to finish it before it is killed."};
}

constexpr DumpRule dumpRules[] = {
    {"heap-leak", detectLeak, CausalRole::Root},
    {"class-loader-leak", detectClassLoaderLeak, CausalRole::Root},
    {"out-of-memory", detectOutOfMemoryError, CausalRole::Symptom},
    {"truncated-dump", detectTruncation, CausalRole::Root},
    {"direct-buffers", detectDirectBuffers, CausalRole::Root},
    {"duplicate-strings", detectDuplicateStrings, CausalRole::Root},
    {"duplicate-arrays", detectDuplicateArrays, CausalRole::Root},
    {"sparse-collections", detectSparseCollections, CausalRole::Root},
    {"boxed-values", detectBoxedValues, CausalRole::Root},
    {"unreachable-objects", detectUnreachableObjects, CausalRole::Root},
};

} // namespace

Diagnosis diagnoseDump(const HeapDump& dump, const HeapDifference* difference)
{
    Diagnosis diagnosis = evaluateRules(dumpRules, {dump, difference});
    for (Finding& finding : diagnosis.findings) {
        if (finding.id == "out-of-memory" && &finding != &diagnosis.findings.front())
            finding.causedBy = diagnosis.findings.front().id;
    }
    diagnosis.findings = groupByRootCause(std::move(diagnosis.findings));
    if (!diagnosis.findings.empty() && diagnosis.findings.front().severity > Severity::Note)
        diagnosis.verdict = diagnosis.findings.front().title + '.';
    else
        diagnosis.verdict = fmt::format("No leak suspect in {} of strongly reachable objects.",
                                        formatSize(dump.getStronglyReachableBytes()));
    return diagnosis;
}

std::vector<std::string_view> getDumpFindingIds()
{
    std::vector<std::string_view> ids;
    for (const DumpRule& rule : dumpRules)
        ids.push_back(rule.id);
    return ids;
}

} // namespace gclens::heapdump
