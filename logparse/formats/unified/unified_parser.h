#pragma once

#include "logparse/formats/format_parser.h"
#include "logparse/formats/unified/g1_regions.h"
#include "logparse/formats/unified/unified_lexer.h"
#include "logparse/formats/unified/unified_tokens.h"
#include "logparse/formats/unified/zgc_table.h"

namespace gclens::unified {

/// Builds events from the lines of each GC id. Ids interleave, so several are open at once.
class UnifiedParser : public FormatParser {
public:
    using Tokens = TypeList<GcId, Cause, PauseCollector, PauseFormat, Title, SummaryOccupancy, RegionCounts,
                            ZgcTableRow>;

    static std::vector<LexerRule> getLexerRules()
    {
        return concatenateRules({getLineRules(), getSingleLineRules()});
    }

    void consumeToken(LogBuilder& builder, const GcId& id);
    void consumeToken(LogBuilder& builder, const Cause& cause);
    void consumeToken(LogBuilder& builder, const SummaryOccupancy& summary);
    void consumeToken(LogBuilder& builder, const Title& title);
    void consumeToken(LogBuilder& builder, const RegionCounts& regions);
    void consumeToken(LogBuilder& builder, const ZgcTableRow& row);
    void consumeToken(LogBuilder& builder, const PauseCollector& pauseCollector);
    void consumeToken(LogBuilder& builder, const PauseFormat& pauseFormat);
    void consumeToken(LogBuilder& builder, const PoolOccupancy& sizes);
    void consumeToken(LogBuilder& builder, const PhaseTime& phase);
    void consumeToken(LogBuilder& builder, Marker marker);
    void consumeToken(LogBuilder& builder, const CpuTimes& cpu);
    void consumeToken(LogBuilder& builder, const Tenuring& tenuring);
    void consumeToken(LogBuilder& builder, const AgeTableEntry& entry);

    /// Whether `id` restarts the numbering of the GCs that were consumed since the last resetState().
    bool isJvmRestart(const GcId& id) const { return id.id == 0 && getCurrentCollection().id >= 0; }

    /// Adds the last closed pause to the log. It is deferred because its CPU times, or the end of an
    /// enclosing pause, may follow.
    void flush(LogBuilder& builder);
    /// Flushes, then discards the state of all GC ids, so that later tokens do not continue them.
    void resetState(LogBuilder& builder);

private:
    struct StartInfo {
        Timestamp timestamp;
        SourceLocation position;
    };

    /// The details of a pause, up to its closing line.
    struct OpenPause {
        PendingEvent pendingEvent;
        std::optional<StartInfo> startInfo;
        PauseRegions regions;
    };

    /// The parser state for one GC id.
    struct Collection {
        std::size_t pauseIndex = 0; ///< In `m_pauses`. Access through getOpenPause(), which initialises it.
        std::int64_t id = -1;
        std::uint64_t lastAccessSequence = 0;
        bool isPauseInitialized = false;
        std::optional<StartInfo> cycleStartInfo;
        StringId cycleCause = StringId::None;
        std::optional<ZgcTable> zgcTable;
    };

    struct CurrentLine {
        SourceLocation position;
        Timestamp timestamp;
        StringId cause = StringId::None;
        OccupancyChange heap;
    };

    bool hasIdOnCurrentLine(const LogBuilder& builder) const
    {
        return m_line.position == builder.getLocation();
    }
    void closePause(LogBuilder& builder, const Title& title);
    void closeConcurrent(LogBuilder& builder, const Title& title);
    void finalizeOccupancy(LogBuilder& builder, OpenPause& openPause);
    bool enclosesDeferredPause(LogBuilder& builder, const Event& pause);
    void mergeDeferredPause(PendingEvent& outer);
    void trackCmsCycle(LogBuilder& builder, Event& pause, Collector collector);
    void selectGcId(LogBuilder& builder, std::int64_t id);
    OpenPause& getOpenPause(Collection& collection);
    OpenPause& getCurrentPause() { return getOpenPause(getCurrentCollection()); }
    ZgcTable& getZgcTable()
    {
        std::optional<ZgcTable>& table = getCurrentCollection().zgcTable;
        return table ? *table : table.emplace();
    }
    Collection& getCurrentCollection() { return m_collections[m_currentIndex]; }
    const Collection& getCurrentCollection() const { return m_collections[m_currentIndex]; }
    PendingEvent& getDeferredPause() { return m_pauses[m_deferredPauseIndex].pendingEvent; }

    // An LRU cache, because a ZGC major collection stays open during many minor collections.
    std::array<Collection, 4> m_collections{
        {{.pauseIndex = 0}, {.pauseIndex = 1}, {.pauseIndex = 2}, {.pauseIndex = 3}}};
    std::size_t m_currentIndex = 0;
    std::size_t m_lastOpenedIndex = 0;
    std::uint64_t m_accessSequence = 0;
    CurrentLine m_line;
    // Closing a pause swaps its index with m_deferredPauseIndex, to avoid a copy.
    std::array<OpenPause, 5> m_pauses;
    std::size_t m_deferredPauseIndex = 4;
    std::optional<std::int64_t> m_deferredPauseId;
    PendingEvent m_concurrentEvent;
    RegionSizeEstimator m_regionSizeEstimator;
    std::int64_t m_maxZgcPercent = 0;
    bool m_isCmsCycleActive = false;
};

} // namespace gclens::unified
