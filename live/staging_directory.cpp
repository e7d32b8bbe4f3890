#include "live/staging_directory.h"

#include "core/formatting.h"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace gclens::live {
namespace {

struct stat readFileStatus(const FileDescriptor& file)
{
    struct stat status{};
    ::fstat(file.get(), &status);
    return status;
}

/// Returns true if `path` is the same file for the JVM and for this process.
bool isSharedPath(const JvmProcess& jvm, const std::string& path)
{
    struct stat localStatus{};
    const struct stat jvmStatus = readFileStatus(jvm.getProcess().openInRoot(path, O_PATH));
    return ::stat(path.c_str(), &localStatus) == 0 && localStatus.st_dev == jvmStatus.st_dev
        && localStatus.st_ino == jvmStatus.st_ino;
}

bool isInMemory(const FileDescriptor& file)
{
    struct statfs status{};
    return ::fstatfs(file.get(), &status) == 0
        && (status.f_type == TMPFS_MAGIC || std::cmp_equal(status.f_type, RAMFS_MAGIC));
}

/// The JVM expands "%p", has no escape for a quote, and decodes a path in its own locale.
bool isValidInCommand(std::string_view path)
{
    constexpr std::size_t maxPathLength = 700; // A command has at most 1024 bytes.
    return path.starts_with('/') && path.size() <= maxPathLength && std::ranges::all_of(path, [](char c) {
               return c >= ' ' && c <= '~' && !std::string_view("\"'%\\").contains(c);
           });
}

std::string describeSpaceShortage(Bytes freeSpace, Bytes requiredSpace)
{
    return fmt::format("{} of free disk space, but up to {} is required", formatBytes(freeSpace),
                       formatBytes(requiredSpace));
}

} // namespace

StagingDirectory::StagingDirectory(const JvmProcess& jvm, const Requirements& requirements)
    : m_ownerId(jvm.readStatus().userId)
    , m_name(fmt::format("gclens-{:08x}", std::random_device()()))
{
    std::vector<std::string> candidates{"/tmp", "/var/tmp"};
    if (const CaptureFile* target = requirements.target) {
        if (const Bytes freeSpace = readFreeSpace(target->getFile()); freeSpace < requirements.freeSpace)
            throw CaptureFileError(fmt::format("Cannot write {}: its file system has {}.", target->getPath(),
                                               describeSpaceShortage(freeSpace, requirements.freeSpace)));
        std::error_code ignoredError;
        const std::string directory
            = std::filesystem::canonical(target->getPath(), ignoredError).parent_path();
        if (m_ownerId == ::geteuid() && isSharedPath(jvm, directory))
            candidates.insert(candidates.begin(), directory);
        candidates.push_back(
            std::filesystem::read_symlink(fmt::format("/proc/{}/cwd", jvm.getPid()), ignoredError));
    }
    std::string reasons;
    for (const std::string& parentPath : candidates) {
        const std::string reason = tryCreate(jvm, parentPath, requirements);
        if (reason.empty())
            return;
        reasons += fmt::format(" {}: {}.", parentPath, reason);
    }
    throw CaptureFileError(fmt::format("JVM {} has no directory to write to.{}", jvm.getPid(), reasons));
}

std::string StagingDirectory::tryCreate(const JvmProcess& jvm, const std::string& parentPath,
                                        const Requirements& requirements)
{
    if (!isValidInCommand(parentPath))
        return "the JVM does not accept this path in a command";
    m_parent = jvm.getProcess().openInRoot(parentPath, O_PATH | O_DIRECTORY);
    if (!m_parent.isValid())
        return formatErrno();
    if (requirements.requiresDisk && isInMemory(m_parent))
        return "it is in memory (tmpfs), which counts toward the JVM's memory limit";
    const bool holdsCopyToo = requirements.target
        && (m_ownerId != ::geteuid() || !isSharedPath(jvm, parentPath))
        && readFileStatus(m_parent).st_dev == readFileStatus(requirements.target->getFile()).st_dev;
    const Bytes requiredSpace = requirements.freeSpace * (holdsCopyToo ? 2 : 1);
    if (const Bytes freeSpace = readFreeSpace(m_parent); freeSpace < requiredSpace)
        return "it has " + describeSpaceShortage(freeSpace, requiredSpace);

    const unsigned groupId = jvm.readStatus().groupId;
    if (::mkdirat(m_parent.get(), m_name.c_str(), 0700) != 0)
        return formatErrno();
    m_directory = m_parent.openChild(m_name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (!m_directory.isValid() || ::fchown(m_directory.get(), m_ownerId, groupId) != 0) {
        const std::string reason = formatErrno();
        ::unlinkat(m_parent.get(), m_name.c_str(), AT_REMOVEDIR);
        return reason;
    }
    m_jvmPath = std::filesystem::path(parentPath) / m_name;
    if (!isSharedPath(jvm, m_jvmPath))
        m_rootPrefix = fmt::format("/proc/{}/root", jvm.getPid());
    return {};
}

StagingDirectory::~StagingDirectory()
{
    if (m_keepsFiles)
        return;
    for (const std::string& fileName : listFiles())
        ::unlinkat(m_directory.get(), fileName.c_str(), 0);
    ::unlinkat(m_parent.get(), m_name.c_str(), AT_REMOVEDIR);
}

bool StagingDirectory::moveFile(const std::string& fileName, CaptureFile& target,
                                const std::stop_token& stop) const
{
    // The JVM's user controls the directory, and must not make root copy another file.
    const FileDescriptor file = m_directory.openChild(fileName, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    const struct stat status = readFileStatus(file);
    if (!S_ISREG(status.st_mode) || status.st_uid != m_ownerId || status.st_size == 0)
        return false;
    if (m_ownerId != ::geteuid() || ::fchmod(file.get(), 0600) != 0
        || !target.tryRenameFrom(m_directory, fileName))
        target.copyFrom(file, stop);
    return true;
}

} // namespace gclens::live
