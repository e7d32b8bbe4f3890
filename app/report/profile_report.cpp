#include "app/report/profile_report.h"

#include "app/report/artifact_digest.h"
#include "app/report/json.h"
#include "core/formatting.h"
#include "jfr/diagnosis/code_sites.h"
#include "jfr/diagnosis/recording_diagnosis.h"
#include "workspace/importers/jfr_importer.h"

#include <fmt/core.h>

namespace gclens {
namespace {

using jfr::ProfileKind;

template <typename Item>
std::span<const Item> takeProfileRows(const std::vector<Item>& items, std::size_t maxCount)
{
    return std::span(items).first(std::min(items.size(), maxCount));
}

TextTable::Cell makeWeightCell(const jfr::Profile& profile, double weight)
{
    return {jfr::formatWeight(profile.kind, weight), weight};
}

TextTable::Cell makeWeightRatioCell(const jfr::Profile& profile, double weight)
{
    return {formatPercent(profile.computeRatio(weight)), weight};
}

TextTable buildProfileMethodTable(const jfr::Profile& profile, const jfr::Profile* baseline,
                                  std::size_t maxRowCount)
{
    std::vector<jfr::MethodTotals> methods = jfr::computeMethodTotals(profile, baseline);
    const auto computeChange = [&](const jfr::MethodTotals& method) {
        return profile.computeRatio(method.self.weight) - baseline->computeRatio(method.baselineSelfWeight);
    };
    TextTable table{{"Self", "Self %", "Total", "Total %", "Self samples", "Method"}};
    if (baseline) {
        table.header.insert(table.header.begin(), "Self change");
        std::ranges::stable_sort(methods, std::greater(), [&](const jfr::MethodTotals& method) {
            return std::fmax(0.0, std::abs(computeChange(method)));
        });
    }
    std::erase_if(methods, [](const jfr::MethodTotals& method) {
        return method.self.sampleCount == 0 && method.baselineSelfWeight == 0;
    });
    for (const jfr::MethodTotals& method : takeProfileRows(methods, maxRowCount)) {
        auto& row = table.rows.emplace_back(
            std::vector<TextTable::Cell>{makeWeightCell(profile, method.self.weight),
                                         makeWeightRatioCell(profile, method.self.weight),
                                         makeWeightCell(profile, method.total.weight),
                                         makeWeightRatioCell(profile, method.total.weight),
                                         {formatCount(method.self.sampleCount), method.self.sampleCount},
                                         {std::string(method.name)}});
        if (baseline)
            row.insert(row.begin(), {jfr::formatRatioChange(computeChange(method)), computeChange(method)});
    }
    return table;
}

TextTable buildNamedTotalsTable(const jfr::Profile& profile, const char* nameHeader,
                                const std::vector<jfr::NamedTotals>& items)
{
    constexpr std::size_t maxRowCount = 10;
    TextTable table{{"Total", "Total %", "Samples", nameHeader}};
    for (const auto& [name, totals] : takeProfileRows(items, maxRowCount))
        table.rows.push_back({makeWeightCell(profile, totals.weight),
                              makeWeightRatioCell(profile, totals.weight),
                              {formatCount(totals.sampleCount), totals.sampleCount},
                              {std::string(name)}});
    return table;
}

Json toWeightJson(ProfileKind kind, double weight)
{
    return kind == ProfileKind::Lock ? Json(weight / 1e9) : toJson(Count::fromDouble(weight));
}

Json buildNamedTotalsJson(ProfileKind kind, const std::vector<jfr::NamedTotals>& items)
{
    Json array = Json::array();
    for (const auto& [name, totals] : items)
        array.push_back(
            {{"name", name}, {"total", toWeightJson(kind, totals.weight)}, {"samples", totals.sampleCount}});
    return array;
}

ArtifactDigest buildRecordingDigest(const Artifact& artifact, const DigestContext& context)
{
    constexpr std::size_t maxRowCount = 5;
    const std::vector<jfr::RecordingPtr>& recordings
        = static_cast<const RecordingArtifact&>(artifact).recordings;
    const GcLog& log = getGcLog(context.jvm).log;
    const bool isAnalysedAsLog
        = std::ranges::contains(log.sources, artifact.getSourceNames().front(), &SourceInfo::name)
        && log.runs.front().format == Format::jfr;
    bool areSafepointsChecked = isAnalysedAsLog;
    for (EventIndex row = 0; row < log.events.size() && !areSafepointsChecked; ++row)
        areSafepointsChecked = log.events.getKind(row) == EventKind::Safepoint && log.findRun(row).profile;
    ArtifactDigest digest{.diagnosis = jfr::diagnoseRecordings(recordings, areSafepointsChecked)};

    jfr::RecordingSlices slices;
    Duration duration = 0s;
    TextTable oldObjectTable{{"Samples", "Class", "Allocation site", "Path from a GC root"}};
    for (const jfr::RecordingPtr& recording : recordings) {
        slices.push_back({recording});
        duration += recording->computeCoveredDuration();
        for (const ParseWarning& warning : recording->warnings) {
            digest.isComplete &= !warning.hasDataLoss;
            if (!std::ranges::contains(log.warnings, warning.message, &ParseWarning::message))
                digest.warnings.push_back(warning.message);
        }
        const std::vector<jfr::OldObjectGroup> groups = jfr::groupOldObjects(*recording);
        for (const jfr::OldObjectGroup& group : takeProfileRows(groups, maxRowCount)) {
            if (!group.referenceChain.empty()) // The user looks for a leak, as the paths cost a pause.
                oldObjectTable.rows.push_back({{formatCount(group.sampleCount), group.sampleCount},
                                               {std::string(group.className)},
                                               {group.site},
                                               {std::string(group.referenceChain)}});
        }
    }
    digest.description = "flight recording, " + formatDuration(duration);
    Json json{{"duration_s", duration.toSeconds()}};
    for (const ProfileKind kind : jfr::profileKinds) {
        const jfr::Profile profile
            = jfr::computeProfile(slices, {.kind = kind, .excludesInflatedSamples = true});
        json[std::string(toString(kind)) + "_samples"] = profile.totals.sampleCount;
        if (profile.totals.sampleCount > 0)
            digest.sections.push_back(
                {fmt::format("{}: {}", getProfileTitle(kind), describeProfileTotals(profile)),
                 {buildProfileMethodTable(profile, nullptr, maxRowCount)}});
    }
    if (!oldObjectTable.rows.empty())
        digest.sections.push_back({"Old-object samples", {std::move(oldObjectTable)}});
    digest.json = formatJson(json);
    return digest;
}

} // namespace

extern constexpr ArtifactReporter recordingReporter{
    .kind = RecordingArtifact::kind,
    .label = "flight recording",
    .format = "jfr",
    .jsonArrayField = "recordings",
    .listFindingIds = jfr::listFindingIds,
    .buildDigest = buildRecordingDigest,
};

std::string_view getProfileTitle(ProfileKind kind)
{
    constexpr std::array<std::string_view, jfr::profileKinds.size()> titles{"Allocation profile",
                                                                            "CPU profile", "Lock profile"};
    return titles[std::to_underlying(kind)];
}

std::string describeProfileTotals(const jfr::Profile& profile)
{
    return (profile.kind == ProfileKind::Cpu
                ? ""
                : jfr::formatWeight(profile.kind, profile.totals.weight) + " in ")
        + formatCount(profile.totals.sampleCount, "sample");
}

Report buildProfileReport(const ProfileOutput& output, const std::string& sourceName)
{
    constexpr std::size_t maxMethodCount = 20;
    const jfr::Profile& profile = output.profile;
    Report report{fmt::format(
        "{} of {}: {}{}", getProfileTitle(profile.kind), sourceName, describeProfileTotals(profile),
        output.baseline ? "; baseline: " + describeProfileTotals(*output.baseline) : "")};
    const auto addTable = [&](TextTable table) { report.sections.push_back({"", {std::move(table)}}); };
    if (!output.method.empty()) {
        const jfr::MethodNeighbours neighbours = jfr::findNeighbours(profile, output.method);
        addTable(buildNamedTotalsTable(profile, "Caller", neighbours.callers));
        addTable(buildNamedTotalsTable(profile, "Callee", neighbours.callees));
        return report;
    }
    addTable(buildProfileMethodTable(profile, output.baseline, maxMethodCount));
    addTable(buildNamedTotalsTable(profile, profile.kind == ProfileKind::Lock ? "Lock class" : "Class",
                                   profile.classes));
    addTable(buildNamedTotalsTable(profile, "Thread", profile.threads));
    return report;
}

std::string formatProfileJson(const ProfileOutput& output)
{
    const jfr::Profile& profile = output.profile;
    const ProfileKind kind = profile.kind;
    Json methods = Json::array();
    for (const jfr::MethodTotals& method : jfr::computeMethodTotals(profile, output.baseline)) {
        methods.push_back({{"name", method.name},
                           {"self", toWeightJson(kind, method.self.weight)},
                           {"total", toWeightJson(kind, method.total.weight)},
                           {"self_samples", method.self.sampleCount}});
        if (output.baseline) {
            methods.back()["baseline_self"] = toWeightJson(kind, method.baselineSelfWeight);
            methods.back()["baseline_total"] = toWeightJson(kind, method.baselineTotalWeight);
        }
    }
    Json json{{"kind", toString(kind)},
              {"samples", profile.totals.sampleCount},
              {"total", toWeightJson(kind, profile.totals.weight)},
              {"first_sample_bytes",
               kind == ProfileKind::Allocation ? toWeightJson(kind, profile.inflated.weight) : Json()},
              {"methods", std::move(methods)},
              {"classes", buildNamedTotalsJson(kind, profile.classes)},
              {"threads", buildNamedTotalsJson(kind, profile.threads)},
              {"warnings", output.warnings}};
    if (output.baseline)
        json["baseline"] = {{"samples", output.baseline->totals.sampleCount},
                            {"total", toWeightJson(kind, output.baseline->totals.weight)}};
    if (!output.method.empty()) {
        const jfr::MethodNeighbours neighbours = jfr::findNeighbours(profile, output.method);
        json["callers"] = buildNamedTotalsJson(kind, neighbours.callers);
        json["callees"] = buildNamedTotalsJson(kind, neighbours.callees);
    }
    return formatJson(json);
}

} // namespace gclens
