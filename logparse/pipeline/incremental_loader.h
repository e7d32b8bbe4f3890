#pragma once

#include "core/io/tail.h"
#include "logparse/envelope/growing_text_decoder.h"
#include "logparse/pipeline/pipeline.h"
#include "logparse/pipeline/token_dispatcher.h"

namespace gclens {

/// Runs the parse pipeline incrementally on a growing log. Each byte is parsed once.
class IncrementalLoader {
public:
    /// Parses `earlierSources` immediately, then follows `path`. `continuity` relates `path` to those
    /// sources.
    IncrementalLoader(std::span<const PlannedSource> earlierSources, const std::string& path,
                      const SourceContinuity& continuity, ParseOptions options, const std::stop_token& stop);

    /// Parses the complete lines appended since the last call. Returns false if there is no new data. Throws
    /// InputError and Cancelled.
    bool parseNewLines(const std::stop_token& stop);
    /// Returns the log as if the input ended here. It shares events and checkpoints with the previous
    /// snapshot.
    GcLog createSnapshot(Duration jstatInterval);

    const Tail& getTail() const { return m_tail; }
    const std::vector<LineIndex>& getLineIndexes() const { return m_lineIndexes; }

private:
    Tail m_tail;
    envelope::GrowingTextDecoder m_envelopeDecoder; // For the last part.
    SourceContinuity m_continuity;
    ParseOptions m_options;
    TokenDispatcher m_dispatcher;
    std::optional<GcLog> m_latestSnapshot;
    std::vector<LineIndex> m_lineIndexes;
    std::size_t m_startedPartCount = 0;
    std::int64_t m_parsedByteCount = 0; // In the last source.
};

} // namespace gclens
