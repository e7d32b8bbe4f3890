#pragma once

#include "jfr/gc/gc_events.h"

#include <map>

namespace gclens::jfr {

/// The events that have one gcId. They can be in different chunks, and any of them can be missing.
class Collection {
public:
    Collection(const Recording& recording, std::int64_t gcId)
        : m_recording(recording)
        , m_gcId(gcId)
    {
    }

    void addEvent(const RecordedEvent& event) { m_events.push_back(&event); }

    std::int64_t getGcId() const { return m_gcId; }
    /// Returns the events of `type`, by time.
    std::span<const RecordedEvent* const> findEvents(EventType type) const;
    /// Returns `field` of the first event of `type`, or an empty string.
    std::string_view findText(EventType type, std::string_view field) const;
    /// Returns JFR's name for the algorithm, such as "G1New" or "SerialOld".
    std::string_view getCollectorName() const { return findText(EventType::GarbageCollection, "name"); }

    /// Sets the sizes of the heap, the generations and Metaspace at the two ends of the collection.
    void applySizes(Event& event) const;
    /// Adds the sub-phases and the CPU times of `pause`.
    void applyPauseDetails(GcEvent& pause) const;
    void applyTenuring(GcEvent& pause) const;

private:
    Bytes findSize(EventType type, std::string_view when, std::string_view field) const;

    const Recording& m_recording;
    std::int64_t m_gcId;
    std::vector<const RecordedEvent*> m_events; ///< By type, then by time.
};

std::map<std::int64_t, Collection> groupByGcId(const Recording& recording);

} // namespace gclens::jfr
