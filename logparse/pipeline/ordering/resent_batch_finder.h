#pragma once

#include "logparse/pipeline/ordering/line_key.h"
#include "logparse/pipeline/ordering/repetition_finder.h"

// A resent batch is a sequence of lines that is directly followed by a copy of itself, as a log shipper can
// cause. The keys cannot show that if the batch starts or ends within a multi-line record. A batch does not
// span two sources.
namespace gclens {

/// The fields of a KeyedLine that outlive its block.
struct BatchLine {
    OrderKey key;
    bool isRepeatable = false;
    std::size_t index = 0; ///< Set only by ResentBatchFinder.
};

/// Finds the lines of all resent batches. It needs the key of every line.
class ResentBatchFinder {
public:
    void beginSource() { m_repetitionFinder.clear(); }
    void addLine(const KeyedLine& line);

    bool hasResentLines() const { return !m_isResent.empty(); }
    /// `lineIndex` counts the calls of addLine().
    bool isResent(std::size_t lineIndex) const
    {
        return lineIndex < m_isResent.size() && m_isResent[lineIndex];
    }

private:
    RepetitionFinder m_repetitionFinder;
    std::vector<BatchLine> m_lines; // One for each hash in m_repetitionFinder.
    std::size_t m_lineCount = 0;
    std::vector<bool> m_isResent;
};

/// Detects whether an input may have a resent batch. It computes keys only for the lines that repeat, because
/// those of all lines would add a quarter to the parsing time.
class ResentBatchDetector {
public:
    enum class Direction : std::uint8_t { Forward, Backward };

    void beginSource() { m_repetitionFinder.clear(); }
    /// `hashes` is the result of computeLineHashes().
    void addBlock(const TokenBlock& block, std::span<const std::uint64_t> hashes, Direction direction);

    bool hasResentLines() const { return m_hasResentLines; }

private:
    RepetitionFinder m_repetitionFinder;
    std::vector<BatchLine> m_earlierLines; // The last lines of the earlier blocks, last first.
    bool m_hasResentLines = false;
};

} // namespace gclens
