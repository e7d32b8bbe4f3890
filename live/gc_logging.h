#pragma once

#include "live/staging_directory.h"

namespace gclens::live {

/// One GC log output that is added to a running JVM. No other output of that JVM is changed.
class GcLogging {
public:
    /// Turns the output on. Throws InputError, also for JDK 8, and CaptureFileError.
    explicit GcLogging(JvmPtr jvm);
    GcLogging(const GcLogging&) = delete;
    GcLogging& operator=(const GcLogging&) = delete;
    /// Tries to turn the output off, unless turnOff() has succeeded.
    ~GcLogging();

    /// The file that the JVM is writing. It rotates, so that a forgotten output cannot fill the disk.
    std::string getPath() const;

    /// Throws InputError with the `jcmd` command that has the same effect.
    void turnOff();
    /// Moves the log files to `directory`. Call turnOff() first. Throws CaptureFileError.
    void saveFiles(const std::string& directory) const;

private:
    std::string formatCommand(std::string_view arguments) const;

    JvmPtr m_jvm;
    StagingDirectory m_directory;
    bool m_isOn = false;
};

} // namespace gclens::live
