#include "live/process.h"

#include "core/errors.h"
#include "live/text_fields.h"

#include <fmt/core.h>

#include <array>
#include <csignal>

#include <fcntl.h>
#include <linux/openat2.h>
#include <pwd.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace gclens::live {
namespace {

/// Returns the text after "`key`:" in /proc/PID/status.
std::string_view findStatusField(std::string_view status, std::string_view key)
{
    const std::size_t offset = status.find(fmt::format("\n{}:", key));
    if (offset == std::string_view::npos)
        return {};
    status.remove_prefix(offset + key.size() + 2);
    return trimWhitespace(takeUntil(status, '\n'));
}

/// `ids` lists the real, the effective and two more ids.
unsigned parseEffectiveId(std::string_view ids)
{
    takeWord(ids);
    return parseInteger<unsigned>(takeWord(ids)).value_or(-1U);
}

bool containsSigquit(std::string_view mask)
{
    return (parseInteger<std::uint64_t>(mask, 16).value_or(0) >> (SIGQUIT - 1) & 1) != 0;
}

bool isExitedState(char state)
{
    return state == 'Z' || state == 'X';
}

} // namespace

Process::Process(int pid)
    : m_pid(pid)
    , m_directory(::open(fmt::format("/proc/{}", pid).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))
{
    if (!m_directory.isValid())
        throw InputError(errno == ENOENT ? fmt::format("No process has the PID {}.", pid)
                                         : fmt::format("Cannot open /proc/{}: {}.", pid, formatErrno()));
}

std::optional<std::string> Process::readFile(const std::string& path) const
{
    const FileDescriptor file = openFile(path, O_RDONLY);
    return file.isValid() ? file.readAll() : std::nullopt;
}

FileDescriptor Process::openInRoot(const std::string& path, int flags) const
{
    FileDescriptor root = openFile("root", O_PATH | O_DIRECTORY);
    if (!root.isValid())
        return root;
    open_how how{};
    how.flags = static_cast<unsigned>(flags | O_CLOEXEC);
    how.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS;
    return FileDescriptor(::syscall(SYS_openat2, root.get(), path.c_str(), &how, sizeof how));
}

std::optional<ProcessStatus> Process::readStatus(const std::string& taskDirectory) const
{
    // The kernel escapes line breaks in the name, so a process cannot forge a field.
    const std::string text = '\n' + readFile(taskDirectory + "status").value_or("");
    const std::string_view state = findStatusField(text, "State");
    if (state.empty() || isExitedState(state.front()))
        return std::nullopt;
    const std::string_view namespacePids = findStatusField(text, "NSpid");
    return ProcessStatus{
        .name = std::string(findStatusField(text, "Name")),
        .threadGroupId = parseInteger<int>(findStatusField(text, "Tgid")).value_or(0),
        .namespacePid
        = parseInteger<int>(namespacePids.substr(namespacePids.rfind('\t') + 1)).value_or(m_pid),
        .userId = parseEffectiveId(findStatusField(text, "Uid")),
        .groupId = parseEffectiveId(findStatusField(text, "Gid")),
        .state = state.front(),
        .catchesSigquit = containsSigquit(findStatusField(text, "SigCgt"))
            && !containsSigquit(findStatusField(text, "SigIgn"))};
}

std::optional<ProcessUsage> Process::readUsage(const std::string& taskDirectory) const
{
    // 4711 (VM Thread) S 1 4711 ...
    const std::string text = readFile(taskDirectory + "stat").value_or("");
    const std::size_t nameStart = text.find('(') + 1;
    const std::size_t nameEnd = text.rfind(") ");
    if (nameEnd == std::string::npos || nameEnd < nameStart || isExitedState(text[nameEnd + 2]))
        return std::nullopt;
    std::array<double, 25> fields{}; // By the field numbers of proc(5).
    std::string_view remainingText = std::string_view(text).substr(nameEnd + 1);
    for (std::size_t number = 3; number < fields.size(); ++number)
        fields[number] = static_cast<double>(parseInteger<std::int64_t>(takeWord(remainingText)).value_or(0));

    const auto toDuration = [](double ticks) {
        return Duration::fromSeconds(ticks / static_cast<double>(::sysconf(_SC_CLK_TCK)));
    };
    timespec timeSinceBoot{};
    ::clock_gettime(CLOCK_BOOTTIME, &timeSinceBoot);
    return ProcessUsage{.name = text.substr(nameStart, nameEnd - nameStart),
                        .state = text[nameEnd + 2],
                        .userTime = toDuration(fields[14]),
                        .systemTime = toDuration(fields[15]),
                        .age = Duration(timeSinceBoot.tv_sec * 1'000'000'000 + timeSinceBoot.tv_nsec)
                            - toDuration(fields[22]),
                        .residentSize = Bytes(::sysconf(_SC_PAGESIZE)) * fields[24],
                        .threadCount = Count::fromDouble(fields[20])};
}

std::vector<std::string> Process::listTaskDirectories() const
{
    std::vector<std::string> directories = openFile("task", O_PATH | O_DIRECTORY).listEntries();
    for (std::string& directory : directories)
        directory = fmt::format("task/{}/", directory);
    return directories;
}

std::vector<std::string> Process::readArguments() const
{
    const std::string commandLine = readFile("cmdline").value_or("");
    std::vector<std::string> arguments;
    for (std::string_view text = commandLine; !text.empty();)
        arguments.emplace_back(takeUntil(text, '\0'));
    return arguments;
}

bool Process::sendSigquit() const
{
    // A descriptor of /proc/PID is a pidfd, so the signal reaches the process that was checked, or none.
    return ::syscall(SYS_pidfd_send_signal, m_directory.get(), SIGQUIT, nullptr, 0) == 0;
}

std::string findUserName(unsigned userId)
{
    passwd entry{};
    passwd* result = nullptr;
    std::array<char, 4096> buffer;
    ::getpwuid_r(userId, &entry, buffer.data(), buffer.size(), &result);
    return result ? result->pw_name : std::to_string(userId);
}

} // namespace gclens::live
