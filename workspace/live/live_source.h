#pragma once

#include "live/capture.h"
#include "live/watcher.h"
#include "workspace/jvm_follower.h"

#include <list>
#include <thread>

namespace gclens {

/// Lets the views of a JVM reach its process.
struct RunningJvmArtifact final : Artifact {
    explicit RunningJvmArtifact(live::JvmPtr process)
        : Artifact("running-jvm", {})
        , jvm(std::move(process))
    {
    }

    live::JvmPtr jvm;
};

/// A running JVM: its counters, which a thread samples, and its captures.
class LiveSource final : public JvmFollower {
public:
    /// Only reads. Throws InputError.
    explicit LiveSource(const live::JvmPtr& jvm);

    const live::JvmPtr& getJvm() const { return m_jvm; }

    /// Calls live::captureToDirectory(), and adds the results to the JVM.
    live::CaptureResults capture(std::span<const live::CaptureKind> kinds, const std::string& directory,
                                 const live::CaptureOptions& options);
    /// Returns when no capture is running.
    void waitForCapture() const { const std::scoped_lock lock(m_captureMutex); }

    bool pollInput(const std::stop_token& /*stop*/) override { return m_hasChanged.exchange(false); }
    LoadedJvms loadJvms(const LoadOptions& options, const std::stop_token& stop) override;
    bool mayGrow() const override { return m_mayGrow; }
    std::string getTitle() const override { return m_title; }

private:
    void importCaptures(const std::vector<std::string>& paths);

    live::JvmPtr m_jvm;
    std::string m_title;
    live::Watcher m_watcher;
    std::atomic<bool> m_hasChanged = false;
    std::atomic<bool> m_hasExited = false;
    std::atomic<bool> m_mayGrow = true;

    mutable std::mutex m_captureMutex;
    std::vector<Input> m_captureInputs;
    std::list<Workspace> m_workspaces; ///< An artifact can read from the one that imported it.

    std::mutex m_mutex; // For the two members below.
    ArtifactList m_artifacts;
    std::unique_ptr<const GcLog> m_histogramLog; ///< May be null.

    std::jthread m_samplingThread; // Last, as it uses the other members.
};

} // namespace gclens
