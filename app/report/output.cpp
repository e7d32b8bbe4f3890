#include "app/report/output.h"

#include "core/io/sources.h"

#include <QFile>
#include <QSaveFile>
#include <fmt/core.h>

#include <cerrno>
#include <filesystem>

namespace gclens {
namespace {

namespace fs = std::filesystem;

bool isInputFile(const fs::path& path, const GcLog& log)
{
    std::error_code ignoredError;
    return std::ranges::any_of(log.sources, [&](const SourceInfo& source) {
        // The name of an archive member starts with the archive path: logs.zip/gc.log.
        for (fs::path ancestor = source.name; ancestor.has_relative_path();
             ancestor = ancestor.parent_path()) {
            if (fs::equivalent(ancestor == standardInputName ? "/dev/stdin" : ancestor, path, ignoredError))
                return true;
        }
        return false;
    });
}

} // namespace

Output::Output(const OutputPath& outputPath, const GcLog& log)
    : m_name(outputPath.getText())
{
    const std::string& path = outputPath.getText();
    constexpr auto mode = QIODevice::WriteOnly | QIODevice::Unbuffered;
    std::error_code ignoredError;
    const fs::file_status status = fs::status(path, ignoredError);
    if (path != "-" && fs::is_regular_file(status) && isInputFile(path, log))
        throw OutputError(fmt::format("{} is one of the inputs, and was not overwritten.", path));
    if (outputPath.isStandardOutput()) {
        m_name = "Standard output";
        auto file = std::make_unique<QFile>();
        file->open(1, mode);
        m_file = std::move(file);
    } else {
        // Qt interprets a leading colon as a resource path, and replaces bytes that it cannot decode.
        const std::string literalPath = path.starts_with(':') ? "./" + path : path;
        const QString name = QFile::decodeName(literalPath.c_str());
        if (QFile::encodeName(name).toStdString() != literalPath)
            throw OutputError(fmt::format("{} cannot be written: the path is not valid UTF-8.", path));
        // A device or a pipe must be written to, not replaced.
        if (fs::is_other(status))
            m_file = std::make_unique<QFile>(name);
        else
            m_file = std::make_unique<QSaveFile>(name);
        m_file->open(mode);
    }
    if (!m_file->isOpen())
        throwWriteError();
}

Output::~Output() = default;

void Output::write(std::string_view data)
{
    // After a partial write, as on a full disk, only errno has the cause. Qt reports "Unknown error".
    errno = 0;
    if (m_file->write(data.data(), std::ssize(data)) != std::ssize(data))
        throwWriteError(errno);
}

void Output::commit()
{
    if (auto* saveFile = qobject_cast<QSaveFile*>(m_file.get()); saveFile && !saveFile->commit())
        throwWriteError();
}

void Output::throwWriteError(int errorNumber) const
{
    const std::string cause = errorNumber != 0 ? std::generic_category().message(errorNumber)
                                               : m_file->errorString().toStdString();
    throw OutputError(fmt::format("{} cannot be written: {}.", m_name, cause));
}

std::string writeFile(const OutputPath& path, const GcLog& log,
                      const std::function<void(Output&)>& writeContent)
{
    try {
        Output output(path, log);
        writeContent(output);
        output.commit();
        return {};
    } catch (const OutputError& error) {
        return error.what();
    }
}

} // namespace gclens
