#pragma once

#include "core/io/line_index.h"
#include "logparse/pipeline/ordering/line_key.h"

#include <any>

namespace gclens {

struct PlannedSource;
struct TextSource;

/// One block of text and the results of each stage. Jobs are reused, to keep their buffers.
struct BlockJob {
    TextBlock text;
    Lexer lexer;
    TokenBlock tokenBlock;

    // For a block that is read from a source.
    const TextSource* source = nullptr;
    const PlannedSource* openedSource = nullptr; ///< Set on the first block of a source.
    std::string readError; ///< Set on the last block of a corrupt or truncated source.
    bool endsInMidLine = false; ///< Set on the last block of a source without a final line terminator.
    LineIndex::Block indexBlock;
    std::vector<KeyedLine> keyedLines;
    std::vector<std::uint64_t> lineHashes;

    // For a block of sorted lines.
    std::vector<SourceLocation> locations; ///< By line.
    std::optional<std::string_view> startedStreamName; ///< Set on the first block of a JVM.
    bool followsGap = false;

    // For a block that is read backwards.
    std::size_t blockIndex = 0;
    std::uint32_t firstLineNumber = 0;

    std::any processorData; ///< For a BlockProcessor outside this directory.
};

/// The three stages of a pass over the input. They run concurrently with each other.
class BlockProcessor {
public:
    BlockProcessor() = default;
    BlockProcessor(const BlockProcessor&) = delete;
    BlockProcessor& operator=(const BlockProcessor&) = delete;
    virtual ~BlockProcessor() = default;

    /// Whether readBlock() would return false.
    virtual bool isAtEnd() const = 0;
    /// Called for one block at a time. Returns false at the end of the input.
    virtual bool readBlock(BlockJob& job) = 0;
    /// Called for several blocks in parallel.
    virtual void scanBlock(BlockJob& job) const = 0;
    /// Called for one block at a time, in reading order.
    virtual void consumeBlock(const BlockJob& job) = 0;
};

/// `threadCount` is as in ParseOptions.
void processBlocks(BlockProcessor& processor, unsigned threadCount);

} // namespace gclens
