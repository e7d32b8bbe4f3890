#include "logparse/pipeline/source_groups.h"

#include "core/parallel.h"
#include "logparse/lexer/cursor.h"
#include "logparse/model/restart_chains.h"
#include "logparse/model/source_path.h"
#include "logparse/pipeline/source_order.h"
#include "logparse/pipeline/source_probe.h"

#include <map>
#include <ranges>
#include <set>

namespace gclens {
namespace {

/// The sources that have the same path except for a rotation suffix.
struct NamedLog {
    std::string_view path;
    std::vector<SourceProbe*> groupProbes = {}; ///< Of the entire group. Set only for its root.
    std::vector<SourceProbe*> probesWithEvents = {}; ///< By start time.
    bool hasSamples = false; ///< It is a jstat table, or an application log that reports pauses.
    NamedLog* parent = nullptr; ///< In the disjoint-set forest. Null for the root of a group.

    std::string_view getDirectory() const { return getSourceDirectory(path); }
    SourceProbe& getFirstProbe() const { return *probesWithEvents.front(); }
    SourceProbe& getLastProbe() const { return *probesWithEvents.back(); }
};

using NamedLogList = std::vector<NamedLog*>;

NamedLog* findGroupRoot(NamedLog* log)
{
    for (; log->parent; log = log->parent) {
        if (log->parent->parent)
            log->parent = log->parent->parent;
    }
    return log;
}

void joinGroups(NamedLog* a, NamedLog* b)
{
    if (findGroupRoot(a) != findGroupRoot(b))
        findGroupRoot(b)->parent = findGroupRoot(a);
}

std::string removeDigits(std::string_view text)
{
    return text | std::views::filter([](char c) { return !isDigit(c); }) | std::ranges::to<std::string>();
}

/// Whether the paths look like those of two replicas, and not like two outputs of one JVM.
bool areReplicaPaths(const NamedLog& a, const NamedLog& b)
{
    const std::string_view nameA = getSourceFileName(a.path);
    const std::string_view nameB = getSourceFileName(b.path);
    // Replicas are numbered, or have a random suffix of a fixed length.
    const bool haveReplicaNames = removeDigits(nameA) == removeDigits(nameB)
        || (nameA.size() == nameB.size() && stripLogExtensions(nameA) != stripLogExtensions(nameB));
    if (a.getDirectory() == b.getDirectory())
        return haveReplicaNames;
    const auto isInside = [](const NamedLog& inner, const NamedLog& outer) {
        return outer.getDirectory().empty()
            || inner.path.starts_with(std::string(outer.getDirectory()) + '/');
    };
    return haveReplicaNames && !isInside(a, b) && !isInside(b, a);
}

bool startsAfterEnd(const NamedLog& earlier, const NamedLog& later)
{
    return later.getFirstProbe().getFirstFingerprint().getTimeSince(
               earlier.getLastProbe().getLastFingerprint())
        > -100ms;
}

/// `searchesOverlap` permits parsing whole files.
bool isProvenSameJvm(const NamedLog& earlier, const NamedLog& later, bool searchesOverlap)
{
    if (startWithSameEvents(earlier.getFirstProbe(), later.getFirstProbe()))
        return !areReplicaPaths(earlier, later);
    const auto isRelated = [&](SourceProbe* probe) {
        const std::optional<SourceRelation> relation = findRelation(*probe, later.getFirstProbe());
        return relation
            && (relation->distance < 0 || (relation->distance == 0 && probe == &earlier.getLastProbe()));
    };
    if (searchesOverlap)
        return std::ranges::any_of(earlier.probesWithEvents, isRelated);
    return startsAfterEnd(earlier, later) && isRelated(&earlier.getLastProbe());
}

/// Joins copies and consecutive files, whatever their names.
void joinByContent(const NamedLogList& logs)
{
    // A copy or the next file is near in the order of start times. The limit keeps the time linear.
    constexpr std::size_t maxComparedCount = 8;
    for (std::size_t index = 1; index < logs.size(); ++index) {
        for (std::size_t distance = 1; distance <= std::min(index, maxComparedCount); ++distance) {
            if (isProvenSameJvm(*logs[index - distance], *logs[index], logs.size() <= maxComparedCount)) {
                joinGroups(logs[index - distance], logs[index]);
                break;
            }
        }
    }
    // Times that merely fit are evidence only if all files form one sequence.
    const bool isOneSequence = std::ranges::all_of(logs | std::views::pairwise, [](const auto& pair) {
        const auto [earlier, later] = pair;
        if (findGroupRoot(earlier) == findGroupRoot(later))
            return true;
        const bool hasDates = later->getFirstProbe().getFirstFingerprint().date.hasValue();
        if (!(hasDates || earlier->getDirectory() == later->getDirectory())
            || !startsAfterEnd(*earlier, *later))
            return false;
        const std::optional<SourceRelation> relation
            = findRelation(earlier->getLastProbe(), later->getFirstProbe());
        return relation
            && (!relation->continuity.followsGap || (hasDates && !areReplicaPaths(*earlier, *later)));
    });
    for (NamedLog* log : logs | std::views::take(isOneSequence ? logs.size() : 0))
        joinGroups(logs.front(), log);
}

/// Joins the pages of an export, each of which has lines of several JVMs.
void joinBySharedStreams(const NamedLogList& logs)
{
    std::map<std::pair<std::string_view, std::string_view>, NamedLog*> logsByStream;
    for (NamedLog* log : logs) {
        for (const ProbeResult* result : {&log->getFirstProbe().getHead(), &log->getLastProbe().getTail()}) {
            for (const std::string& name : result->streamNames) {
                if (result->streamNames.size() > 1 && !name.empty())
                    joinGroups(logsByStream.try_emplace({log->getDirectory(), name}, log).first->second, log);
            }
        }
    }
}

/// Joins logs whose names differ only in a pid, if the dates show a restart.
void joinRestarts(const NamedLogList& logs)
{
    std::map<std::pair<std::string_view, std::string>, NamedLogList> logsByPattern;
    for (NamedLog* log : logs) {
        if (log->getFirstProbe().getFirstFingerprint().date.hasValue())
            logsByPattern[{log->getDirectory(), maskProcessIds(getSourceFileName(log->path))}].push_back(log);
    }
    for (const NamedLogList& similarLogs : logsByPattern | std::views::values) {
        std::vector<Interval> lifetimes;
        for (const NamedLog* log : similarLogs)
            lifetimes.push_back(
                {log->getFirstProbe().getFirstFingerprint().date.getTimeSinceEpoch().toSeconds(),
                 log->getLastProbe().getLastFingerprint().date.getTimeSinceEpoch().toSeconds()});
        for (const auto [log, firstIndex] : std::views::zip(similarLogs, findRestartChains(lifetimes)))
            joinGroups(similarLogs[firstIndex], log);
    }
}

/// Finds the JVM of a source that has no GC log events: an application log, a jstat table or a heap dump.
class CompanionAssigner {
public:
    explicit CompanionAssigner(const NamedLogList& logsWithEvents)
    {
        for (NamedLog* log : logsWithEvents) {
            NamedLog* root = findGroupRoot(log);
            m_logsByName.try_emplace({log->getDirectory(), getBaseName(*log)}, root);
            for (std::string_view directory = log->getDirectory();;
                 directory = getSourceDirectory(directory)) {
                if (NamedLog*& soleGroup = m_soleGroups.try_emplace(directory, root).first->second;
                    soleGroup != root)
                    soleGroup = nullptr;
                if (directory.empty())
                    break;
            }
        }
    }

    void assignLog(NamedLog* log)
    {
        if (const auto entry = m_logsByName.find({log->getDirectory(), getBaseName(*log)});
            entry != m_logsByName.end()) {
            joinGroups(entry->second, log);
            return;
        }
        std::string_view directory = log->getDirectory();
        while (!directory.empty() && !m_soleGroups.contains(directory))
            directory = getSourceDirectory(directory);
        const auto entry = m_soleGroups.find(directory);
        if (entry != m_soleGroups.end() && entry->second) {
            joinGroups(entry->second, log);
            return;
        }
        if (entry == m_soleGroups.end() || directory != log->getDirectory() || !log->hasSamples)
            m_remainingLogs[log->getDirectory()].push_back(log);
    }

    /// The files of a directory without a GC log are one JVM, unless their number or names suggest a fleet.
    void joinRemainingLogs() const
    {
        constexpr std::size_t maxTableCountPerJvm = 3; // For example, jstat -gc, -gccause and -class.
        for (const NamedLogList& logs : m_remainingLogs | std::views::values) {
            std::multiset<std::string> namePatterns;
            for (const NamedLog* log : logs | std::views::filter(&NamedLog::hasSamples))
                namePatterns.insert(removeDigits(log->path));
            const bool isFleet = namePatterns.size() > maxTableCountPerJvm
                || std::ranges::adjacent_find(namePatterns) != namePatterns.end();
            NamedLog* firstLog = nullptr;
            for (NamedLog* log : logs) {
                if (isFleet && log->hasSamples)
                    continue;
                firstLog = firstLog ? firstLog : log;
                joinGroups(firstLog, log);
            }
        }
    }

private:
    /// Returns "pod-1" for "pod-1.out", "pod-1-gc.log" and "gc-pod-1.log".
    static std::string getBaseName(const NamedLog& log)
    {
        std::string name = stripLogExtensions(getSourceFileName(log.path));
        for (const std::string_view word : {"gc", "app", "console", "stdout", "stderr", "jstat", "hprof"}) {
            if (name.size() <= word.size() + 1)
                continue;
            if (name.starts_with(word) && !isLetter(name[word.size()]))
                return name.substr(word.size() + 1);
            if (name.ends_with(word) && !isLetter(name[name.size() - word.size() - 1]))
                return name.substr(0, name.size() - word.size() - 1);
        }
        return name;
    }

    std::map<std::pair<std::string_view, std::string>, NamedLog*> m_logsByName;
    std::map<std::string_view, NamedLog*> m_soleGroups; // By directory. Null if it has several groups.
    std::map<std::string_view, NamedLogList> m_remainingLogs; // By directory.
};

} // namespace

std::vector<std::vector<PlannedSource>> groupSources(const std::vector<TextSource>& sources,
                                                     const std::stop_token& stop)
{
    if (sources.size() <= 1)
        return {orderSources(sources, stop)};
    const std::vector<std::unique_ptr<SourceProbe>> probes = probeSources(sources, stop);
    std::map<std::string_view, NamedLog> logs;
    std::vector<SourceProbe*> probesWithEvents;
    for (const auto& probe : probes) {
        NamedLog& log = logs.try_emplace(probe->getLogPath(), probe->getLogPath()).first->second;
        if (probe->hasEvents())
            probesWithEvents.push_back(probe.get());
        else
            log.hasSamples
                |= probe->getHead().format == Format::jstat || probe->getHead().format->omitsFullGcs;
    }
    sortByStart(probesWithEvents);
    NamedLogList logsWithEvents; // By start time.
    for (SourceProbe* probe : probesWithEvents) {
        NamedLog& log = logs.at(probe->getLogPath());
        if (log.probesWithEvents.empty())
            logsWithEvents.push_back(&log);
        log.probesWithEvents.push_back(probe);
    }
    joinByContent(logsWithEvents);
    joinBySharedStreams(logsWithEvents);
    joinRestarts(logsWithEvents);
    CompanionAssigner assigner(logsWithEvents);
    for (NamedLog& log : logs | std::views::values) {
        if (log.probesWithEvents.empty())
            assigner.assignLog(&log);
    }
    assigner.joinRemainingLogs();

    std::vector<const NamedLog*> roots;
    for (const auto& probe : probes) {
        NamedLog* root = findGroupRoot(&logs.at(probe->getLogPath()));
        if (root->groupProbes.empty())
            roots.push_back(root);
        root->groupProbes.push_back(probe.get());
    }
    std::vector<std::vector<PlannedSource>> plans(roots.size());
    parallelFor(roots.size(), true,
                [&](std::size_t index) { plans[index] = orderProbes(roots[index]->groupProbes); });
    return plans;
}

} // namespace gclens
