#pragma once

#include "logparse/model/gc_log.h"
#include "logparse/pipeline/event_sequence.h"
#include "logparse/pipeline/source_continuity.h"
#include "logparse/pipeline/time_base_resolver.h"

namespace gclens {

/// Whether `a` and `b` can occur in one run. ParNew works with Serial's old generation, and DefNew with
/// CMS's.
bool areCollectorsCompatible(Collector a, Collector b);

/// Stores completed events and groups them into JVM runs.
class LogBuilder {
public:
    LogBuilder();

    void beginSource(std::string name, const SourceContinuity& continuity);
    SourceInfo& getSource() { return m_log.sources[m_location.sourceIndex]; }
    SourceLocation getLocation() const { return m_location; }
    void setLineNumber(std::uint32_t lineNumber) { m_location.lineNumber = lineNumber; }
    void setLocation(SourceLocation location) { m_location = location; }

    /// Starts a new JVM run, unless the current run is empty.
    void startRun();
    /// Starts a run for the next JVM of sorted input. It and the following runs have the name `streamName`.
    void startStream(std::string_view streamName);
    /// Leaves the runs that start after this call without a name.
    void endStream() { m_streamName.clear(); }
    /// Starts a ContiguousSegment, unless the current one is empty.
    void startSegment();
    std::span<const Run> getRuns() const { return m_log.runs; }
    const EventSequence& getEventSequence() const { return m_eventSequence; }
    /// For what the order of events does not show: the current line repeats or precedes an earlier line.
    void reportDisorder() { m_eventSequence.reportDisorder(m_location); }
    /// Throws InputError if `runCount` exceeds `maxRunCount`.
    void checkRunCount(std::size_t runCount) const;
    /// Starts a new run, unless the banner is the header of a rotated or duplicate file.
    void handleJvmBanner();
    void expectRotationBanner() { m_expectsRotationBanner = true; }

    Run& getCurrentRun() { return m_log.runs.back(); }
    void setCollector(Collector collector, bool isDefinite);
    void setTrigger(std::string_view cause) { m_trigger = internString(cause); }
    void extendTimeRange(const Timestamp& timestamp);

    StringId internString(std::string_view text) { return m_log.stringPool.internString(text); }
    std::string_view getString(StringId stringId) const { return m_log.stringPool.getString(stringId); }
    GcCause getGcCause(StringId text)
    {
        while (m_gcCauses.size() <= std::to_underlying(text)) [[unlikely]]
            m_gcCauses.push_back(parseGcCause(getString(static_cast<StringId>(m_gcCauses.size()))));
        return m_gcCauses[std::to_underlying(text)];
    }
    void add(PendingEvent& pending);
    /// `earlier` is a copy of this builder, to which only events were added. Since that copy, this builder
    /// must have received no events or run properties. Returns false if it has warnings, which would be lost.
    bool tryCopyEventsFrom(const LogBuilder& earlier);

    auto& getLineCounts(this auto& self) { return self.m_log.lineCounts; }
    /// Reclassifies the current line, which the lexer counted as a non-GC line, as parsed.
    void countLineAsParsed()
    {
        if (m_log.lineCounts.nonGcLineCount == 0)
            return; // One JSON record can contain many rows.
        --m_log.lineCounts.nonGcLineCount;
        ++m_log.lineCounts.parsedLineCount;
    }
    /// Reclassifies the line at `location` from parsed to unrecognised.
    void markLineUnrecognised(SourceLocation location, bool mayContainPause);
    void addWarning(std::string text, bool isDataLost);
    std::vector<ClassHistogram>& getHistograms() { return m_log.histograms; }
    bool hasPauses() const { return m_hasAnyPause; }

    EventIndex getEventCount() const { return m_log.events.size(); }
    GcLog finishLog();

private:
    void classifyFullGcs();
    bool isDuplicate(const PendingEvent& pending);
    bool isFromOtherJvm(const PendingEvent& pending) const;
    bool exceedsHeapLimit(const PendingEvent& pending) const;
    bool acceptClockStep(const PendingEvent& pending, Duration& time);
    void closeRun();

    GcLog m_log;
    SourceLocation m_location;
    TimeBaseResolver m_timeBaseResolver;
    EventSequence m_eventSequence;
    std::string m_streamName;
    bool m_hasClockStep = false;
    std::optional<EventIndex> m_firstUnclassifiedFullGc;
    std::size_t m_remainingDuplicateCount = 0;
    bool m_isSkippingDuplicates = false;
    bool m_duplicatesIncludeCycles = false;
    bool m_expectsRotationBanner = false;
    bool m_hasAnyPause = false;
    bool m_hasAnyOutOfMemory = false;
    StringId m_trigger = StringId::None;
    std::vector<GcCause> m_gcCauses; // By StringId, so that each distinct text is classified once.
};

} // namespace gclens
