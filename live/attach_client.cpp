#include "live/attach_client.h"

#include "core/errors.h"
#include "core/formatting.h"
#include "live/attach_checks.h"
#include "live/text_fields.h"

#include <fmt/core.h>

#include <thread>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

namespace gclens::live {
namespace {

/// The file that makes the JVM open its socket on SIGQUIT, instead of printing a thread dump.
class TriggerFile {
public:
    TriggerFile(const JvmProcess& jvm, const ProcessStatus& status)
        : m_name(fmt::format(".attach_pid{}", status.namespacePid))
    {
        // The JVM prefers its working directory, so a file there that it does not accept would hide ours.
        FileDescriptor workingDirectory = jvm.getProcess().openFile("cwd", O_PATH | O_DIRECTORY);
        m_directory = workingDirectory.openChild(m_name, O_PATH).isValid()
            ? std::move(workingDirectory)
            : jvm.getProcess().openInRoot("/tmp", O_PATH | O_DIRECTORY);
        FileDescriptor file = m_directory.openChild(m_name, O_WRONLY | O_CREAT | O_EXCL);
        m_isCreated = file.isValid();
        if (m_isCreated) // JDK 8 does not accept a file of root.
            std::ignore = ::fchown(file.get(), status.userId, status.groupId);
        else if (errno == EEXIST) // Another client is attaching, or was killed.
            file = m_directory.openChild(m_name, O_PATH | O_NOFOLLOW);
        struct stat fileStatus{};
        if (!file.isValid() || ::fstat(file.get(), &fileStatus) != 0)
            throw InputError(fmt::format("Cannot attach to JVM {}: cannot create {} in its /tmp: {}.",
                                         jvm.getPid(), m_name, formatErrno()));
        if (fileStatus.st_uid != status.userId) {
            removeFile();
            throw InputError(fmt::format("Cannot attach to JVM {}: its file {} belongs to another user.",
                                         jvm.getPid(), m_name));
        }
    }
    TriggerFile(const TriggerFile&) = delete;
    TriggerFile& operator=(const TriggerFile&) = delete;
    ~TriggerFile() { removeFile(); }

private:
    void removeFile() const
    {
        if (m_isCreated)
            ::unlinkat(m_directory.get(), m_name.c_str(), 0);
    }

    std::string m_name;
    FileDescriptor m_directory;
    bool m_isCreated = false;
};

/// The JVM checks the credentials that the client had when it connected. JDK 8, and a JVM in a user
/// namespace, reject root. Returns an `errno` value.
int connectAsOwner(const FileDescriptor& connection, const FileDescriptor& socketFile,
                   const ProcessStatus& status)
{
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    socketFile.getProcPath().copy(address.sun_path, sizeof address.sun_path - 1);
    int errorNumber = 0;
    // Unlike the functions of the C library, these system calls change only the calling thread.
    std::jthread([&] {
        if (::geteuid() == 0) {
            ::syscall(SYS_setresgid, -1, status.groupId, -1);
            ::syscall(SYS_setresuid, -1, status.userId, -1);
        }
        if (::connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
            errorNumber = errno;
    }).join();
    return errorNumber;
}

class Connection {
public:
    Connection(const JvmProcess& jvm, const AttachOptions& options)
        : m_jvm(jvm)
        , m_options(options)
        , m_deadline(std::chrono::steady_clock::now() + std::chrono::nanoseconds(options.timeout.getCount()))
    {
        const ProcessStatus status = jvm.readStatus();
        checkAttachAllowed(jvm, status);
        std::optional<TriggerFile> triggerFile;
        while (!tryConnect(status)) {
            if (!triggerFile && !m_isBacklogFull) {
                triggerFile.emplace(jvm, status);
                checkSignalIsSafe(jvm);
                if (!jvm.getProcess().sendSigquit())
                    throw InputError(fmt::format("Cannot signal JVM {}: {}.", jvm.getPid(), formatErrno()));
            }
            sleepFor(5ms, {});
            jvm.readStatus();
            // Without the trigger file, a late signal would print a thread dump, so do not cancel here.
            checkDeadline();
        }
    }

    std::string sendRequest(const std::string& request)
    {
        if (::send(m_socket.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0)
            throw InputError(fmt::format("Cannot write to JVM {}: {}.", m_jvm.getPid(), formatErrno()));
        constexpr std::size_t maxReplyBytes = std::size_t{1} << 30;
        std::string reply;
        std::array<char, 1 << 16> buffer;
        for (;;) {
            if (m_options.stop.stop_requested())
                throw Cancelled();
            checkDeadline();
            pollfd descriptor{.fd = m_socket.get(), .events = POLLIN, .revents = 0};
            if (::poll(&descriptor, 1, 50) <= 0)
                continue;
            const ssize_t size = ::recv(m_socket.get(), buffer.data(), buffer.size(), 0);
            if (size <= 0)
                return reply;
            reply.append(buffer.data(), static_cast<std::size_t>(size));
            if (reply.size() > maxReplyBytes)
                throw InputError(
                    fmt::format("The answer of JVM {} exceeds the limit of 1 GB.", m_jvm.getPid()));
        }
    }

private:
    void checkDeadline() const
    {
        if (std::chrono::steady_clock::now() >= m_deadline)
            throw InputError(
                fmt::format("JVM {} gave no answer within the timeout of {}. It may be in a long GC "
                            "pause, busy with another command, or unable to reach a safepoint.",
                            m_jvm.getPid(), formatDuration(m_options.timeout)));
    }

    /// Returns false if the JVM does not accept connections yet.
    bool tryConnect(const ProcessStatus& status)
    {
        const std::string path = fmt::format("/tmp/.java_pid{}", status.namespacePid);
        const auto fail = [&](std::string_view cause) {
            return InputError(
                fmt::format("Cannot attach to JVM {} through {}: {}.", m_jvm.getPid(), path, cause));
        };
        const FileDescriptor socketFile = m_jvm.getProcess().openInRoot(path, O_PATH | O_NOFOLLOW);
        if (!socketFile.isValid() && errno == ENOENT)
            return false;
        struct stat fileStatus{};
        if (!socketFile.isValid() || ::fstat(socketFile.get(), &fileStatus) != 0)
            throw fail(formatErrno());
        if (!S_ISSOCK(fileStatus.st_mode) || fileStatus.st_uid != status.userId)
            throw fail("it is not a socket of the JVM's user");

        m_socket = FileDescriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
        const int errorNumber = connectAsOwner(m_socket, socketFile, status);
        m_isBacklogFull = errorNumber == EAGAIN;
        if (errorNumber == ECONNREFUSED || m_isBacklogFull) // A killed JVM leaves its socket behind.
            return false;
        if (errorNumber != 0)
            throw fail(std::generic_category().message(errorNumber));
        ucred peer{};
        socklen_t peerSize = sizeof peer;
        ::getsockopt(m_socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &peerSize);
        if (peer.pid != m_jvm.getPid())
            throw fail(
                fmt::format("process {} listens on it, as happens when containers share /tmp", peer.pid));
        return true;
    }

    const JvmProcess& m_jvm;
    const AttachOptions& m_options;
    std::chrono::steady_clock::time_point m_deadline;
    FileDescriptor m_socket;
    bool m_isBacklogFull = false;
};

} // namespace

std::string executeCommand(const JvmProcess& jvm, std::string_view command, const AttachOptions& options)
{
    if (options.stop.stop_requested())
        throw Cancelled();
    // The protocol version, the operation and its three arguments.
    std::string reply
        = Connection(jvm, options).sendRequest(fmt::format("1{0}jcmd{0}{1}{0}{0}{0}", '\0', command));
    std::string_view output = reply;
    if (takeUntil(output, '\n') != "0") {
        jvm.readStatus();
        throwCommandError(jvm, command, output);
    }
    reply.erase(0, reply.size() - output.size());
    return reply;
}

void throwCommandError(const JvmProcess& jvm, std::string_view command, std::string_view output)
{
    constexpr std::size_t maxQuotedLength = 400;
    std::string text(trimWhitespace(output).substr(0, maxQuotedLength));
    std::ranges::replace(text, '\n', ' ');
    // The socket closes slightly before the process ends.
    if (sleepFor(50ms, {}) && jvm.hasExited() && !text.contains("exited"))
        text = "the JVM has exited.";
    throw InputError(fmt::format("{} failed in JVM {}: {}", takeWord(command), jvm.getPid(),
                                 text.empty() ? "the JVM closed the connection without an answer." : text));
}

} // namespace gclens::live
