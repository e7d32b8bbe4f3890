#include "live/capture_file.h"

#include "core/errors.h"

#include <fmt/core.h>

#include <filesystem>

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace gclens::live {

CaptureFile::CaptureFile(std::string path)
    : m_path(std::move(path))
    , m_file(::open(m_path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600))
{
    if (!m_file.isValid() && errno == EEXIST)
        throw CaptureFileError(m_path + " already exists, and a capture overwrites nothing.");
    if (!m_file.isValid())
        throwWriteError();
}

CaptureFile::~CaptureFile()
{
    if (!m_hasContent)
        ::unlink(m_path.c_str());
}

void CaptureFile::throwWriteError() const
{
    throw CaptureFileError(fmt::format("Cannot write {}: {}.", m_path, formatErrno()));
}

void CaptureFile::append(std::string_view text)
{
    const auto previousSize = static_cast<std::uintmax_t>(::lseek(m_file.get(), 0, SEEK_CUR));
    while (!text.empty()) {
        const ssize_t size = ::write(m_file.get(), text.data(), text.size());
        if (size < 0) {
            const int writeError = errno;
            std::error_code ignoredError;
            std::filesystem::resize_file(m_path, previousSize, ignoredError);
            errno = writeError;
            throwWriteError();
        }
        text.remove_prefix(static_cast<std::size_t>(size));
    }
    m_hasContent = true;
}

void CaptureFile::copyFrom(const FileDescriptor& source, const std::stop_token& stop)
{
    constexpr std::size_t blockBytes = 16 << 20;
    while (const ssize_t size = ::sendfile(m_file.get(), source.get(), nullptr, blockBytes)) {
        if (size < 0)
            throwWriteError();
        if (stop.stop_requested())
            throw Cancelled();
    }
    m_hasContent = true;
}

bool CaptureFile::tryRenameFrom(const FileDescriptor& directory, const std::string& name)
{
    return m_hasContent = ::renameat(directory.get(), name.c_str(), AT_FDCWD, m_path.c_str()) == 0;
}

bool createPrivateDirectory(const std::string& path)
{
    if (::mkdir(path.c_str(), 0700) == 0)
        return true;
    const std::string cause = formatErrno();
    if (std::error_code ignoredError; !std::filesystem::is_directory(path, ignoredError))
        throw CaptureFileError(fmt::format("Cannot create the directory {}: {}.", path, cause));
    return false;
}

Bytes readFreeSpace(const FileDescriptor& file)
{
    struct statvfs status{};
    if (::fstatvfs(file.get(), &status) != 0)
        return {};
    return Bytes::fromDouble(static_cast<double>(status.f_bavail) * static_cast<double>(status.f_frsize));
}

} // namespace gclens::live
