#pragma once

#include "logparse/formats/format_parser.h"

namespace gclens::application_log {

inline constexpr FormatTraits traits{
    .name = "application-log", .hasPauseEvents = true, .omitsPauses = true, .omitsFullGcs = true};

/// The time that one collector paused the application for `collectionCount` collections. The timestamp is the
/// logger's, shortly after the last of them.
struct CollectorTime {
    EventKind kind;
    Collector collector;
    Duration duration;
    std::int64_t collectionCount;
    bool continuesStall = false; ///< The line belongs to the preceding StallDetected.
};

/// The first line of a report of Hadoop's JvmPauseMonitor.
struct StallDetected {
    Duration duration;
};

/// The line of a report that ends a StallDetected without a collection.
struct NoCollection { };

/// A report that gives no pause, such as the length of a concurrent cycle or Elasticsearch's GC overhead.
struct OtherReport { };

std::span<const LexerRule> getApplicationLogRules();

/// Builds pauses from the lines that Cassandra, Elasticsearch and Hadoop log about slow collections. They are
/// buffered until the end of the input, because a GC log in the same input contains the same pauses.
class ApplicationLogParser : public FormatParser {
public:
    using Tokens = TypeList<CollectorTime, StallDetected, NoCollection, OtherReport>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getApplicationLogRules()}); }

    void consumeToken(LogBuilder& builder, const CollectorTime& time, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const StallDetected& stall, const Timestamp& timestamp);
    void consumeToken(LogBuilder& builder, const NoCollection& noCollection);
    void consumeToken(LogBuilder& builder, const OtherReport& report);

    void finishInput(LogBuilder& builder, Duration sampleInterval);

private:
    struct Report {
        CollectorTime time;
        WallTime date;
        SourceLocation location;

        /// A lower bound on the longest of the collections.
        Duration computeMeanPause() const
        {
            return Duration(time.duration.getCount() / time.collectionCount);
        }
    };

    struct Stall {
        Duration duration;
        WallTime date;
        SourceLocation location;
    };

    bool isInStall(const LogBuilder& builder) const;
    void sortAndDeduplicateReports();
    void addEvents(LogBuilder& builder) const;
    std::string formatThresholdWarning() const;

    std::vector<Report> m_reports;
    Stall m_lastStall;
    Duration m_longestStallWithoutGc;
    bool m_hasOtherReports = false;
};

} // namespace gclens::application_log
