#pragma once

#include "live/capture_file.h"
#include "live/jvm_process.h"

namespace gclens::live {

/// A private directory for files that a JVM writes itself, with its own user and mount namespace. The
/// destructor removes it with its files.
class StagingDirectory {
public:
    struct Requirements {
        Bytes freeSpace;
        /// A file in tmpfs counts as memory of the JVM's container, so a large one can get the JVM killed.
        bool requiresDisk = false;
        /// The final file. Its directory is preferred, and must have the free space too.
        const CaptureFile* target = nullptr;
    };

    /// Throws CaptureFileError, with the reason why each candidate directory is unsuitable.
    StagingDirectory(const JvmProcess& jvm, const Requirements& requirements);
    StagingDirectory(const StagingDirectory&) = delete;
    StagingDirectory& operator=(const StagingDirectory&) = delete;
    ~StagingDirectory();

    /// Returns the path of `fileName` as the JVM sees it. In double quotes, it is valid in any command.
    std::string getJvmPath(const std::string& fileName) const { return m_jvmPath + '/' + fileName; }
    /// Returns the path of `fileName` as this process sees it.
    std::string getLocalPath(const std::string& fileName) const
    {
        return m_rootPrefix + getJvmPath(fileName);
    }
    std::vector<std::string> listFiles() const { return m_directory.listEntries(); }

    /// Returns false if the JVM has not written `fileName`. Throws CaptureFileError and Cancelled.
    bool moveFile(const std::string& fileName, CaptureFile& target, const std::stop_token& stop = {}) const;
    /// Prevents the removal, for a directory that the JVM still writes to.
    void keepFiles() { m_keepsFiles = true; }

private:
    /// Returns why `parentPath` is unsuitable, or an empty string.
    std::string tryCreate(const JvmProcess& jvm, const std::string& parentPath,
                          const Requirements& requirements);

    unsigned m_ownerId;
    FileDescriptor m_parent;
    FileDescriptor m_directory;
    std::string m_name;
    std::string m_jvmPath;
    std::string m_rootPrefix;
    bool m_keepsFiles = false;
};

} // namespace gclens::live
