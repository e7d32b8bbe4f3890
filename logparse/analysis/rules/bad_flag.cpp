#include "core/formatting.h"
#include "logparse/analysis/advice/flag_check.h"
#include "logparse/analysis/rules/gc_rule.h"

#include <fmt/format.h>

namespace gclens::rules {
namespace {

struct RemovedFlag {
    std::string_view name;
    int firstRejectingVersion; ///< The first LTS release that fails to start with this flag.
};

// Omitted: the JDK 8 logging flags, which are required to produce the log, and UseParNewGC, which the JVM
// adds to the banner itself.
constexpr RemovedFlag removedFlags[] = {
    {"CMSIncrementalMode", 11},
    {"UseCMSCompactAtFullCollection", 11},
    {"CMSFullGCsBeforeCompaction", 11},
    {"UseConcMarkSweepGC", 17},
    {"UseParallelOldGC", 17},
    {"PermSize", 17},
    {"MaxPermSize", 17},
    {"ScavengeBeforeFullGC", 25},
    {"MaxRAMFraction", 25},
};

int findNextLtsRelease(int version)
{
    for (const int release : {8, 11, 17, 21, 25}) {
        if (release > version)
            return release;
    }
    return version;
}

struct FlagIssue {
    std::string description;
    std::string flagToRemove = {}; ///< Empty if removing a flag is not the remedy.
};

void checkIneffectiveFlags(const JvmInfo& jvm, std::vector<FlagIssue>& issues)
{
    const Collector collector = jvm.collector;
    for (const std::string& flag : jvm.flags) {
        const std::string_view name = parseJvmOption(flag).name;
        const bool isForOtherCollector
            = ((name.starts_with("CMS") || name.starts_with("UseCMS")) && collector != Collector::Cms)
            || (name.starts_with("G1") && collector != Collector::G1)
            || (name == "PretenureSizeThreshold" && collector != Collector::Serial
                && collector != Collector::Cms)
            || (name == "ExplicitGCInvokesConcurrent"
                && (collector == Collector::Serial || collector == Collector::Parallel));
        if (isForOtherCollector && collector != Collector::Unknown)
            issues.push_back({fmt::format("{} has no effect with {}.", flag, toString(collector)), flag});
    }
    if (collector == Collector::Cms && jvm.findFlag("CMSInitiatingOccupancyFraction")
        && jvm.findFlag("UseCMSInitiatingOccupancyOnly") != "+")
        issues.emplace_back("Without -XX:+UseCMSInitiatingOccupancyOnly, CMS also starts cycles from its own "
                            "heuristics, regardless of CMSInitiatingOccupancyFraction.");
}

void checkConflictingFlags(const JvmInfo& jvm, std::vector<FlagIssue>& issues)
{
    const bool hasFixedSize = hasFixedYoungGenSize(jvm);
    if (jvm.collector == Collector::G1 && (hasFixedSize || jvm.findFlag("NewRatio")))
        issues.push_back(
            {fmt::format(
                 "{} fixes the young generation size, so G1 cannot resize it to meet its pause time target.",
                 hasFixedSize ? "-Xmn" : "-XX:NewRatio"),
             describeCurrentSetting(jvm, hasFixedSize ? "NewSize" : "NewRatio")});
    if (jvm.findFlag("DisableExplicitGC") == "+" && jvm.findFlag("ExplicitGCInvokesConcurrent") == "+")
        issues.emplace_back("-XX:+ExplicitGCInvokesConcurrent has no effect with -XX:+DisableExplicitGC.",
                            "-XX:+ExplicitGCInvokesConcurrent");
}

void checkRemovedFlags(const JvmInfo& jvm, std::vector<FlagIssue>& issues)
{
    const std::optional<int> version = jvm.getMajorVersion();
    for (const RemovedFlag& removedFlag : removedFlags) {
        if (version && jvm.findFlag(removedFlag.name)
            && removedFlag.firstRejectingVersion == findNextLtsRelease(*version))
            issues.emplace_back(fmt::format("JDK {} fails to start with {}.",
                                            removedFlag.firstRejectingVersion, removedFlag.name));
    }
}

} // namespace

RuleResult detectBadFlag(const RuleContext& context)
{
    const JvmInfo& jvm = context.run.jvm;
    if (jvm.flags.empty())
        return InsufficientData{"JVM flags (not in the input)"};
    std::vector<FlagIssue> issues;
    checkConflictingFlags(jvm, issues);
    checkIneffectiveFlags(jvm, issues);
    checkRemovedFlags(jvm, issues);
    if (issues.empty())
        return NoFinding{};
    GcFinding finding{
        {.severity = Severity::Note,
         .title = formatCount(issues.size(), "JVM flag") + " to review",
         .detail = fmt::format("{}", fmt::join(issues | std::views::transform(&FlagIssue::description), " ")),
         .recommendation = "Remove ineffective, conflicting and obsolete flags. They are usually "
                           "copied from another service or an older JDK."}};
    finding.lines = {jvm.flagsLocation};
    for (const FlagIssue& issue : issues) {
        if (!issue.flagToRemove.empty())
            finding.flagRemovals.push_back({.current = issue.flagToRemove, .reason = issue.description});
    }
    return finding;
}

} // namespace gclens::rules
