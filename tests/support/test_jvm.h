#pragma once

#include <string>
#include <vector>

namespace gclens {

/// A child process with pipes for its standard streams. Tests may signal and attach only to these.
class ChildProcess {
public:
    explicit ChildProcess(std::vector<std::string> command);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Closes the standard input, which ends the process.
    ~ChildProcess();

    int getPid() const { return m_pid; }
    std::string getPidText() const { return std::to_string(m_pid); }
    bool isAlive() const;
    /// Sends SIGSTOP, and waits for its effect.
    void suspend() const;
    void resume() const;
    /// Sends SIGKILL, and waits for its effect.
    void killProcess() const;
    void closeInput();

    /// Writes the line `command`, unless it is empty, and returns the output before the next line "done".
    std::string runCommand(const std::string& command) const;

private:
    int m_pid = 0;
    int m_input = -1;
    int m_output = -1;
};

/// Runs Workload.java with a heap of 64 MB, in the JDK of $GCLENS_TEST_JAVA_HOME or else of $PATH. It has
/// "hunter2" in a property and in an argument.
class TestJvm : public ChildProcess {
public:
    explicit TestJvm(const std::vector<std::string>& options = {});

    /// Returns the path of a program of the JDK.
    static std::string getToolPath(const std::string& name);
    /// Compiles Workload.java on first use, so that the build requires no JDK.
    static std::string getClassPath();
};

} // namespace gclens
