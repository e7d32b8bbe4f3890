#include "workspace/importers/oom_kill_importer.h"

#include "workspace/importer.h"

namespace gclens {
namespace {

ArtifactList importOomKills(std::span<const TextSource> sources, const std::stop_token& stop)
{
    ArtifactList artifacts;
    for (const TextSource& source : sources) {
        std::optional<oom_kill::Kill> lastKill;
        forEachReportLine(source.open(0), stop, [&](const ReportLine& line) {
            lastKill = oom_kill::parseKill(source.name, line).or_else([&] { return lastKill; });
        });
        if (lastKill)
            artifacts.push_back(std::make_shared<OomKillArtifact>(*std::move(lastKill)));
    }
    return artifacts;
}

} // namespace

extern constexpr Importer oomKillImporter{
    .description = "a report of an OOM kill",
    .markers = oom_kill::markers,
    .importSeries = importOomKills,
};

} // namespace gclens
