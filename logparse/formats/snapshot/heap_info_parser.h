#pragma once

#include "logparse/formats/format_parser.h"
#include "logparse/formats/snapshot/heap_info_lexer.h"
#include "logparse/formats/snapshot/snapshot_tokens.h"

namespace gclens::snapshot {

/// Keeps the latest heap snapshot of each run, and every class histogram.
class HeapInfoParser : public FormatParser {
public:
    using Tokens = TypeList<PoolHeading, UsageValue, CommittedSize, AddressRange, ClassRow, ExitHeading,
                            HistogramStarted, HistogramEnded>;

    static std::vector<LexerRule> getLexerRules()
    {
        return concatenateRules({getHeapInfoRules(), getJmapRules(), getHistogramRules()});
    }

    void consumeToken(LogBuilder& builder, const PoolHeading& heading);
    void consumeToken(LogBuilder& builder, const UsageValue& usageValue);
    void consumeToken(LogBuilder& builder, const CommittedSize& committed);
    void consumeToken(LogBuilder& builder, const AddressRange& range);
    void consumeToken(LogBuilder& builder, const ExitHeading& heading);
    void consumeToken(LogBuilder& builder, const HistogramStarted& started);
    void consumeToken(LogBuilder& builder, const ClassRow& row) const;
    void consumeToken(LogBuilder& builder, const HistogramEnded& ended);

    /// Derives the values that the snapshots lack, and removes empty histograms.
    static void finalizeLog(GcLog& log);

private:
    /// Returns true, and updates m_poolPosition, if a value on the current line can belong to m_pool.
    bool tryContinuePool(const LogBuilder& builder);

    std::optional<MemoryPool> m_pool;
    SourceLocation m_poolPosition;
    std::optional<SourceLocation>
        m_exitHeadingPosition; ///< Set until the snapshot after that heading starts.
    bool m_isInHistogram = false;
};

} // namespace gclens::snapshot
