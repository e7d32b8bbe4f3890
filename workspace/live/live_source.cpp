#include "workspace/live/live_source.h"

#include "live/discovery.h"

#include <filesystem>

namespace gclens {
namespace {

void addHistograms(const GcLog& histogramLog, GcLog& log)
{
    for (const ClassHistogram& histogram : histogramLog.histograms) {
        log.histograms.push_back(histogram);
        log.histograms.back().location.sourceIndex = static_cast<std::uint32_t>(log.sources.size());
        log.sources.push_back(histogramLog.sources[histogram.location.sourceIndex]);
    }
}

} // namespace

LiveSource::LiveSource(const live::JvmPtr& jvm)
    : m_jvm(jvm)
    , m_title(live::summarizeJvm(*jvm).formatTitle())
    , m_watcher(jvm, "Counters")
    , m_artifacts{std::make_shared<RunningJvmArtifact>(jvm)}
    , m_samplingThread([this](const std::stop_token& stop) {
        m_watcher.run(live::Watcher::defaultInterval, {}, stop, [this] { m_hasChanged = true; });
        m_hasExited = true;
        m_hasChanged = true;
    })
{
}

live::CaptureResults LiveSource::capture(std::span<const live::CaptureKind> kinds,
                                         const std::string& directory, const live::CaptureOptions& options)
{
    // This runs after the unlock, so that the next result of loadJvms() can be final.
    const std::shared_ptr<void> changeNotifier(nullptr, [this](void*) { m_hasChanged = true; });
    const std::scoped_lock lock(m_captureMutex);
    live::CaptureResults results = live::captureToDirectory(*m_jvm, kinds, directory, options);
    if (!results.paths.empty())
        importCaptures(results.paths);
    return results;
}

/// Imports the earlier captures again, as thread dumps and native memory reports form a series with them.
void LiveSource::importCaptures(const std::vector<std::string>& paths)
{
    std::erase_if(m_captureInputs, [](const Input& input) {
        std::error_code ignoredError;
        return !std::filesystem::exists(input.path, ignoredError);
    });
    for (const std::string& path : paths)
        m_captureInputs.push_back({path});
    // Beside a recording, the JVM's GC log would be that of the recording.
    std::vector<Input> histogramInputs = m_captureInputs;
    std::erase_if(histogramInputs, [](const Input& input) {
        return !input.path.ends_with(live::getDescriptor(live::CaptureKind::Histogram).fileName);
    });
    auto histogramLog
        = std::make_unique<const GcLog>(histogramInputs.empty() ? GcLog() : LogInput(histogramInputs).load());
    const JvmInstance instance = m_workspaces.emplace_back(m_captureInputs, SourceAccess::Seekable).load();

    const std::scoped_lock lock(m_mutex);
    m_histogramLog = std::move(histogramLog);
    ArtifactList artifacts{m_artifacts.front()};
    for (const auto& artifact : instance.artifacts) {
        // The views of an unchanged artifact keep their state, such as the analysis of a heap dump.
        const auto previous = std::ranges::find_if(m_artifacts, [&](const auto& other) {
            return other->getKind() == artifact->getKind()
                && other->getSourceNames() == artifact->getSourceNames();
        });
        if (!std::dynamic_pointer_cast<const GcLogArtifact>(artifact))
            artifacts.push_back(previous == m_artifacts.end() ? artifact : *previous);
    }
    m_artifacts = std::move(artifacts);
}

LoadedJvms LiveSource::loadJvms(const LoadOptions& options, const std::stop_token& /*stop*/)
{
    m_mayGrow = !m_hasExited || !std::unique_lock(m_captureMutex, std::try_to_lock);
    GcLog log = m_watcher.createSnapshot();
    log.displayTimeZone = TimeZone::parse(options.defaults.timeZone).value_or(TimeZone());
    JvmInfo& jvm = log.runs.front().jvm;
    jvm.maxHeap = jvm.maxHeap.valueOr(options.defaults.maxHeap);
    jvm.maxMetaspace = jvm.maxMetaspace.valueOr(options.defaults.maxMetaspace);

    const std::scoped_lock lock(m_mutex);
    if (m_histogramLog)
        addHistograms(*m_histogramLog, log);
    JvmInstance instance{m_title, {std::make_shared<GcLogArtifact>(std::move(log), LogText())}};
    instance.artifacts.append_range(m_artifacts);
    return {{std::move(instance)}, {}};
}

} // namespace gclens
