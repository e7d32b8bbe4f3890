#pragma once

#include <optional>
#include <string>

namespace gclens {

struct DetectedInput {
    std::string sourceName; ///< The file, or the archive member.
    std::string_view description; ///< For example, "a heap dump".
};

/// Returns the first source in the regular file `path` that an importer recognises. Stops reading at that
/// source, and spools nothing. Throws InputError if the file is unreadable or exceeds a limit.
std::optional<DetectedInput> detectInput(const std::string& path);

} // namespace gclens
