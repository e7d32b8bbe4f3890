#include "workspace/importers/jvm_settings_importer.h"

#include "core/errors.h"
#include "jvmreports/report_line.h"
#include "workspace/importer.h"

namespace gclens {
namespace {

ArtifactList importJvmSettings(const TextSource& source, const std::stop_token& stop)
{
    std::string text;
    forEachReportLine(source.open(0), stop, [&](const ReportLine& line) {
        if (text.append(line.text).append("\n").size() > live::JvmSettings::maxTextBytes)
            throw InputError(source.name + ": a list of JVM flags exceeds the limit of 1 MB.");
    });
    return {std::make_shared<JvmSettingsArtifact>(source.name, live::parseJvmSettings(text))};
}

} // namespace

extern constexpr Importer jvmSettingsImporter{
    .description = "a list of JVM flags",
    .matchesHeader = live::isJvmSettingsHeader,
    .readsContent = true,
    .importSource = importJvmSettings,
};

} // namespace gclens
