#include "logparse/pipeline/source_probe.h"

#include "core/parallel.h"
#include "logparse/model/source_path.h"

namespace gclens {
namespace {

constexpr std::int64_t maxChunkBytes = std::int64_t{4} << 20;

GcLog parseSource(const TextSource& source, const std::stop_token& stop)
{
    const PlannedSource plan{&source, {}};
    ParseOptions options{.searchesResentBatches = false};
    // Most calls parse a small chunk, and sources are probed in parallel. A large console log with few GCs is
    // parsed to its end, long after the other probes have finished.
    if (source.size.value_or(0) <= maxChunkBytes) {
        options.threadCount = 1;
        options.blockSize = std::size_t{12} * 1024;
    }
    return parseSources({&plan, 1}, options, stop);
}

ProbeResult buildProbeResult(const GcLog& log, const Run& run)
{
    ProbeResult result{log.sources.front(), run.format, run.jvm.collector, {}};
    for (const Run& streamRun : log.runs)
        result.streamNames.insert(streamRun.streamName);
    for (EventIndex row = 0; row < log.events.size(); ++row) {
        if (!isFingerprintKind(log.events.getKind(row)))
            continue;
        // A cycle is identified by its end time, because its start may be in another file.
        const bool isCycle = log.events.getKind(row) == EventKind::Cycle;
        const Duration endOffset = isCycle ? log.events.getDuration(row).valueOr(0s) : 0s;
        const Run& eventRun = log.findRun(row);
        const Duration start = log.events.getStartTime(row);
        result.fingerprints.push_back(
            {log.events.getKind(row), isCycle ? Duration() : log.events.getDuration(row),
             eventRun.timeBase == TimeBase::Uptime ? start + endOffset : Duration(),
             (log.getDate(row).hasValue() ? log.getDate(row) : eventRun.timeBaseOrigin + start) + endOffset,
             !log.events.getMarkers(row).contains(Marker::MissingTimestamp)});
    }
    return result;
}

} // namespace

SourceProbe::SourceProbe(const TextSource& source, std::stop_token stop)
    : m_source(&source)
    , m_logPath(gclens::getLogPath(source.name))
    , m_stop(std::move(stop))
    , m_head(probeEnd(SourceEnd::Head))
    , m_tail(hasEvents() ? probeEnd(SourceEnd::Tail) : ProbeResult())
{
    if (m_tail.fingerprints.empty())
        m_head.fingerprints.clear(); // The file was truncated between the two reads.
}

ProbeResult SourceProbe::probeEnd(SourceEnd end)
{
    constexpr std::size_t minFingerprintCount = 8;
    const std::int64_t size = m_source->size.value_or(0);
    const auto getRunAtEnd = [end](const GcLog& log) -> const Run& {
        return end == SourceEnd::Head ? log.runs.front() : log.runs.back();
    };

    for (std::int64_t chunkBytes = std::int64_t{12} * 1024; chunkBytes < std::min(size, maxChunkBytes);
         chunkBytes *= 4) {
        std::string text = readText(*m_source->open(end == SourceEnd::Head ? 0 : size - chunkBytes),
                                    static_cast<std::size_t>(chunkBytes));
        if (end == SourceEnd::Tail)
            text.erase(0, text.find_first_of("\r\n")); // A partial timestamp would parse incorrectly.
        const TextSource chunkSource{
            m_source->name, {}, [&](std::int64_t) { return makeMemoryStream(text); }, {}};
        const GcLog log = parseSource(chunkSource, m_stop);
        if (ProbeResult result = buildProbeResult(log, getRunAtEnd(log));
            result.fingerprints.size() >= minFingerprintCount)
            return result;
    }
    const GcLog log = parseSource(*m_source, m_stop);
    ProbeResult result = buildProbeResult(log, getRunAtEnd(log));
    m_allFingerprints = result.fingerprints;
    return result;
}

const std::vector<EventFingerprint>& SourceProbe::getAllFingerprints()
{
    if (!m_allFingerprints) {
        const GcLog log = parseSource(*m_source, m_stop);
        m_allFingerprints = buildProbeResult(log, log.runs.front()).fingerprints;
    }
    return *m_allFingerprints;
}

std::vector<std::unique_ptr<SourceProbe>> probeSources(const std::vector<TextSource>& sources,
                                                       const std::stop_token& stop)
{
    std::vector<std::unique_ptr<SourceProbe>> probes(sources.size());
    parallelFor(sources.size(), true, [&](std::size_t index) {
        probes[index] = std::make_unique<SourceProbe>(sources[index], stop);
    });
    return probes;
}

} // namespace gclens
