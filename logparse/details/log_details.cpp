#include "logparse/details/log_details.h"

#include "core/errors.h"
#include "logparse/details/block_scanner.h"
#include "logparse/details/cancellable_mutex.h"
#include "logparse/details/record_assembler.h"
#include "logparse/log_text.h"
#include "logparse/model/checkpoints.h"

namespace gclens {

/// The progress of the pass. The snapshots of a followed log share one.
struct DetailScan {
    details::CancellableMutex mutex;
    details::RecordAssembler assembler;
    details::BlockPosition nextBlock;
};

namespace {

std::shared_ptr<DetailScan> findDetailScan(const GcLog& log)
{
    if (!log.checkpoints)
        return std::make_shared<DetailScan>();
    Checkpoints::Slot& slot = log.checkpoints->getSlot({.foldType = typeid(DetailScan), .name = {}});
    const std::scoped_lock lock(slot.mutex);
    if (!slot.checkpoint.has_value())
        slot.checkpoint = std::make_shared<DetailScan>();
    return std::any_cast<std::shared_ptr<DetailScan>>(slot.checkpoint);
}

/// Passes the blocks that a DetailScan has not seen yet to its assembler.
class DetailPass : public BlockProcessor {
public:
    DetailPass(DetailScan& scan, const GcLog& log, std::span<const LineIndex> sources, std::stop_token stop)
        : m_scan(scan)
        , m_sources(sources)
        , m_streams(log)
        , m_isReordered(log.isReordered)
        , m_stop(std::move(stop))
        , m_readPosition(scan.nextBlock)
    {
    }

    bool isComplete() const { return !findBlock(m_scan.nextBlock); }
    bool isAtEnd() const override { return m_stop.stop_requested() || !findBlock(m_readPosition); }

    bool readBlock(BlockJob& job) override
    {
        const std::optional<details::BlockPosition> position = findBlock(m_readPosition);
        if (!position || m_stop.stop_requested())
            return false;
        if (!job.processorData.has_value())
            job.processorData.emplace<BlockItems>();
        std::any_cast<BlockItems&>(job.processorData).position = *position;
        m_readPosition = {position->sourceIndex, position->blockIndex + 1};
        return true;
    }

    void scanBlock(BlockJob& job) const override
    {
        auto& [position, items] = std::any_cast<BlockItems&>(job.processorData);
        details::scanBlockItems(m_sources[position.sourceIndex], position, m_streams, job, items);
    }

    void consumeBlock(const BlockJob& job) override
    {
        const auto& [position, items] = std::any_cast<const BlockItems&>(job.processorData);
        m_scan.assembler.consumeItems(items, m_isReordered);
        m_scan.nextBlock = {position.sourceIndex, position.blockIndex + 1};
    }

private:
    struct BlockItems {
        details::BlockPosition position;
        std::vector<details::Item> items;
    };

    /// Returns the first block at or after `position`.
    std::optional<details::BlockPosition> findBlock(details::BlockPosition position) const
    {
        for (; position.sourceIndex < m_sources.size(); position = {position.sourceIndex + 1, 0}) {
            if (position.blockIndex < m_sources[position.sourceIndex].getBlockCount())
                return position;
        }
        return std::nullopt;
    }

    DetailScan& m_scan;
    std::span<const LineIndex> m_sources;
    details::StreamResolver m_streams;
    bool m_isReordered;
    std::stop_token m_stop;
    details::BlockPosition m_readPosition;
};

LogDetails finishScan(DetailScan& scan, const GcLog& log, const LogText& text, const std::stop_token& stop)
{
    try {
        DetailPass pass(scan, log, text.getSources(), stop);
        processBlocks(pass, 0);
        if (!pass.isComplete())
            throw Cancelled();
        return details::RecordAssembler(scan.assembler).finishDetails();
    } catch (const InputError& error) {
        return {.error = error.what()};
    } catch (const CorruptInputError& error) {
        return {.error = error.what()};
    }
}

} // namespace

class DetailCache {
public:
    explicit DetailCache(LogText text)
        : m_text(std::move(text))
    {
    }

    std::shared_ptr<const LogDetails> findDetails() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_details;
    }

    std::shared_ptr<const LogDetails> load(const GcLog& log, const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        if (m_details)
            return m_details;
        const std::shared_ptr<DetailScan> scan = m_scan = m_scan ? m_scan : findDetailScan(log);
        lock.unlock();

        scan->mutex.lock(stop);
        const std::scoped_lock scanLock(std::adopt_lock, scan->mutex);
        if (auto details = findDetails())
            return details;
        auto details = std::make_shared<const LogDetails>(finishScan(*scan, log, m_text, stop));
        lock.lock();
        m_scan.reset();
        return m_details = std::move(details);
    }

private:
    LogText m_text;
    mutable std::mutex m_mutex; ///< Guards the members below. It is not held while parsing.
    std::shared_ptr<DetailScan> m_scan;
    std::shared_ptr<const LogDetails> m_details;
};

Range<std::uint32_t> LogDetails::findEntries(SourceLocation location) const
{
    const auto record = std::ranges::lower_bound(records, location, {}, &Record::location);
    if (record == records.end() || record->location != location
        || (record + 1 != records.end() && record[1].location == location))
        return {};
    return {record->firstEntryIndex, record->firstEntryIndex + record->entryCount};
}

std::shared_ptr<DetailCache> makeDetailCache(const LogText& text)
{
    return text.getSources().empty() ? nullptr : std::make_shared<DetailCache>(text);
}

std::shared_ptr<const LogDetails> loadDetails(const GcLog& log, const std::stop_token& stop)
{
    const bool isHotSpotLog = std::ranges::any_of(log.runs, [](const Run& run) {
        return run.format == Format::unified || run.format == Format::legacy;
    });
    return log.detailCache && isHotSpotLog ? log.detailCache->load(log, stop)
                                           : std::make_shared<const LogDetails>();
}

std::shared_ptr<const LogDetails> findLoadedDetails(const GcLog& log)
{
    std::shared_ptr<const LogDetails> details = log.detailCache ? log.detailCache->findDetails() : nullptr;
    return details ? details : std::make_shared<const LogDetails>();
}

} // namespace gclens
