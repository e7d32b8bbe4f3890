#pragma once

#include "core/io/line_index.h"
#include "core/units.h"

namespace gclens {

struct GcLog;

/// The text parsed by one load. It may be read from any thread during the lifetime of its LogInput. Every
/// method throws InputError if the parsed part of a file has changed.
class LogText {
public:
    struct NumberedLine {
        std::uint32_t number = 0;
        std::string text;
    };

    LogText() = default;
    /// `sources` must be in the order of GcLog::sources.
    LogText(std::vector<LineIndex> sources, bool isReordered)
        : m_sources(std::move(sources))
        , m_isReordered(isReordered)
    {
    }

    const std::vector<LineIndex>& getSources() const { return m_sources; }
    std::vector<std::string> readLines(SourceLocation first, std::size_t count) const;
    /// Returns the entire record of the event at `row`, without the application output between its lines.
    std::vector<NumberedLine> readEventRecord(const GcLog& log, EventIndex row) const;
    /// Returns the next line after `from` that contains `text`, ignoring case. The search wraps around at the
    /// end. Throws Cancelled.
    std::optional<SourceLocation> findText(const std::string& text, SourceLocation from, Progress& progress,
                                           const std::stop_token& stop) const;

private:
    std::vector<LineIndex> m_sources;
    bool m_isReordered = false;
};

} // namespace gclens
