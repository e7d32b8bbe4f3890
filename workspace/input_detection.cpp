#include "workspace/input_detection.h"

#include "workspace/importer.h"
#include "workspace/importers/gc_log_importer.h"

namespace gclens {
namespace {

std::optional<std::string_view> describeSourceContent(const TextSource& source, ByteStream& content)
{
    if (const Importer* importer = findImporter(getImporters(), source.header))
        return importer->description;
    std::atomic<const Importer*> markedImporter = nullptr;
    std::stop_source stopSource;
    const auto searchForMarkers = [&](const TextSource&, std::string_view block) {
        for (const Importer* importer : getImporters()) {
            if (importer->hasMarkerIn(block))
                markedImporter = importer;
        }
        if (markedImporter)
            stopSource.request_stop();
    };
    std::optional<Format> format;
    try {
        format = detectLogFormat(source, content, {.observeNonGcText = searchForMarkers},
                                 stopSource.get_token());
    } catch (const Cancelled&) {
        if (!markedImporter)
            throw;
    }
    if (markedImporter)
        return markedImporter.load()->description;
    if (!format)
        return std::nullopt;
    return format == Format::jstat   ? "jstat output"
        : format == Format::snapshot ? "jmap or jcmd output"
                                     : "a GC log";
}

} // namespace

std::optional<DetectedInput> detectInput(const std::string& path)
{
    std::optional<DetectedInput> detectedInput;
    const auto inspectSource = [&](const TextSource& source, ByteStream& content) {
        if (const auto description = describeSourceContent(source, content)) {
            detectedInput = {source.name, *description};
            throw Cancelled(); // Ends the traversal, which would decompress the rest of an archive.
        }
        return false;
    };
    Progress progress;
    try {
        findSources({{path}}, SourceAccess::Streaming, progress, {}, inspectSource);
    } catch (const Cancelled&) {
        return detectedInput;
    }
    return std::nullopt;
}

} // namespace gclens
