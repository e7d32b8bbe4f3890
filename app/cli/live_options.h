#pragma once

#include "core/units.h"

#include <CLI/CLI.hpp>

#include <thread>

// What the commands for a running JVM share.
namespace gclens {

/// `name` is "PID" for a positional argument.
CLI::Option* addPidOption(CLI::App& app, const std::string& name, int& pid, const std::string& help);
/// Adds an option whose value is at least `minDuration` and at most a year.
CLI::Option* addDurationOption(CLI::App& app, const std::string& name, Duration& duration,
                               Duration minDuration, const std::string& help);

/// Turns the first SIGINT, SIGTERM or SIGHUP into a stop request, so that a command can undo its changes to
/// the JVM. A second one ends the process. Create it before any other thread.
class InterruptListener {
public:
    InterruptListener();
    InterruptListener(const InterruptListener&) = delete;
    InterruptListener& operator=(const InterruptListener&) = delete;
    ~InterruptListener();

    std::stop_token getToken() const { return m_stopSource.get_token(); }

private:
    std::stop_source m_stopSource;
    std::jthread m_thread;
};

} // namespace gclens
