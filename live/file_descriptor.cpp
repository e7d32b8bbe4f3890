#include "live/file_descriptor.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace gclens::live {

FileDescriptor::~FileDescriptor()
{
    const int savedErrno = errno;
    if (isValid())
        ::close(m_descriptor);
    errno = savedErrno;
}

FileDescriptor FileDescriptor::openChild(const std::string& path, int flags) const
{
    return FileDescriptor(::openat(m_descriptor, path.c_str(), flags | O_CLOEXEC, 0600));
}

std::vector<std::string> FileDescriptor::listEntries() const
{
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(getProcPath(), error);
         !error && entry != std::default_sentinel; entry.increment(error))
        names.push_back(entry->path().filename());
    return names;
}

std::optional<std::string> FileDescriptor::readAll(std::size_t maxBytes) const
{
    std::string content;
    std::array<char, 1 << 16> buffer;
    while (content.size() < maxBytes) {
        const ssize_t size
            = ::pread(m_descriptor, buffer.data(), std::min(buffer.size(), maxBytes - content.size()),
                      static_cast<off_t>(content.size()));
        if (size < 0)
            return std::nullopt;
        if (size == 0)
            break;
        content.append(buffer.data(), static_cast<std::size_t>(size));
    }
    return content;
}

std::string formatErrno()
{
    return std::generic_category().message(errno);
}

} // namespace gclens::live
