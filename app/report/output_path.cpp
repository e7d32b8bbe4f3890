#include "app/report/output_path.h"

#include "core/io/file_stream.h"
#include "core/io/sources.h"
#include "workspace/export_detection.h"
#include "workspace/input_detection.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

namespace gclens {
namespace {

bool isExportFile(const std::string& path)
{
    const StreamPtr stream = openFileStream(path);
    return isExportHeader(stream->peek(sourceHeaderBytes));
}

} // namespace

std::expected<OutputPath, std::string> OutputPath::validate(std::string path)
{
    OutputPath outputPath;
    outputPath.m_path = path;
    // file_size() follows symbolic links, and fails for a pipe or a device, which a read could block on.
    std::error_code sizeError;
    if (outputPath.isStandardOutput() || std::filesystem::file_size(path, sizeError) == 0 || sizeError)
        return outputPath;
    try {
        const std::optional<DetectedInput> input = isExportFile(path) ? std::nullopt : detectInput(path);
        if (!input)
            return outputPath;
        const std::string cause = input->sourceName == path
            ? fmt::format("it is {}", input->description)
            : fmt::format("it contains {} ({})", input->description, input->sourceName);
        return std::unexpected(
            fmt::format("{} was not overwritten: {}. Specify another output file.", path, cause));
    } catch (const std::runtime_error& error) { // InputError or CorruptInputError.
        return std::unexpected(fmt::format(
            "{} was not overwritten, because its format cannot be detected: {}", path, error.what()));
    }
}

bool OutputPath::isStandardOutput() const
{
    std::error_code ignoredError;
    return m_path.empty() || m_path == "-"
        || std::filesystem::equivalent(m_path, "/dev/stdout", ignoredError);
}

} // namespace gclens
