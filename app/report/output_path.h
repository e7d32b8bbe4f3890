#pragma once

#include <expected>
#include <string>

namespace gclens {

/// A path that an export may replace: it is not an existing file in one of gclens's input formats.
class OutputPath {
public:
    /// Selects standard output.
    OutputPath() = default;

    /// An empty `path` or "-" selects standard output. The error is a user-facing message. Reads an existing
    /// regular file to its end if it is neither an input nor an export.
    static std::expected<OutputPath, std::string> validate(std::string path);

    const std::string& getText() const { return m_path; }
    bool isStandardOutput() const;

private:
    std::string m_path;
};

} // namespace gclens
