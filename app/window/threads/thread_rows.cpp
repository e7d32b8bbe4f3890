#include "app/window/threads/thread_rows.h"

#include "core/formatting.h"
#include "core/java_names.h"
#include "jvmreports/threads/search.h"
#include "jvmreports/threads/stack_groups.h"

#include <QCoreApplication>
#include <fmt/core.h>

namespace gclens {
namespace {

struct ThreadTables {
    Q_DECLARE_TR_FUNCTIONS(ThreadTables)
};

/// Builds only the rows of the requested page, unless they must be sorted.
RowPage buildThreadRowPage(std::size_t rowCount, const std::function<TreeRow(std::size_t)>& buildRow,
                           const RowRequest& request)
{
    const std::size_t endOffset = request.getEndOffset(rowCount);
    const bool isSorted = request.sortColumn >= 0;
    RowPage page{{}, rowCount - endOffset};
    for (std::size_t index = isSorted ? 0 : request.offset;
         index < (isSorted ? rowCount : endOffset) && !request.stopToken.stop_requested(); ++index)
        page.rows.push_back(buildRow(index));
    if (isSorted && page.rows.size() == rowCount) {
        sortRows(page.rows, request);
        page.rows.resize(endOffset);
        page.rows.erase(page.rows.begin(),
                        page.rows.begin() + static_cast<std::ptrdiff_t>(std::min(request.offset, endOffset)));
    }
    return page;
}

TreeCell toFrameCell(const threads::Thread& thread)
{
    const threads::Frame* frame = threads::findApplicationFrame(*thread.stack);
    return {frame ? formatFrame(*frame) : "(no Java frames)"};
}

TreeCell toShortMethodCell(const threads::Thread& thread)
{
    const threads::Frame* frame = threads::findApplicationFrame(*thread.stack);
    return {std::string(frame ? removePackage(frame->method) : "")};
}

/// A row without a key would be identified by its label, which many threads can share.
RowSource makeMemberThreadRows(const ThreadQuery& query, std::vector<threads::ThreadIndex> indexes)
{
    return [query, members = std::make_shared<const std::vector<threads::ThreadIndex>>(std::move(indexes))](
               const RowRequest& request) {
        return buildThreadRowPage(
            members->size(),
            [&](std::size_t position) {
                const threads::ThreadIndex index = (*members)[position];
                const threads::Thread& thread = query.getDump().threads[index];
                return TreeRow{.cells = {{threads::getDisplayName(thread)}},
                               .detail = std::string(toString(thread.state)),
                               .key = thread.id.valueOr(-Count(index).getCount()).getCount(),
                               .object = index};
            },
            request);
    };
}

/// Returns "RUNNABLE, 3 x BLOCKED", for sorting and export.
std::string formatStateRuns(const threads::ThreadHistory& history)
{
    std::string text;
    for (auto start = history.samples.begin(); start != history.samples.end();) {
        const threads::ThreadState state = start->thread->state;
        const auto end = std::find_if(start, history.samples.end(),
                                      [&](const auto& sample) { return sample.thread->state != state; });
        text += fmt::format("{}{}{}", text.empty() ? "" : ", ", getStateLabel(state),
                            end - start > 1 ? fmt::format(" × {}", end - start) : "");
        start = end;
    }
    return text;
}

} // namespace

std::vector<TreeColumn> makeHotThreadColumns()
{
    using enum TreeColumn::Kind;
    return {{ThreadTables::tr("Method"), Text},
            {ThreadTables::tr("CPU, of one core"), Bar, 20},
            {ThreadTables::tr("Thread"), Text, 28}};
}

RowSource makeHotThreadRows(const ThreadQuery& query)
{
    return [query](const RowRequest& request) {
        threads::ThreadFilter filter(query.searchText);
        const std::span<const threads::HotThread> hotThreads = query.analysis->getHotThreads();
        RowPage page;
        for (std::uint32_t index = 0; index < hotThreads.size(); ++index) {
            const threads::Thread& thread = *hotThreads[index].sample.thread;
            const bool isNeverRunning
                = !thread.stack->frames.empty() && !hotThreads[index].findRunningFrame();
            if (filter.matchesThread(thread))
                page.rows.push_back(
                    {.cells = {isNeverRunning ? TreeCell{"(waiting in every dump)"} : toFrameCell(thread),
                               toRatioCell(hotThreads[index].cpuPercent / 100),
                               {threads::getDisplayName(thread)}},
                     .key = index,
                     .object = index});
        }
        sortRows(page.rows, request);
        return page;
    };
}

std::vector<TreeColumn> makeThreadHistoryColumns(std::size_t dumpCount)
{
    using enum TreeColumn::Kind;
    return {{ThreadTables::tr("Thread"), Text},
            {ThreadTables::tr("State in each dump"), Text,
             static_cast<int>(std::clamp<std::size_t>(3 * dumpCount, 12, 36))},
            {ThreadTables::tr("Method"), Text, 30},
            {ThreadTables::tr("CPU time"), Number, 10}};
}

RowSource makeThreadHistoryRows(const ThreadQuery& query)
{
    return [query](const RowRequest& request) {
        const std::vector<threads::ThreadHistory>& histories = query.analysis->histories;
        const std::vector<std::uint32_t> indexes
            = threads::selectHistories(histories, query.searchText, request.stopToken);
        return buildThreadRowPage(
            indexes.size(),
            [&](std::size_t position) {
                const threads::ThreadHistory& history = histories[indexes[position]];
                const threads::Thread* current = history.findThread(query.dumpIndex);
                const threads::Thread& thread = current ? *current : history.getLatestThread();
                const Duration cpuTime = current ? current->cpuTime : Duration();
                return TreeRow{.cells
                               = {{threads::getDisplayName(thread)},
                                  {formatStateRuns(history)},
                                  current ? toShortMethodCell(thread) : TreeCell(),
                                  {cpuTime.hasValue() ? formatDuration(cpuTime) : "", cpuTime.toSeconds()}},
                               .detail = thread.isVirtual ? "virtual" : "",
                               .key = indexes[position],
                               .object = indexes[position]};
            },
            request);
    };
}

std::vector<TreeColumn> makeStackGroupColumns()
{
    using enum TreeColumn::Kind;
    return {{ThreadTables::tr("Method"), Text},
            {ThreadTables::tr("Threads"), Number, 8},
            {ThreadTables::tr("Activity"), Text, 18},
            {ThreadTables::tr("Names"), Text, 24}};
}

std::uint64_t getStackGroupKey(const threads::Thread& thread)
{
    return thread.stack->hash;
}

RowSource makeStackGroupRows(const ThreadQuery& query)
{
    return [query](const RowRequest& request) {
        const threads::ThreadDump& dump = query.getDump();
        std::vector<threads::StackGroup> groups
            = threads::groupByStack(dump, threads::selectThreads(dump, query.searchText, request.stopToken));
        threads::sortByRelevance(groups);
        return buildThreadRowPage(
            groups.size(),
            [&](std::size_t index) {
                const threads::StackGroup& group = groups[index];
                const threads::Thread& thread = dump.threads[group.threads.front()];
                return TreeRow{.cells = {toFrameCell(thread),
                                         toCell(Count(group.threads.size())),
                                         {std::string(toString(group.activity))},
                                         {threads::summarizeNames(dump, group.threads)}},
                               .key = getStackGroupKey(thread),
                               .getChildren = group.threads.size() > 1
                                   ? makeMemberThreadRows(query, group.threads)
                                   : nullptr,
                               .object = group.threads.front()};
            },
            request);
    };
}

std::vector<TreeColumn> makeContendedLockColumns()
{
    using enum TreeColumn::Kind;
    return {{ThreadTables::tr("Lock"), Text},
            {ThreadTables::tr("Waiters"), Number, 8},
            {ThreadTables::tr("Owner"), Text, 22},
            {ThreadTables::tr("Owner's method"), Text, 24}};
}

RowSource makeContendedLockRows(const ThreadQuery& query)
{
    return [query](const RowRequest& request) {
        const threads::ThreadDump& dump = query.getDump();
        threads::ThreadFilter filter(query.searchText);
        const auto isMatch
            = [&](threads::ThreadIndex index) { return filter.matchesThread(dump.threads[index]); };
        std::vector<const threads::ContendedLock*> locks;
        for (const threads::ContendedLock& lock : query.getLockGraph().locks) {
            if ((lock.owner && isMatch(*lock.owner)) || std::ranges::any_of(lock.waiters, isMatch))
                locks.push_back(&lock);
        }
        return buildThreadRowPage(
            locks.size(),
            [&](std::size_t index) {
                const threads::ContendedLock& lock = *locks[index];
                const threads::Thread* owner = lock.owner ? &dump.threads[*lock.owner] : nullptr;
                return TreeRow{.cells = {{describeLockBriefly(lock.use)},
                                         toCell(Count(lock.waiters.size())),
                                         {owner ? threads::getDisplayName(*owner) : getUnknownText()},
                                         owner ? toShortMethodCell(*owner) : TreeCell()},
                               .detail = lock.isDeadlocked ? "deadlocked" : "",
                               .getChildren = makeMemberThreadRows(query, lock.waiters),
                               .object = lock.owner.value_or(lock.waiters.front())};
            },
            request);
    };
}

RowSource makeFrameRows(const ThreadQuery& query, const threads::Thread& thread)
{
    return [query, &thread](const RowRequest& request) {
        const threads::ThreadDump& dump = query.getDump();
        const threads::ContendedLock* awaitedLock = query.getLockGraph().findAwaitedLock(
            static_cast<threads::ThreadIndex>(&thread - dump.threads.data()));
        const std::vector<const threads::Frame*>& frames = thread.stack->frames;
        // The rows have no TreeRow::object, except the one that leads to the owner of the awaited lock.
        std::vector<std::pair<std::size_t, TreeRow>> rows;
        rows.reserve(frames.size() + thread.locks.size());
        for (std::size_t index = 0; index < frames.size(); ++index)
            rows.emplace_back(
                index,
                TreeRow{{{formatFrame(*frames[index])}, {std::string(frames[index]->getLineNumber())}}});
        for (const threads::LockUse& use : thread.locks) {
            rows.emplace_back(
                use.frameIndex,
                TreeRow{{{describeLockBriefly(use)}}, fmt::format("– {}", toString(use.relation))});
            if (awaitedLock && awaitedLock->owner && &use == threads::findAwaitedLockUse(thread))
                rows.emplace_back(
                    use.frameIndex,
                    TreeRow{.cells = {{threads::getDisplayName(dump.threads[*awaitedLock->owner])}},
                            .prefix = "– held by",
                            .object = awaitedLock->owner});
        }
        std::ranges::stable_sort(rows, {}, [](const auto& row) { return row.first; });
        constexpr std::size_t pageSize = 2000;
        const std::size_t endOffset = std::min(rows.size(), request.offset + pageSize);
        RowPage page{{}, rows.size() - endOffset};
        for (std::size_t index = request.offset; index < endOffset; ++index)
            page.rows.emplace_back(std::move(rows[index].second)).key = index;
        return page;
    };
}

} // namespace gclens
