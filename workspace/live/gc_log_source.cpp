#include "workspace/live/gc_log_source.h"

#include "live/perf_counters.h"

namespace gclens {

GcLogSource::GcLogSource(const live::JvmPtr& jvm, std::string title)
    : m_title(std::move(title))
    , m_jvmInfo(live::readJvmInfo(jvm->readPerfData().value_or(live::PerfData())))
    , m_logging(jvm)
    , m_input(std::make_shared<LogInput>(std::vector<Input>{{m_logging->getPath()}}, SourceAccess::Seekable,
                                         FollowMode::Enabled))
{
}

void GcLogSource::stopLogging(const std::string& directory)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_logging)
        return;
    m_logging->turnOff();
    if (m_log && m_input->pollInput())
        loadLog({});
    m_logging->saveFiles(directory);
    m_logging.reset();
}

bool GcLogSource::pollInput(const std::stop_token& stop)
{
    const std::scoped_lock lock(m_mutex);
    return !m_logging || m_input->pollInput(stop);
}

void GcLogSource::loadLog(const std::stop_token& stop)
{
    LogText text;
    GcLog log = m_input->load(text, m_options, stop);
    // A log that starts at run time has no banner.
    if (m_jvmInfo.collector != Collector::Unknown)
        log.runs.back().jvm = m_jvmInfo;
    // The text reads from the input.
    m_log = {new GcLogArtifact(std::move(log), std::move(text)),
             [input = m_input](const Artifact* artifact) { delete artifact; }};
}

LoadedJvms GcLogSource::loadJvms(const LoadOptions& options, const std::stop_token& stop)
{
    const std::scoped_lock lock(m_mutex);
    m_options = options;
    m_mayGrow = m_logging.has_value();
    if (m_logging)
        loadLog(stop);
    if (!m_log)
        throw Cancelled();
    return {{{m_title, {m_log}}}, {}};
}

} // namespace gclens
