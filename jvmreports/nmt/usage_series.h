#pragma once

#include "core/diagnosis/finding.h"
#include "jvmreports/nmt/snapshot_parser.h"

namespace gclens::nmt {

/// One category in all snapshots of a series.
struct CategorySeries {
    std::string name;
    Bytes reserved; ///< In the last snapshot.
    std::vector<Bytes> committed; ///< By snapshot. Unknown where a truncated snapshot lacks the category.
    Evidence evidence = {}; ///< Its last line.

    Bytes getCommitted() const { return committed.back(); }
    /// Unknown for a single snapshot.
    Bytes getGrowth() const { return committed.size() > 1 ? committed.back() - committed.front() : Bytes(); }
};

/// The snapshots of one JVM, in order.
struct UsageSeries {
    std::vector<std::string> labels; ///< By snapshot: its file name, its number or "baseline".
    CategorySeries total;
    CategorySeries nonHeap; ///< The total less the Java heap.
    std::vector<CategorySeries> categories; ///< By descending growth, and then by committed size.
    Count pid = {};
    Count threadCount = {}; ///< In the last snapshot, as is `classCount`.
    Count classCount = {};
    bool startsAtBaseline = false;
    bool isComplete = true;
    std::vector<std::string> warnings = {};
    std::vector<std::string> sourceNames = {};

    const CategorySeries* findCategory(std::string_view name) const;
    /// Returns the part of `nonHeap` that is not memory in use: JDK 8 counts whole thread stacks as
    /// committed.
    Bytes getOverstatedStackSize() const;
    /// Returns the peak committed size that does not depend on the heap size, so without the GC's tables.
    Bytes computePeakFixedSize() const;
};

/// Returns a series for each JVM that the process ids and heap sizes in `snapshots` show.
std::vector<UsageSeries> buildUsageSeries(std::vector<Snapshot> snapshots);

} // namespace gclens::nmt
