#pragma once

#include "core/units.h"
#include "live/file_descriptor.h"

#include <stdexcept>
#include <stop_token>

namespace gclens::live {

/// A capture cannot be stored. The message names the path and the cause.
class CaptureFileError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A new file that only its owner can read. The destructor removes it, unless it has received content. Every
/// method throws CaptureFileError.
class CaptureFile {
public:
    /// Fails if `path` exists.
    explicit CaptureFile(std::string path);
    CaptureFile(const CaptureFile&) = delete;
    CaptureFile& operator=(const CaptureFile&) = delete;
    ~CaptureFile();

    const std::string& getPath() const { return m_path; }
    const FileDescriptor& getFile() const { return m_file; }

    bool hasContent() const { return m_hasContent; }

    /// Writes all of `text` or nothing.
    void append(std::string_view text);
    /// Also throws Cancelled.
    void copyFrom(const FileDescriptor& source, const std::stop_token& stop);
    /// Renames `name` in `directory` to this file. Returns false if they are on different mounts.
    bool tryRenameFrom(const FileDescriptor& directory, const std::string& name);

private:
    [[noreturn]] void throwWriteError() const;

    std::string m_path;
    FileDescriptor m_file;
    bool m_hasContent = false;
};

/// Creates `path` with mode 0700. Returns false if it is a directory already. Throws CaptureFileError.
bool createPrivateDirectory(const std::string& path);

/// Returns the space that an unprivileged user can fill in the file system of `file`.
Bytes readFreeSpace(const FileDescriptor& file);

} // namespace gclens::live
