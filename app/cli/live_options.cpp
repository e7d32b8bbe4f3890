#include "app/cli/live_options.h"

#include "app/cli/options.h"
#include "core/formatting.h"
#include "logparse/value_parsers.h"

#include <csignal>

namespace gclens {

CLI::Option* addPidOption(CLI::App& app, const std::string& name, int& pid, const std::string& help)
{
    const auto storePid = [name, &pid](const std::string& argument) {
        const std::string text = removeLiteralSuffix(argument);
        const Count number = parseCount(text);
        if (!(number > 0 && number <= std::numeric_limits<int>::max()))
            throw CLI::ValidationError(name, R"(expected a process id from "gclens ps", not ")" + text + '"');
        pid = static_cast<int>(number.getCount());
    };
    return app.add_option_function<std::string>(name, storePid, help)->type_name(name == "PID" ? "" : "PID");
}

CLI::Option* addDurationOption(CLI::App& app, const std::string& name, Duration& duration,
                               Duration minDuration, const std::string& help)
{
    const auto storeDuration = [name, minDuration, &duration](const std::string& text) {
        duration = parseOptionValue(name, text, parseDuration, "10s");
        if (duration < minDuration || duration > std::chrono::days(365))
            throw CLI::ValidationError(name,
                                       fmt::format("expected at least {} and at most 365 days, not \"{}\"",
                                                   formatDuration(minDuration), text));
    };
    return app.add_option_function<std::string>(name, storeDuration, help)->type_name("10s");
}

InterruptListener::InterruptListener()
{
    sigset_t signalSet;
    sigemptyset(&signalSet);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        if (sigaction(number, nullptr, &action) == 0
            && (action.sa_handler != SIG_IGN || number != SIGHUP)) // nohup.
            sigaddset(&signalSet, number);
    }
    pthread_sigmask(SIG_BLOCK, &signalSet, nullptr);
    m_thread = std::jthread([this, signalSet](const std::stop_token& threadStop) {
        for (int number = 0; sigwait(&signalSet, &number) == 0 && !threadStop.stop_requested();) {
            if (!m_stopSource.request_stop())
                std::_Exit(128 + number);
        }
    });
}

InterruptListener::~InterruptListener()
{
    m_thread.request_stop();
    pthread_kill(m_thread.native_handle(), SIGINT); // It is blocked, so it only ends sigwait().
}

} // namespace gclens
