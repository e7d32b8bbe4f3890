#pragma once

#include "logparse/pipeline/pipeline.h"

#include <set>

namespace gclens {

/// The fields that identify an event in another copy of the log.
struct EventFingerprint {
    EventKind kind = EventKind::OtherPause;
    Duration duration;
    Duration uptime;
    WallTime date;
    bool hasTimestamp = true; ///< If false, the time is estimated as just before the next event's.

    /// Uses the dates if both events have one, otherwise the uptimes.
    Duration getTimeSince(const EventFingerprint& earlier) const
    {
        return (date - earlier.date).valueOr(uptime - earlier.uptime);
    }
};

/// The result of parsing the head or the tail of a source, or the entire source.
struct ProbeResult {
    SourceInfo source;
    Format format = Format::unknown;
    Collector collector = Collector::Unknown;
    std::vector<EventFingerprint> fingerprints;
    std::set<std::string> streamNames = {};
};

/// Probes a source with the regular parser, reading only as much as each query requires.
class SourceProbe {
public:
    SourceProbe(const TextSource& source, std::stop_token stop);

    const TextSource& getSource() const { return *m_source; }
    /// Returns the name of the source without its rotation suffixes.
    const std::string& getLogPath() const { return m_logPath; }
    const ProbeResult& getHead() const { return m_head; }
    const ProbeResult& getTail() const { return m_tail; }
    /// Parses the entire source, unless the result is already cached.
    const std::vector<EventFingerprint>& getAllFingerprints();

    /// jstat tables and application logs are not part of any rotated set: their parsers merge them.
    bool hasEvents() const
    {
        return !m_head.fingerprints.empty() && m_head.format != Format::jstat && !m_head.format->omitsFullGcs;
    }
    const EventFingerprint& getFirstFingerprint() const { return m_head.fingerprints.front(); }
    const EventFingerprint& getLastFingerprint() const { return m_tail.fingerprints.back(); }

private:
    enum class SourceEnd : std::uint8_t { Head, Tail };

    ProbeResult probeEnd(SourceEnd end);

    const TextSource* m_source;
    std::string m_logPath;
    std::stop_token m_stop;
    std::optional<std::vector<EventFingerprint>> m_allFingerprints;
    ProbeResult m_head;
    ProbeResult m_tail;
};

/// Probes `sources` in parallel.
std::vector<std::unique_ptr<SourceProbe>> probeSources(const std::vector<TextSource>& sources,
                                                       const std::stop_token& stop);

} // namespace gclens
