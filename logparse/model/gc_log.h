#pragma once

#include "core/time_zone.h"
#include "logparse/model/event_table.h"
#include "logparse/model/run.h"

namespace gclens {

/// One file, archive member or pasted text.
struct SourceInfo {
    std::string name;
    bool hasGcData = false;
    bool hasNonGcLines = false; ///< Suggests console output, which is where a JVM prints its errors.
    // These fields link the source to the adjacent files of a rotated log set.
    bool hasJvmStart = false;
    WallTime createdAt;
    WallTime closedAt;
    std::optional<std::int64_t> lowestGcId;
    std::optional<std::int64_t> highestGcId;
};

/// Each input line is counted in exactly one of the three counters.
struct LineCounts {
    struct UnrecognisedLine {
        SourceLocation location;
        bool mayContainPause = false;
    };
    static constexpr std::size_t maxListedLineCount = 1000;

    std::uint64_t parsedLineCount = 0;
    std::uint64_t nonGcLineCount = 0; ///< Application output.
    std::uint64_t unrecognisedLineCount = 0; ///< Lines that resemble GC output but failed to parse.
    std::vector<UnrecognisedLine> unrecognisedLines; ///< At most the first maxListedLineCount.
};

/// A warning about the input that affects how the metrics should be interpreted.
struct ParseWarning {
    std::string message;
    bool hasDataLoss = false; ///< If true, the metrics are lower bounds.
};

class Checkpoints;
class DetailCache;

/// The parsed content of all sources. Immutable once loaded.
struct GcLog {
    std::vector<SourceInfo> sources;
    std::vector<Run> runs;
    EventTable events;
    StringPool stringPool;
    std::vector<ClassHistogram> histograms;
    LineCounts lineCounts;
    std::vector<ParseWarning> warnings;
    bool isReordered = false; ///< The lines were parsed in another order than they have in the sources.
    TimeZone displayTimeZone; ///< Set if the user selected one.

    std::shared_ptr<Checkpoints> checkpoints; ///< Non-null only in follow mode.
    std::shared_ptr<DetailCache> detailCache; ///< Null unless the text can be read again.
    /// The number of leading events that no pending input will modify. Valid only if `checkpoints` is set.
    EventIndex committedEventCount = 0;

    /// Returns true if no pause can be missing because of corrupt input or an unrecognised line.
    bool isComplete() const;

    const Run& findRun(EventIndex row) const
    {
        return *std::ranges::upper_bound(runs, row, {}, &Run::getEndRow);
    }
    std::string_view getCauseText(EventIndex row) const
    {
        return stringPool.getString(events.getCauseId(row));
    }
    std::string_view getEventName(EventIndex row) const
    {
        return stringPool.getString(events.getNameId(row));
    }

    /// Returns an unknown value unless the JVM logged uptimes.
    Duration getUptime(EventIndex row) const
    {
        return findRun(row).timeBase == TimeBase::Uptime ? getLoggedStartTime(row) : Duration();
    }

    /// Returns the logged date, or else the date computed from the run's `timeBaseOrigin`.
    WallTime getDate(EventIndex row) const
    {
        const WallTime loggedDate = events.getDate(row);
        return displayTimeZone.convertDate(
            loggedDate.hasValue() ? loggedDate : findRun(row).timeBaseOrigin + getLoggedStartTime(row));
    }

    /// Returns the free space in the old generation at the start of the pause at `row`: the committed size
    /// after the previous pause minus the used size before this pause.
    Bytes computeOldGenFreeBefore(EventIndex row) const;

    /// Returns true if the last output of `run` is the heap summary that a JVM prints when it exits.
    bool hasJvmExited(const Run& run) const;

    /// Returns the last pause before `row`, or nullopt if there is none in the same ContiguousSegment.
    std::optional<EventIndex> findPreviousPause(EventIndex row) const;

private:
    Duration getLoggedStartTime(EventIndex row) const
    {
        return events.getMarkers(row).contains(Marker::MissingTimestamp) ? Duration()
                                                                         : events.getStartTime(row);
    }
};

} // namespace gclens
