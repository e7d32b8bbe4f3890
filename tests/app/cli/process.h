#pragma once

#include <QProcess>

#include <string>
#include <vector>

namespace gclens {

struct ProcessResult {
    int exitStatus = -1;
    std::string standardOutput;
    std::string standardError;
};

/// Runs `program` without display environment variables, and writes `input` to its stdin.
inline ProcessResult runProcess(const char* program, const std::vector<std::string>& arguments,
                                const std::string& input)
{
    QStringList argumentList;
    for (const std::string& argument : arguments)
        argumentList.append(QString::fromStdString(argument));
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_RUNTIME_DIR"})
        environment.remove(QLatin1String(name));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(QLatin1String(program), argumentList);
    process.write(input.data(), std::ssize(input));
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

inline ProcessResult runGclens(const std::vector<std::string>& arguments, const std::string& input = {})
{
    return runProcess(GCLENS_BINARY, arguments, input);
}

/// In `script`, $0 is the binary and $1 is `filePath`.
inline ProcessResult runShellScript(const std::string& script, const std::string& filePath)
{
    return runProcess("sh", {"-c", script, GCLENS_BINARY, filePath}, {});
}

} // namespace gclens
