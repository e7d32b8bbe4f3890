#pragma once

#include "core/column.h"
#include "core/io/block_reader.h"
#include "core/io/sources.h"

namespace gclens {

/// Rereads the lines of a source by line number. It stores the offset and checksum of each parsed block
/// instead of the text, and never returns lines that have changed since parsing.
class LineIndex {
public:
    /// The metadata of a block. It must be computed before lexing, which modifies the text in place.
    struct Block {
        TextOffset startOffset;
        std::uint32_t size = 0;
        std::uint32_t checksum = 0;
        std::uint32_t firstLine = 0;
        bool followsLongLine = false;

        static Block fromTextBlock(const TextBlock& text);
    };

    /// `source` must be reopenable. Call this again after the source has grown.
    void setSource(const TextSource& source) { m_source = source; }
    void append(Block block, std::uint32_t lineCount);
    std::uint32_t getLineCount() const { return m_lineCount; }

    std::size_t getBlockCount() const { return m_blocks.size(); }

    // Line numbers are 1-based. The next three methods throw InputError if the parsed text has changed.

    /// Reads block `index` into `text`, as it was parsed. Returns the number of its first line.
    std::uint32_t readBlock(std::size_t index, TextBlock& text) const;

    /// Returns up to `count` lines, starting at line `first`. Very long lines are truncated.
    std::vector<std::string> readLines(std::uint32_t first, std::size_t count) const;
    /// Returns the number of the first line at or after `first` that contains `text`, ignoring case. Adds the
    /// number of scanned lines to `progress`. Throws Cancelled.
    std::optional<std::uint32_t> findText(std::string text, std::uint32_t first, Progress& progress,
                                          const std::stop_token& stop) const;

private:
    std::size_t findBlockIndex(std::uint32_t line) const;

    TextSource m_source;
    Column<Block> m_blocks;
    std::uint32_t m_lineCount = 0;
};

} // namespace gclens
