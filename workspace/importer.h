#pragma once

#include "core/io/sources.h"
#include "workspace/artifact.h"

namespace gclens {

/// Recognises one input format by content, and converts the sources in that format to artifacts. Each
/// artifact lists the sources that it has data from. For any other source, the user gets a warning.
struct Importer {
    std::string_view description; ///< For messages, with the indefinite article: "a heap dump".
    /// Claims a whole source, which no other parser then sees. `header` is TextSource::header, which is
    /// shorter than sourceHeaderBytes for a short source. May be null.
    bool (*matchesHeader)(std::string_view header) = nullptr;
    /// If false, importSource() must not call `source.open`, and a piped or compressed source is not spooled.
    bool readsContent = false;
    /// If true, a source for which findContainerFile() has a result is not spooled and has no `open`.
    bool extractsOnDemand = false;
    /// Imports a claimed source, which keeps its envelope: see decodeEnvelope(). The result may include a
    /// GcLogArtifact, which the JVM uses unless it has a better one. Throws InputError and Cancelled.
    ArtifactList (*importSource)(const TextSource& source, const std::stop_token& stop) = nullptr;

    /// Replaces importSource() for a format whose sources must be read together, before they are grouped by
    /// JVM. Adds a message to `readErrors` for each source that it cannot read.
    ArtifactList (*importAllSources)(std::span<const TextSource> sources,
                                     std::vector<std::string>& readErrors, const std::stop_token& stop)
        = nullptr;

    /// Texts that show the format at any line of a source, such as a console log, that is also parsed as a GC
    /// log. Each should have at least 14 bytes, and end in rare text: see MarkerSearch.
    std::span<const std::string_view> markers = {};
    /// Imports the sources of one JVM that have a marker, without their envelopes, together with the claimed
    /// ones if `importSource` is null. They are in argument order. Call `open(0)` once on each.
    ArtifactList (*importSeries)(std::span<const TextSource> sources, const std::stop_token& stop) = nullptr;

    bool hasMarkerIn(std::string_view text) const;
};

/// Returns the regular file from which the source `sourceName` can be extracted again. A pipe has none.
std::optional<std::string> findContainerFile(const std::string& sourceName);

using ImporterSpan = std::span<const Importer* const>;

/// Returns the registered importers. A source that none of them recognises goes to importGcLog().
ImporterSpan getImporters();

/// Returns the first of `importers` that recognises `header`, or null.
const Importer* findImporter(ImporterSpan importers, std::string_view header);

} // namespace gclens
