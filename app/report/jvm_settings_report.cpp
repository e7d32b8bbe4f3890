#include "app/report/jvm_settings_report.h"

#include "app/report/artifact_digest.h"
#include "app/report/json.h"
#include "core/formatting.h"
#include "logparse/analysis/advice/jvm_option.h"
#include "workspace/importers/jvm_settings_importer.h"

#include <fmt/core.h>

namespace gclens {
namespace {

ArtifactDigest buildJvmSettingsDigest(const Artifact& artifact, const DigestContext& /*context*/)
{
    const live::JvmSettings& settings = static_cast<const JvmSettingsArtifact&>(artifact).settings;
    TextTable table{.header = {"Changed flag", "Value", "Origin"}};
    Json changedFlags = Json::array();
    for (const live::JvmSettings::Flag& flag : settings.flags) {
        if (!flag.isChanged())
            continue;
        table.rows.push_back({{flag.name}, {formatFlagValue(flag)}, {flag.origin}});
        changedFlags.push_back({{"name", flag.name}, {"value", flag.value}, {"origin", flag.origin}});
    }
    ArtifactDigest digest{.description = describeFlagCounts(settings),
                          .diagnosis = {},
                          .sections = {{"", {table}}},
                          .json
                          = formatJson({{"flag_count", settings.flags.size()}, {"changed", changedFlags}})};
    digest.diagnosis.verdict = "Flags alone do not show the JVM's health.";
    return digest;
}

} // namespace

extern constexpr ArtifactReporter jvmSettingsReporter{
    .kind = JvmSettingsArtifact::kindName,
    .label = "flags",
    .format = "flags",
    .jsonField = "jvm_flags",
    .listFindingIds = [] { return std::vector<std::string_view>(); },
    .buildDigest = buildJvmSettingsDigest,
};

std::string formatFlagValue(const live::JvmSettings::Flag& flag)
{
    const Bytes size = Bytes::fromDouble(parseOptionNumber(flag.value));
    const bool isSize = flag.name.ends_with("Size") && size >= mebibytes(1) && size < Bytes(maxSizeBytes)
        && !flag.name.contains("Stack"); // Stack sizes are in KB or in entries.
    return isSize ? fmt::format("{} ({})", flag.value, formatBytes(size)) : flag.value;
}

std::string describeFlagCounts(const live::JvmSettings& settings)
{
    return fmt::format("{}, {} changed", formatCount(settings.flags.size(), "flag"),
                       std::ranges::count_if(settings.flags, &live::JvmSettings::Flag::isChanged));
}

} // namespace gclens
