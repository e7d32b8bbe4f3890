#pragma once

#include "core/io/line_index.h"
#include "logparse/model/gc_log.h"
#include "logparse/pipeline/source_continuity.h"

namespace gclens {

class TokenDispatcher;

struct PlannedSource {
    const TextSource* source = nullptr;
    SourceContinuity continuity;
    /// The byte offset to resume at, if this entry continues the most recently read source.
    std::optional<std::int64_t> resumeOffset = std::nullopt;
};

/// Receives blocks of lines that are not all GC output. It is called from several threads at once, and can
/// receive a block more than once.
using NonGcTextObserver = std::function<void(const TextSource& source, std::string_view block)>;

/// `threadCount` and `blockSize` affect only performance, never the result.
struct ParseOptions {
    unsigned threadCount = 0; ///< Limited to the core count. 0 selects one thread per core, up to 8.
    std::size_t blockSize = std::size_t{128} * 1024; ///< A block and its tokens should fit a core's cache.
    Duration jstatInterval;
    bool searchesResentBatches = true; ///< A probe of a file's ends does not need it.
    NonGcTextObserver observeNonGcText = {};
};

/// Scans blocks in parallel and passes them to `dispatcher` in input order. If `lineIndexes` is not null,
/// appends the data needed to reread the lines. Throws InputError and Cancelled.
void runParsePipeline(TokenDispatcher& dispatcher, std::span<const PlannedSource> plan,
                      const ParseOptions& options, const std::stop_token& stop,
                      std::vector<LineIndex>* lineIndexes = nullptr);

/// Parses `plan` as runParsePipeline() does. If the lines are out of order, duplicated or from several
/// streams, opens each source again and parses the lines in the order of their keys.
GcLog parseSources(std::span<const PlannedSource> plan, const ParseOptions& options,
                   const std::stop_token& stop, std::vector<LineIndex>* lineIndexes = nullptr);

} // namespace gclens
