#include "workspace/importer.h"

#include "workspace/importers/thread_dump_importer.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

namespace gclens {

// Each is defined in a file in importers/.
extern const Importer crashImporter;
extern const Importer heapDumpImporter;
extern const Importer jfrImporter;
extern const Importer nativeMemoryImporter;
extern const Importer jvmSettingsImporter;
extern const Importer oomKillImporter;

bool Importer::hasMarkerIn(std::string_view text) const
{
    // memmem() is several times as fast as std::string_view::contains().
    return std::ranges::any_of(markers, [&](std::string_view marker) {
        return memmem(text.data(), text.size(), marker.data(), marker.size()) != nullptr;
    });
}

std::optional<std::string> findContainerFile(const std::string& sourceName)
{
    // An archive member is named "logs.zip/gc.log".
    std::error_code ignoredError;
    for (std::filesystem::path path = sourceName; path.has_relative_path(); path = path.parent_path()) {
        if (is_regular_file(path, ignoredError))
            return path.string();
    }
    return std::nullopt;
}

ImporterSpan getImporters()
{
    static constexpr std::array importers{
        &crashImporter,      &heapDumpImporter,    &jfrImporter,     &nativeMemoryImporter,
        &threadDumpImporter, &jvmSettingsImporter, &oomKillImporter,
    };
    return importers;
}

const Importer* findImporter(ImporterSpan importers, std::string_view header)
{
    const auto match = std::ranges::find_if(importers, [&](const Importer* importer) {
        return importer->matchesHeader && importer->matchesHeader(header);
    });
    return match == importers.end() ? nullptr : *match;
}

} // namespace gclens
