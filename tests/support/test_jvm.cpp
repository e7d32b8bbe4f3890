#include "tests/support/test_jvm.h"

#include <csignal>
#include <filesystem>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gclens {
namespace {

std::vector<std::string> makeJvmCommand(const std::vector<std::string>& options)
{
    std::vector<std::string> command{TestJvm::getToolPath("java"), "-Xmx64m", "-Ddb.password=hunter2"};
    command.append_range(options);
    command.insert(command.end(),
                   {"-cp", TestJvm::getClassPath(), "gclens.test.Workload", "--token", "hunter2"});
    return command;
}

void waitForState(int pid, int state)
{
    siginfo_t information{};
    waitid(P_PID, static_cast<id_t>(pid), &information, state | WNOWAIT);
}

} // namespace

ChildProcess::ChildProcess(std::vector<std::string> command)
{
    int inputPipe[2];
    int outputPipe[2];
    if (pipe2(inputPipe, O_CLOEXEC) != 0 || pipe2(outputPipe, O_CLOEXEC) != 0)
        throw std::runtime_error("Cannot create a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, inputPipe[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, outputPipe[1], STDOUT_FILENO);
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t index = 0; index < command.size(); ++index)
        arguments[index] = command[index].data();
    const int error = posix_spawnp(&m_pid, arguments.front(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(inputPipe[0]);
    close(outputPipe[1]);
    m_input = inputPipe[1];
    m_output = outputPipe[0];
    if (error != 0)
        throw std::runtime_error("Cannot start " + command.front());
}

ChildProcess::~ChildProcess()
{
    closeInput();
    resume();
    close(m_output);
    waitpid(m_pid, nullptr, 0);
}

bool ChildProcess::isAlive() const
{
    siginfo_t information{};
    waitid(P_PID, static_cast<id_t>(m_pid), &information, WEXITED | WNOHANG | WNOWAIT);
    return information.si_pid == 0;
}

void ChildProcess::suspend() const
{
    kill(m_pid, SIGSTOP);
    waitForState(m_pid, WSTOPPED);
}

void ChildProcess::resume() const
{
    kill(m_pid, SIGCONT);
}

void ChildProcess::killProcess() const
{
    kill(m_pid, SIGKILL);
    waitForState(m_pid, WEXITED);
}

void ChildProcess::closeInput()
{
    close(m_input);
    m_input = -1;
}

std::string ChildProcess::runCommand(const std::string& command) const
{
    if (const std::string line = command + '\n';
        !command.empty() && write(m_input, line.data(), line.size()) < 0)
        throw std::runtime_error("Cannot write to the child process");
    constexpr std::string_view terminator = "done\n";
    std::string output;
    for (char character = 0; !output.ends_with(terminator); output += character) {
        if (read(m_output, &character, 1) != 1)
            throw std::runtime_error("The child process has exited after the output: " + output);
    }
    return output.substr(0, output.size() - terminator.size());
}

TestJvm::TestJvm(const std::vector<std::string>& options)
    : ChildProcess(makeJvmCommand(options))
{
    runCommand({});
}

std::string TestJvm::getToolPath(const std::string& name)
{
    const char* home = std::getenv("GCLENS_TEST_JAVA_HOME"); // NOLINT(concurrency-mt-unsafe)
    return home ? home + ("/bin/" + name) : name;
}

std::string TestJvm::getClassPath()
{
    const std::string directory = std::filesystem::canonical("/proc/self/exe").parent_path() / "classes";
    // Tests run in parallel processes.
    const char* script = R"(mkdir -p "$1" && exec 3<"$1" && flock 3 && {
        [ "$1/gclens/test/Workload.class" -nt "$2" ] || javac --release 8 -Xlint:-options -d "$1" "$2"; } && echo done)";
    const std::string sourcePath = SOURCE_DIR "/tests/support/Workload.java";
    ChildProcess({"sh", "-c", script, "sh", directory, sourcePath}).runCommand({});
    return directory;
}

} // namespace gclens
