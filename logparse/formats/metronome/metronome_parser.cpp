#include "logparse/formats/metronome/metronome_parser.h"

namespace gclens::metronome {

void MetronomeParser::consumeToken(LogBuilder& builder, const OperationStarted& started,
                                   const Timestamp& timestamp)
{
    flush(builder);
    m_pendingEvent.reset(Format(traits));
    m_pendingEvent.timestamp = timestamp;
    m_pendingEvent.isEndTimestamp = true;
    m_pendingEvent.collector = Collector::OpenJ9;
    m_pendingEvent.event.kind = started.duration.hasValue() ? EventKind::Full : EventKind::OtherPause;
    m_pendingEvent.event.duration = started.duration;
    m_pendingEvent.event.location = builder.getLocation();
    m_isOpen = true;
}

void MetronomeParser::consumeToken(LogBuilder& builder, const LongestQuantum& quantum)
{
    Event& event = m_pendingEvent.event;
    if (!m_isOpen || event.kind == EventKind::Full)
        return;
    event.name = builder.internString("Longest quantum of a heartbeat");
    event.duration = quantum.duration;
    m_hasHeartbeats = true;
    flush(builder);
}

void MetronomeParser::consumeToken(LogBuilder& builder, const SyncGcReason& reason)
{
    m_pendingEvent.event.cause
        = builder.internString(reason.text == "system GC" ? "System.gc()" : reason.text);
}

void MetronomeParser::consumeToken(LogBuilder& builder, const FreeBytesChange& freeBytes)
{
    // Metronome commits its max heap size at startup, and never resizes the heap.
    const Bytes heapSize = builder.getCurrentRun().jvm.maxHeap;
    if (freeBytes.before <= heapSize && freeBytes.after <= heapSize)
        m_pendingEvent.event.occupancy[MemoryPool::Heap]
            = {heapSize - freeBytes.before, heapSize - freeBytes.after, heapSize};
    flush(builder);
}

void MetronomeParser::flush(LogBuilder& builder)
{
    if (std::exchange(m_isOpen, false) && m_pendingEvent.event.duration.hasValue())
        builder.add(m_pendingEvent);
}

void MetronomeParser::finishInput(LogBuilder& builder, Duration /*sampleInterval*/) const
{
    if (m_hasHeartbeats)
        builder.addWarning(
            "Metronome logs a summary of its short pauses (quanta) about once a second. Only the longest of "
            "each summary is an event, so the pause count, percentiles and throughput are unknown.",
            false);
}

} // namespace gclens::metronome
