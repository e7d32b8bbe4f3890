#pragma once

#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gclens::live {

/// Owns a file descriptor. A function that returns an invalid one leaves the cause in `errno`.
class FileDescriptor {
public:
    FileDescriptor() = default;
    explicit FileDescriptor(long descriptor)
        : m_descriptor(static_cast<int>(descriptor))
    {
    }
    FileDescriptor(FileDescriptor&& other) noexcept
        : m_descriptor(std::exchange(other.m_descriptor, -1))
    {
    }
    FileDescriptor& operator=(FileDescriptor&& other) noexcept
    {
        std::swap(m_descriptor, other.m_descriptor);
        return *this;
    }
    ~FileDescriptor();

    bool isValid() const { return m_descriptor >= 0; }
    int get() const { return m_descriptor; }
    /// Returns a path that names this file in any mount namespace.
    std::string getProcPath() const { return "/proc/self/fd/" + std::to_string(m_descriptor); }

    /// Opens `path` relative to this directory. A new file has mode 0600.
    FileDescriptor openChild(const std::string& path, int flags) const;
    /// Returns the names in this directory.
    std::vector<std::string> listEntries() const;
    /// Reads from offset 0 to the end of the file, or to `maxBytes`. Returns nullopt on an error.
    std::optional<std::string> readAll(std::size_t maxBytes = std::numeric_limits<std::size_t>::max()) const;

private:
    int m_descriptor = -1;
};

/// Returns the text for the current value of `errno`.
std::string formatErrno();

} // namespace gclens::live
