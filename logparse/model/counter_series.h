#pragma once

#include "core/sparse_column.h"

#include <array>
#include <bit>
#include <limits>
#include <utility>
#include <vector>

namespace gclens {

/// A run-length encoded column. Most cells equal the previous cell, and those use two bits each.
class CounterColumn {
public:
    std::size_t size() const { return m_size; }
    double back() const { return m_lastValue; }
    double operator[](std::size_t index) const
    {
        return m_values[m_changedRows.countRowsBefore(static_cast<EventIndex>(index) + 1) - 1];
    }

    /// Returns false if the cell equals the previous one. It is several times as fast as operator[].
    bool hasChangedAt(std::size_t index) const
    {
        return m_changedRows.containsRow(static_cast<EventIndex>(index));
    }

    void append(double cell)
    {
        // Compare bit patterns, because NaN != NaN.
        if (m_size == 0 || std::bit_cast<std::uint64_t>(cell) != std::bit_cast<std::uint64_t>(back())) {
            m_changedRows.add(m_size);
            m_values.append(cell);
            m_lastValue = cell;
        }
        ++m_size;
    }

private:
    RankBitmap m_changedRows;
    Column<double> m_values;
    double m_lastValue = 0;
    EventIndex m_size = 0;
};

/// The JVM's performance counters, in bytes, seconds or percent. Counts and times are cumulative.
enum class Counter : std::uint8_t {
    YoungGcCount,
    OldGcCount, ///< See OldGcCounting.
    ConcurrentPauseCount,
    YoungGcSeconds,
    OldGcSeconds,
    ConcurrentPauseSeconds,
    PauseSeconds,
    EdenUsedBytes,
    EdenCapacityBytes,
    OldUsedBytes,
    EdenPercent,
    OldPercent,
    MetaspacePercent,
    PermGenPercent,
    LoadedClassCount,
    UnloadedClassCount,
    CompiledMethodCount,
    FailedCompilationCount,
    LoadOrCompileSeconds, ///< jstat's Time column, which is one of the next two.
    ClassLoadSeconds,
    CompileSeconds,
    LoadedClassBytes,
    UnloadedClassBytes,
    InvalidatedCompilationCount,
    LiveThreadCount, ///< Not cumulative, like the next one.
    DaemonThreadCount,
    StartedThreadCount,
    SafepointCount,
    SafepointSeconds,
    UserCpuSeconds,
    SystemCpuSeconds,
    ResidentBytes,
};

constexpr std::size_t counterCount = std::to_underlying(Counter::ResidentBytes) + 1;

/// What a collector counts in Counter::OldGcCount.
enum class OldGcCounting : std::uint8_t {
    FullGcs,
    CyclePauses, ///< Also the pauses of normal concurrent cycles: CMS up to JDK 8.
    CyclePhases, ///< Every phase of a cycle, concurrent or not: Shenandoah.
    Nothing, ///< ZGC.
};

/// Counters over time, independent of the tool that sampled them. Each sample is an event of kind Sample, and
/// is addressed by its event index. A value that was not sampled is NaN.
class CounterSeries {
public:
    CounterSeries(EventIndex firstRow, OldGcCounting oldGcCounting)
        : m_firstRow(firstRow)
        , m_oldGcCounting(oldGcCounting)
        , m_columns(counterCount)
    {
    }

    /// `scale` converts the values of `column` to the unit of `counter`.
    void setColumn(Counter counter, CounterColumn column, double scale = 1)
    {
        m_columns.at(std::to_underlying(counter)) = {std::move(column), scale};
    }

    bool hasCounter(Counter counter) const
    {
        return m_columns[std::to_underlying(counter)].values.size() > 0;
    }

    double getValue(Counter counter, EventIndex row) const
    {
        const ScaledColumn& column = m_columns[std::to_underlying(counter)];
        return hasCounter(counter) ? column.values[row - m_firstRow] * column.scale : unknownValue;
    }

    bool hasChangedAt(Counter counter, EventIndex row) const
    {
        return m_columns[std::to_underlying(counter)].values.hasChangedAt(row - m_firstRow);
    }

    /// The increase of `counter` from the previous sample to `row`, which must not be the first.
    double getIncrease(Counter counter, EventIndex row) const
    {
        return getValue(counter, row) - getValue(counter, row - 1);
    }

    // These three are cumulative, and mean the same for every collector.

    double getFullGcCount(EventIndex row) const;
    /// The pauses of concurrent cycles.
    double getCyclePauseCount(EventIndex row) const;
    double getPauseCount(EventIndex row) const;

private:
    struct ScaledColumn {
        CounterColumn values;
        double scale = 1;
    };

    EventIndex m_firstRow;
    OldGcCounting m_oldGcCounting;
    std::vector<ScaledColumn> m_columns; // Not an array, which would enlarge every Run.
};

} // namespace gclens
