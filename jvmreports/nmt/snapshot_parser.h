#pragma once

#include "jvmreports/report_line.h"

// The output of `jcmd PID VM.native_memory`, in any of its modes.
namespace gclens::nmt {

constexpr std::string_view heading = "Native Memory Tracking:";
constexpr std::string_view heapCategoryName = "Java Heap";

// docs/native-memory.md lists these limits.
constexpr std::size_t maxSnapshotCount = 20'000;
constexpr std::size_t maxCategoryCount = 100; ///< JDK 25 has 28.

struct Usage {
    Bytes reserved;
    Bytes committed;
    Bytes committedChange = Bytes(0); ///< Since the baseline. Meaningful only in a diff.
};

struct Category {
    std::string name;
    Usage usage;
    std::uint32_t lineNumber = 0;
};

struct Snapshot {
    std::string sourceName;
    std::uint32_t lineNumber = 0;
    Count pid = {};
    Usage total = {};
    Bytes unit = {}; ///< The JVM rounds to it, and omits a smaller category.
    std::vector<Category> categories = {};
    Count threadCount = {};
    Count classCount = {};
    bool isDiff = false; ///< A diff without changes cannot be told from a summary.

    const Category* findCategory(std::string_view name) const;
    /// Returns false if the categories do not add up to the total, as in truncated output.
    bool isComplete() const;
};

/// Finds snapshots among any other lines.
class SnapshotParser {
public:
    /// Appends to `snapshots`.
    SnapshotParser(std::string sourceName, std::vector<Snapshot>& snapshots)
        : m_sourceName(std::move(sourceName))
        , m_snapshots(snapshots)
    {
    }

    /// Throws InputError if the line exceeds a limit.
    void consumeLine(const ReportLine& line);

private:
    void consumeSnapshotLine(const ReportLine& line, Snapshot& snapshot);

    std::string m_sourceName;
    std::vector<Snapshot>& m_snapshots;
    Count m_pid; ///< From the last line such as "4711:", which jcmd prints before its output.
    std::uint32_t m_pidLineNumber = 0;
    std::optional<std::uint32_t> m_headingLineNumber; ///< Set until the total follows.
    bool m_isInSnapshot = false;
};

} // namespace gclens::nmt
