#pragma once

#include "core/io/line_index.h"
#include "logparse/details/detail_item.h"
#include "logparse/model/gc_log.h"
#include "logparse/pipeline/block_pipeline.h"

#include <set>

namespace gclens::details {

struct BlockPosition {
    std::uint32_t sourceIndex = 0;
    std::size_t blockIndex = 0;
};

/// Tells the lines of interleaved JVMs apart, by the names that the main pass has given to their runs.
class StreamResolver {
public:
    explicit StreamResolver(const GcLog& log);

    bool hasSeveralJvms() const { return m_hasSeveralJvms; }
    /// Returns nullopt for a line that continues the previous one.
    std::optional<std::uint64_t> findStreamKey(const KeyedLine& line) const;

private:
    bool m_hasSeveralJvms;
    std::set<std::string, std::less<>> m_streamNames;
};

/// The parallel stage: reads a block into `job`, runs the lexer of the main pass on it, and replaces `items`
/// with its items, which point into `job`. Throws InputError if the text has changed.
void scanBlockItems(const LineIndex& source, BlockPosition position, const StreamResolver& streams,
                    BlockJob& job, std::vector<Item>& items);

} // namespace gclens::details
