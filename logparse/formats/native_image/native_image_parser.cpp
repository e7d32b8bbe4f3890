#include "logparse/formats/native_image/native_image_parser.h"

namespace gclens::native_image {

void NativeImageParser::beginPause(LogBuilder& builder, EventKind kind, const Timestamp& timestamp)
{
    m_pendingEvent.reset(Format(traits));
    m_pendingEvent.timestamp = timestamp;
    m_pendingEvent.isEndTimestamp = true;
    m_pendingEvent.event.kind = kind;
    m_pendingEvent.event.cause = m_cause;
    m_pendingEvent.event.location = builder.getLocation();
}

void NativeImageParser::consumeToken(LogBuilder& builder, const PauseSummary& summary,
                                     const Timestamp& timestamp)
{
    beginPause(builder, summary.kind, timestamp);
    m_pendingEvent.event.duration = summary.duration;
    m_pendingEvent.event.occupancy[MemoryPool::Heap] = {summary.usedBefore, summary.usedAfter, {}};
    builder.add(m_pendingEvent);
    m_verboseState = VerboseState::Idle;
}

void NativeImageParser::consumeToken(LogBuilder& builder, const Cause& cause)
{
    m_cause = builder.internString(normalizeCause(cause.text));
}

void NativeImageParser::consumeToken(LogBuilder& /*builder*/, const CollectionStarted& /*started*/)
{
    m_verboseState = VerboseState::AwaitingEnd;
}

void NativeImageParser::consumeToken(LogBuilder& builder, const CollectionEnded& ended,
                                     const Timestamp& timestamp)
{
    if (m_verboseState != VerboseState::AwaitingEnd)
        return;
    beginPause(builder, ended.kind, timestamp);
    m_verboseState = VerboseState::AwaitingTime;
}

void NativeImageParser::consumeToken(LogBuilder& builder, const CollectionTime& time)
{
    if (std::exchange(m_verboseState, VerboseState::Idle) != VerboseState::AwaitingTime)
        return;
    m_pendingEvent.event.duration = time.duration;
    builder.add(m_pendingEvent);
}

void NativeImageParser::resetState(LogBuilder& /*builder*/)
{
    m_verboseState = VerboseState::Idle;
}

} // namespace gclens::native_image
