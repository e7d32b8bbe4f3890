#include "jvmreports/threads/analysis.h"

#include "core/formatting.h"
#include "jvmreports/threads/rules.h"

#include <fmt/format.h>

namespace gclens::threads {
namespace {

constexpr ThreadRule threadRules[] = {
    {"deadlock", detectDeadlock, CausalRole::Root},
    {"lock-contention", detectLockContention, CausalRole::Intermediate},
    {"hot-thread", detectHotThread, CausalRole::Root},
    {"stuck-threads", detectStuckThreads, CausalRole::Root},
    {"thread-leak", detectThreadLeak, CausalRole::Root},
};

std::string buildThreadVerdict(const Diagnosis& diagnosis, const ThreadAnalysis& analysis)
{
    if (std::string verdict = joinProblemTitles(diagnosis); !verdict.empty())
        return verdict;
    const std::string threadCount = formatCount(analysis.getLastDump().threads.size(), "thread");
    return std::ranges::contains(diagnosis.skippedRuleIds, "deadlock")
        ? fmt::format("No problem found in {}, but the dump cannot rule out a deadlock.", threadCount)
        : fmt::format("No deadlock or other serious problem in {}.", threadCount);
}

Diagnosis diagnoseThreads(const ThreadAnalysis& analysis)
{
    Diagnosis diagnosis = evaluateRules(threadRules, analysis);
    diagnosis.findings = groupByRootCause(std::move(diagnosis.findings));
    diagnosis.verdict = buildThreadVerdict(diagnosis, analysis);
    return diagnosis;
}

} // namespace

ThreadHistory::Sample ThreadAnalysis::findCitedThread(const Evidence& evidence) const
{
    std::size_t threadIndex = evidence.itemIndex.value_or(0);
    std::uint32_t dumpIndex = 0;
    for (; threadIndex >= series.dumps.at(dumpIndex)->threads.size(); ++dumpIndex)
        threadIndex -= series.dumps[dumpIndex]->threads.size();
    return {dumpIndex, &series.dumps[dumpIndex]->threads[threadIndex]};
}

std::vector<ThreadAnalysisPtr> analyseThreadDumps(const ParsedDumps& parsed)
{
    std::vector<ThreadAnalysisPtr> analyses;
    for (DumpSeries& series : groupDumpsByJvm(parsed)) {
        ThreadAnalysis analysis{std::move(series)};
        const std::vector<ThreadDumpPtr>& dumps = analysis.series.dumps;
        for (const ThreadDumpPtr& dump : dumps)
            analysis.lockGraphs.push_back(buildLockGraph(*dump));
        analysis.histories = buildThreadHistories(dumps);
        analysis.cpuUsage = computeCpuUsage(analysis.series, analysis.histories);
        analysis.growingGroups = findGrowingGroups(dumps);
        analysis.stuckGroups = findStuckGroups(dumps, analysis.histories);
        if (const std::vector<std::size_t> indexes = listComparableDumps(dumps); !indexes.empty())
            analysis.trendDumpIndex = indexes.back();
        analysis.diagnosis = diagnoseThreads(analysis);
        analyses.push_back(std::make_shared<const ThreadAnalysis>(std::move(analysis)));
    }
    return analyses;
}

std::vector<std::string_view> getThreadFindingIds()
{
    std::vector<std::string_view> ids;
    for (const ThreadRule& rule : threadRules)
        ids.push_back(rule.id);
    return ids;
}

std::string describeSeries(const DumpSeries& series)
{
    const std::vector<Thread>& threads = series.dumps.back()->threads;
    const auto virtualCount = std::ranges::count_if(threads, &Thread::isVirtual);
    return fmt::format("{}, {}{}", formatCount(series.dumps.size(), "thread dump"),
                       formatCount(threads.size(), "thread"),
                       virtualCount > 0 ? fmt::format(" ({} virtual)", formatCount(virtualCount)) : "");
}

} // namespace gclens::threads
