#include "workspace/importers/gc_log_importer.h"

#include <ranges>

namespace gclens {

GcLogArtifact::GcLogArtifact(GcLog parsedLog, LogText logText)
    : Artifact("gc-log",
               parsedLog.sources | std::views::filter(&SourceInfo::hasGcData)
                   | std::views::transform(&SourceInfo::name) | std::ranges::to<std::vector>())
    , log(std::move(parsedLog))
    , text(std::move(logText))
{
}

std::shared_ptr<const GcLogArtifact> importGcLog(LogInput& input, const LoadOptions& options,
                                                 const std::stop_token& stop)
{
    LogText text;
    GcLog log = input.load(text, options, stop);
    return std::make_shared<GcLogArtifact>(std::move(log), std::move(text));
}

const GcLogArtifact& getGcLog(const JvmInstance& instance)
{
    return *instance.findArtifact<GcLogArtifact>();
}

std::shared_ptr<const GcLogArtifact> requireGcLog(const JvmInstance& instance)
{
    if (!instance.hasGcLog())
        throw NoGcDataError(instance.missingGcLogMessage);
    return instance.findArtifact<GcLogArtifact>();
}

} // namespace gclens
