#pragma once

#include "live/gc_logging.h"
#include "workspace/jvm_follower.h"

namespace gclens {

/// Turns GC logging on in a running JVM, and follows that log. loadJvms() waits for the first GC.
class GcLogSource final : public JvmFollower {
public:
    /// Has the exceptions of live::GcLogging.
    GcLogSource(const live::JvmPtr& jvm, std::string title);

    /// Turns logging off, and moves the log to `directory`. A call of loadJvms() that is waiting must be
    /// cancelled first. Throws InputError and live::CaptureFileError.
    void stopLogging(const std::string& directory);

    bool pollInput(const std::stop_token& stop) override;
    LoadedJvms loadJvms(const LoadOptions& options, const std::stop_token& stop) override;
    bool mayGrow() const override { return m_mayGrow; }
    std::string getTitle() const override { return m_title; }

private:
    void loadLog(const std::stop_token& stop);

    std::string m_title;
    JvmInfo m_jvmInfo;
    std::atomic<bool> m_mayGrow = true;
    std::mutex m_mutex; // For the members below.
    std::optional<live::GcLogging> m_logging;
    std::shared_ptr<LogInput> m_input;
    LoadOptions m_options;
    std::shared_ptr<const Artifact> m_log;
};

} // namespace gclens
