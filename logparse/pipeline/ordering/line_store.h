#pragma once

#include "logparse/pipeline/ordering/line_key.h"
#include "logparse/pipeline/ordering/spill_buffer.h"

#include <deque>
#include <map>

namespace gclens {

/// Consecutive lines of one stream that have the same key. This is the unit of sorting.
struct LineGroup : OrderKey {
    bool isReversed = false; ///< The lines are read last to first.
    std::uint16_t sourceIndex = 0;
    std::uint16_t lineCount = 0;
    std::uint16_t pageOffset = 0;
    std::uint16_t labelIndex = 0; ///< In LineStore::getLabels().
    std::uint32_t pageIndex = 0;
    std::uint32_t messageHash
        = 0; ///< Of the event line, else of a line with a sub-millisecond duration, else of the first line.
    std::uint32_t processId = 0;
};

/// A deque, because a growing vector needs up to three times the memory.
using LineGroups = std::deque<LineGroup>;

struct LineStream {
    std::string name;
    LineGroups groups;
};

struct StoredLine {
    Duration time;
    std::uint64_t messageHash = 0;
    std::uint32_t lineNumber = 0;
    bool isRepeatable = false;
    std::string_view text;
};

/// Stores the text of lines in pages, and only their keys in memory. Each stream has its own pages, so
/// reading a stream does not read the text of the others.
class LineStore {
public:
    /// Throws InputError if the stream count exceeds `maxRunCount`, or if a page cannot be written.
    void addLine(const KeyedLine& line, SourceLocation location);
    /// Ends the input. Returns the streams in the order of their first lines.
    std::deque<LineStream> takeStreams();
    /// Returns the results of buildPrefixLabel() for the lines without a stream name. The first is empty.
    const std::vector<std::string>& getLabels() const { return m_labels; }
    /// Returns the lines of `group` in reading order. They are valid until the next call.
    std::span<const StoredLine> readLines(const LineGroup& group);

private:
    struct PageExtent {
        std::int64_t offset = 0;
        std::size_t size = 0;
    };

    struct Page {
        std::optional<std::uint32_t> index;
        std::string bytes;
    };

    void selectStream(const KeyedLine& line, SourceLocation location);
    std::uint16_t internLabel(const KeyedLine& line);
    void closePage(Page& page);
    const std::string& readPage(std::uint32_t index);

    std::deque<LineStream> m_streams;
    std::vector<Page> m_openPages; // By stream.
    std::map<std::string, std::size_t, std::less<>> m_streamIndexes;
    std::size_t m_currentStreamIndex = 0;
    std::vector<std::string> m_labels{1};
    std::map<std::string, std::uint16_t> m_labelIndexes;
    std::string m_label;
    SourceLocation m_previousLocation;
    std::vector<PageExtent> m_pageExtents;
    SpillBuffer m_pageBytes;
    std::array<Page, 32> m_cachedPages; // Most recently used first.
    std::vector<StoredLine> m_readLines;
};

} // namespace gclens
