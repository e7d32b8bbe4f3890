#include "core/io/tail.h"

#include "core/io/block_reader.h"
#include "core/io/sources.h"
#include "core/io/standard_streams.h"

#include <QFile>
#include <boost/regex.hpp>

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>

namespace gclens {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t signaturePrefixBytes = 4096; // Exceeds the banner, which a restarted JVM repeats.
constexpr std::int64_t signatureSuffixBytes = 256;
constexpr std::size_t chunkSize = std::size_t{256} * 1024;

/// Returns "gc.log" for gc.log, gc.log.3 and gc.log.3.current.
std::string stripRotationSuffix(const fs::path& path)
{
    static const boost::regex suffix(R"((\.\d+)?(\.current)?\z)");
    return boost::regex_replace(path.filename().string(), suffix, "");
}

std::string readBytesAt(QFile& file, std::int64_t offset, std::int64_t size)
{
    return file.seek(offset) ? file.read(size).toStdString() : std::string();
}

} // namespace

Tail::Tail(const std::string& path)
    : m_path(path)
    , m_parts{{path == "-" ? standardInputName : path}}
{
    if (path == "-")
        return;
    std::error_code ignoredError;
    for (const auto& [version, name] : listChangedFiles()) {
        if (QFile file;
            !fs::equivalent(name, path, ignoredError) && openForReading(file, name) && file.size() > 0) {
            m_previousSignatures.push_back(computeSignature(file, file.size()));
            m_processedVersions[name] = version;
        }
    }
}

Tail::~Tail() = default;

Tail::Signature Tail::computeSignature(QFile& file, std::int64_t size)
{
    const std::int64_t suffixLength = std::min(size, signatureSuffixBytes);
    return {readBytesAt(file, 0, std::min(size, signaturePrefixBytes)),
            readBytesAt(file, size - suffixLength, suffixLength), size};
}

/// Also returns true if `file` is a shorter prefix of the content, such as an earlier copy.
bool Tail::matchesSignature(QFile& file, const Signature& signature)
{
    if (file.size() < signature.size)
        return signature.prefix.starts_with(readBytesAt(file, 0, std::ssize(signature.prefix)));
    const Signature actual = computeSignature(file, signature.size);
    return actual.prefix == signature.prefix && actual.suffix == signature.suffix;
}

std::vector<std::pair<Tail::FileVersion, std::string>> Tail::listChangedFiles() const
{
    const fs::path path = m_path;
    const std::string stem = stripRotationSuffix(path);
    std::vector<std::pair<FileVersion, std::string>> files;
    std::error_code ignoredError; // Rotation creates and deletes files. The next poll sees the final state.
    for (fs::directory_iterator entry(path.has_parent_path() ? path.parent_path() : ".", ignoredError);
         entry != fs::directory_iterator(); entry.increment(ignoredError)) {
        if (!entry->path().filename().string().starts_with(stem) || stripRotationSuffix(entry->path()) != stem
            || !entry->is_regular_file(ignoredError))
            continue;
        const std::string name = (path.parent_path() / entry->path().filename()).string();
        const FileVersion version{entry->last_write_time(ignoredError), entry->file_size(ignoredError)};
        if (const auto processed = m_processedVersions.find(name);
            processed == m_processedVersions.end() || processed->second != version)
            files.emplace_back(version, name);
    }
    std::ranges::sort(files);
    return files;
}

std::optional<std::string> Tail::readAppendedContent(const std::stop_token& stop)
{
    if (m_currentFile && m_currentFile->size() > m_currentSignature.size
        && matchesSignature(*m_currentFile, m_currentSignature))
        copyNewContent(*m_currentFile, stop);
    std::optional<std::string> nextFile;
    for (const auto& [version, name] : listChangedFiles()) {
        QFile file;
        if (!openForReading(file, name))
            continue;
        const bool matchesPreviousFile
            = std::ranges::any_of(m_previousSignatures, [&](const Signature& signature) {
                  return matchesSignature(file, signature);
              });
        // If nothing has been read yet, any file with new content continues the current part.
        if (matchesSignature(file, m_currentSignature)
            && (m_currentSignature.size > 0 || !matchesPreviousFile)) {
            // A copy or an empty file matches too, but the JVM is not writing to it.
            if (!m_currentFile || file.size() > m_currentSignature.size)
                retainFile(file);
            copyNewContent(file, stop);
        } else if (!matchesPreviousFile) {
            nextFile = nextFile ? nextFile : name;
            continue;
        }
        m_processedVersions[name] = version;
    }
    return nextFile;
}

void Tail::copyNewContent(QFile& file, const std::stop_token& stop)
{
    // Build the signature from the bytes read, because the file may be truncated at any time.
    for (std::string text; !(text = readBytesAt(file, m_currentSignature.size, chunkSize)).empty();) {
        append(text, stop);
        m_currentSignature.prefix += text.substr(0, signaturePrefixBytes - m_currentSignature.prefix.size());
        m_currentSignature.suffix
            += text.substr(text.size() - std::min<std::size_t>(text.size(), signatureSuffixBytes));
        m_currentSignature.suffix.erase(
            0,
            m_currentSignature.suffix.size()
                - std::min<std::size_t>(m_currentSignature.suffix.size(), signatureSuffixBytes));
        m_currentSignature.size += std::ssize(text);
    }
}

void Tail::retainFile(const QFile& file)
{
    // Opened by descriptor, because the buffer of a FILE could return data from before a truncation.
    m_currentFile = std::make_unique<QFile>();
    const int descriptor = fcntl(file.handle(), F_DUPFD_CLOEXEC, 0); // NOLINT(*-vararg)
    if (descriptor < 0
        || !m_currentFile->open(descriptor, QIODevice::ReadOnly | QIODevice::Unbuffered,
                                QFile::AutoCloseHandle))
        m_currentFile.reset();
}

bool Tail::detectDeletion() const
{
    struct stat status = {};
    std::error_code ignoredError;
    return (!m_currentFile || fstat(m_currentFile->handle(), &status) != 0 || status.st_nlink == 0)
        && !fs::exists(m_parts.back().name, ignoredError);
}

void Tail::append(std::string_view text, const std::stop_token& stop)
{
    m_spool.append(*makeMemoryStream(text), stop);
    Part& part = m_parts.back();
    if (const std::size_t completeLength = findCompleteLinesLength(text); completeLength > 0)
        part.completeLinesLength = part.size + static_cast<std::int64_t>(completeLength);
    part.size += std::ssize(text);
}

void Tail::pollPipe()
{
    using namespace std::chrono_literals;
    // The deadline ensures that this returns even if the writer produces output continuously.
    const auto deadline = std::chrono::steady_clock::now() + 300ms;
    std::vector<char> buffer(chunkSize);
    for (auto timeout = 0ms; !m_hasEnded && std::chrono::steady_clock::now() < deadline; timeout = 10ms) {
        const std::optional<std::size_t> size = readAvailableInput(buffer, timeout);
        if (!size)
            return;
        m_hasEnded = size == 0U;
        append({buffer.data(), *size}, {}); // Not cancellable, because pipe data cannot be reread.
    }
}

bool Tail::poll(const std::stop_token& stop)
{
    const std::int64_t initialSpoolSize = m_spool.size();
    if (m_path == "-") {
        pollPipe();
        return m_spool.size() > initialSpoolSize || m_hasEnded;
    }
    // Rotation can occur between listing the files and opening one. Once a new file has been detected, the
    // previous file is final, so a second call reads its remaining content.
    while (readAppendedContent(stop)) {
        const std::optional<std::string> nextFile = readAppendedContent(stop);
        QFile file;
        if (!nextFile || !openForReading(file, *nextFile))
            break;
        m_parts.back().completeLinesLength = m_parts.back().size;
        m_parts.push_back({*nextFile, m_spool.size()});
        m_previousSignatures.push_back(std::exchange(m_currentSignature, {}));
        retainFile(file);
        copyNewContent(file, stop);
    }
    const bool wasFileDeleted = std::exchange(m_isFileDeleted, detectDeletion());
    return m_spool.size() > initialSpoolSize || m_isFileDeleted != wasFileDeleted;
}

} // namespace gclens
