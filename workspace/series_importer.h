#pragma once

#include "workspace/importer.h"
#include "workspace/marker_search.h"

#include <map>
#include <mutex>
#include <set>

namespace gclens {

/// Collects the sources for each Importer::importSeries(), and calls it.
class SeriesImporter {
public:
    explicit SeriesImporter(ImporterSpan importers);

    void addClaimedSource(const Importer& importer, const TextSource& source);
    bool containsMarker(std::string_view text) const { return m_markerSearch.containsMarker(text); }
    /// A NonGcTextObserver.
    void searchForMarkers(const TextSource& source, std::string_view block);

    /// Returns the sources that `importer` has claimed, and those of `sources` that have its marker or, if
    /// `requiresMarker` is false, any text.
    std::vector<TextSource> selectSources(const Importer& importer, std::span<const TextSource> sources,
                                          bool requiresMarker);
    /// Imports those of `sources` that are in `sourceNames`, unless the previous result is still valid.
    ArtifactList importSources(std::span<const TextSource> sources, const std::set<std::string>& sourceNames,
                               std::vector<std::string>& readErrors, const std::stop_token& stop);

private:
    using SourceKey = std::pair<const Importer*, std::string>;

    ImporterSpan m_importers;
    MarkerSearch m_markerSearch; // For all importers. It rules out most blocks in one pass.
    std::vector<MarkerSearch> m_importerSearches; // Parallel to m_importers.
    std::map<SourceKey, TextSource> m_claimedSources;
    std::mutex m_mutex; // For the members below.
    std::set<SourceKey> m_markedSources;
    std::map<SourceKey, ArtifactList> m_results; // By the first source. Follow mode loads at each update.
};

} // namespace gclens
