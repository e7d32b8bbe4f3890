#pragma once

#include "app/window/heap/tree_rows.h"
#include "jvmreports/threads/analysis.h"

// The tables of the Threads page.
namespace gclens {

/// What the controls of the page select.
struct ThreadQuery {
    threads::ThreadAnalysisPtr analysis;
    std::size_t dumpIndex = 0;
    std::string searchText = {};

    const threads::ThreadDump& getDump() const { return *analysis->series.dumps[dumpIndex]; }
    const threads::LockGraph& getLockGraph() const { return analysis->lockGraphs[dumpIndex]; }
};

/// TreeRow::object is an index in ThreadAnalysis::getHotThreads().
std::vector<TreeColumn> makeHotThreadColumns();
RowSource makeHotThreadRows(const ThreadQuery& query);

/// TreeRow::object is an index in ThreadAnalysis::histories.
std::vector<TreeColumn> makeThreadHistoryColumns(std::size_t dumpCount);
RowSource makeThreadHistoryRows(const ThreadQuery& query);
constexpr int threadStatesColumn = 1;

// In the next two, TreeRow::object is a ThreadIndex, and the children of a row are its threads.
std::vector<TreeColumn> makeStackGroupColumns();
RowSource makeStackGroupRows(const ThreadQuery& query);
/// Returns the TreeRow::key of the group that has `thread`.
std::uint64_t getStackGroupKey(const threads::Thread& thread);

std::vector<TreeColumn> makeContendedLockColumns();
RowSource makeContendedLockRows(const ThreadQuery& query);

/// The frames of `thread`, each followed by its locks. `thread` is in the dump of `query`.
RowSource makeFrameRows(const ThreadQuery& query, const threads::Thread& thread);

} // namespace gclens
