#include "workspace/series_importer.h"

#include "core/errors.h"

#include <ranges>

namespace gclens {

namespace {

std::vector<std::string_view> listAllMarkers(ImporterSpan importers)
{
    std::vector<std::string_view> markers;
    for (const Importer* importer : importers)
        markers.append_range(importer->markers);
    return markers;
}

} // namespace

SeriesImporter::SeriesImporter(ImporterSpan importers)
    : m_importers(importers)
    , m_markerSearch(listAllMarkers(importers))
{
    for (const Importer* importer : importers)
        m_importerSearches.emplace_back(importer->markers | std::ranges::to<std::vector>());
}

void SeriesImporter::addClaimedSource(const Importer& importer, const TextSource& source)
{
    m_claimedSources.insert_or_assign({&importer, source.name}, source);
}

void SeriesImporter::searchForMarkers(const TextSource& source, std::string_view block)
{
    if (!m_markerSearch.containsMarker(block))
        return;
    for (const auto [importer, search] : std::views::zip(m_importers, m_importerSearches)) {
        if (!search.containsMarker(block))
            continue;
        const std::scoped_lock lock(m_mutex);
        m_markedSources.emplace(importer, source.name);
        m_results.clear();
    }
}

std::vector<TextSource> SeriesImporter::selectSources(const Importer& importer,
                                                      std::span<const TextSource> sources,
                                                      bool requiresMarker)
{
    const std::scoped_lock lock(m_mutex);
    std::vector<TextSource> selection;
    for (const TextSource& source : sources) {
        const SourceKey key(&importer, source.name);
        if (const auto claimed = m_claimedSources.find(key); claimed != m_claimedSources.end()) {
            selection.push_back(claimed->second);
        } else if (source.nonLogDescription.empty() && (!requiresMarker || m_markedSources.contains(key))) {
            // The factory of a sole stream has state, so it must not be copied.
            selection.push_back(
                {source.name, source.size, std::cref(source.open), {}, source.isFile, source.header});
        }
    }
    return selection;
}

ArtifactList SeriesImporter::importSources(std::span<const TextSource> sources,
                                           const std::set<std::string>& sourceNames,
                                           std::vector<std::string>& readErrors, const std::stop_token& stop)
{
    ArtifactList artifacts;
    for (const Importer* importer : m_importers) {
        if (!importer->importSeries)
            continue;
        std::vector<TextSource> series = selectSources(*importer, sources, true);
        std::erase_if(series, [&](const TextSource& source) { return !sourceNames.contains(source.name); });
        if (series.empty())
            continue;
        const SourceKey key(importer, series.front().name);
        const std::scoped_lock lock(m_mutex);
        try {
            if (!m_results.contains(key))
                m_results.emplace(key, importer->importSeries(series, stop));
            artifacts.append_range(m_results.at(key));
        } catch (const CorruptInputError& error) {
            readErrors.push_back(formatReadError(key.second, error.what()));
        } catch (const InputError& error) {
            readErrors.emplace_back(error.what());
        }
    }
    return artifacts;
}

} // namespace gclens
