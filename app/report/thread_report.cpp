#include "app/report/thread_report.h"

#include "app/report/artifact_digest.h"
#include "core/formatting.h"
#include "core/java_names.h"
#include "jvmreports/threads/stack_groups.h"
#include "workspace/importers/thread_dump_importer.h"

#include <fmt/core.h>

namespace gclens {
namespace {

constexpr std::size_t maxThreadTableRowCount = 12;

/// One long name would pad every row of a table.
TextTable::Cell toThreadTextCell(std::string_view text)
{
    constexpr std::size_t maxLength = 70;
    return {text.size() > maxLength ? fmt::format("{}...", text.substr(0, maxLength - 3))
                                    : std::string(text)};
}

TextTable::Cell toThreadCountCell(std::size_t count)
{
    return {formatCount(count), static_cast<double>(count)};
}

TextTable::Cell toMethodCell(const threads::Thread& thread)
{
    const threads::Frame* frame = threads::findApplicationFrame(*thread.stack);
    return toThreadTextCell(frame ? removePackage(frame->method) : "");
}

TextTable buildThreadStateTable(const threads::ThreadDump& dump)
{
    TextTable table{{"State", "Threads"}};
    const threads::StateCounts counts = threads::countStates(dump);
    for (const threads::ThreadState state : threads::displayedStates) {
        if (const std::size_t count = counts[std::to_underlying(state)])
            table.rows.push_back({{std::string(threads::getStateLabel(state))}, toThreadCountCell(count)});
    }
    return table;
}

TextTable buildHotThreadTable(const threads::ThreadAnalysis& analysis)
{
    TextTable table{{"CPU", "Native id", "Thread", "Method"}};
    for (const threads::HotThread& hotThread : analysis.getHotThreads()) {
        const threads::Thread& thread = *hotThread.sample.thread;
        table.rows.push_back({{fmt::format("{:.1f} %", hotThread.cpuPercent), hotThread.cpuPercent},
                              {threads::formatNativeId(thread)},
                              toThreadTextCell(threads::getDisplayName(thread)),
                              hotThread.findRunningFrame() ? toMethodCell(thread) : TextTable::Cell()});
    }
    return table;
}

TextTable buildContendedLockTable(const threads::ThreadDump& dump, const threads::LockGraph& graph)
{
    TextTable table{{"Waiters", "Lock", "Awaited in", "Owner"}};
    for (const threads::ContendedLock& lock : graph.locks) {
        table.rows.push_back({toThreadCountCell(lock.waiters.size()),
                              toThreadTextCell(threads::describeLockBriefly(lock.use)),
                              toMethodCell(dump.threads[lock.waiters.front()]),
                              toThreadTextCell(lock.owner ? threads::getDisplayName(dump.threads[*lock.owner])
                                                          : getUnknownText())});
    }
    return table;
}

TextTable buildGrowingGroupTable(const threads::ThreadAnalysis& analysis)
{
    TextTable table{{"Growth", "Name", "Threads in each dump"}};
    for (const threads::GrowingGroup& group : analysis.growingGroups)
        table.rows.push_back({toThreadCountCell(static_cast<std::size_t>(group.growth)),
                              toThreadTextCell(group.pattern),
                              {threads::formatCounts(group)}});
    return table;
}

TextTable buildStackGroupTable(const threads::ThreadDump& dump)
{
    TextTable table{{"Threads", "Activity", "Method", "Names"}};
    std::vector<threads::StackGroup> groups = threads::groupByStack(dump);
    threads::sortByRelevance(groups);
    for (const threads::StackGroup& group : groups) {
        table.rows.push_back({toThreadCountCell(group.threads.size()),
                              {std::string(toString(group.activity))},
                              toMethodCell(dump.threads[group.threads.front()]),
                              toThreadTextCell(threads::summarizeNames(dump, group.threads))});
    }
    return table;
}

std::vector<ReportSection> buildThreadSections(const threads::ThreadAnalysis& analysis)
{
    std::vector<ReportSection> sections;
    const auto addTable = [&](std::string title, TextTable table) {
        if (table.rows.size() > maxThreadTableRowCount) {
            title += fmt::format(" ({} of {})", maxThreadTableRowCount, formatCount(table.rows.size()));
            table.rows.resize(maxThreadTableRowCount);
        }
        if (!table.rows.empty())
            sections.push_back({std::move(title), {std::move(table)}});
    };
    const threads::ThreadDump& dump = analysis.getLastDump();
    addTable("Hot threads", buildHotThreadTable(analysis));
    addTable("Contended locks", buildContendedLockTable(dump, analysis.lockGraphs.back()));
    addTable("Growing thread groups", buildGrowingGroupTable(analysis));
    addTable("Thread states" + (dump.time.hasValue() ? " at " + formatDate(dump.time) : ""),
             buildThreadStateTable(dump));
    addTable("Stacks", buildStackGroupTable(dump));
    return sections;
}

ArtifactDigest buildThreadDigest(const Artifact& artifact, const DigestContext& /*context*/)
{
    const auto& dumps = dynamic_cast<const ThreadDumpArtifact&>(artifact);
    const threads::ThreadAnalysis& analysis = *dumps.analysis;
    const std::string jvmPrefix = dumps.sharesInput ? analysis.series.name + ": " : "";
    ArtifactDigest digest{.description = jvmPrefix + describeSeries(analysis.series),
                          .diagnosis = analysis.diagnosis,
                          .sections = buildThreadSections(analysis),
                          .json = formatThreadDigestJson(analysis),
                          .warnings = analysis.series.warnings,
                          .isComplete = !analysis.getLastDump().isTruncated};
    digest.diagnosis.verdict.insert(0, jvmPrefix);
    const std::string filePrefix = artifact.getSourceNames().front() + ": ";
    for (std::string& warning : digest.warnings)
        warning.erase(0, warning.starts_with(filePrefix) ? filePrefix.size() : 0);
    return digest;
}

} // namespace

Report buildThreadReport(const threads::ThreadAnalysis& analysis,
                         std::span<const threads::ThreadAnalysisPtr> allJvms)
{
    Report report{
        fmt::format("{}: {}", analysis.series.name, describeSeries(analysis.series)),
        {{"",
          {ReportParagraph{.text = analysis.diagnosis.verdict, .style = ReportParagraph::Style::Headline}}},
         buildFindingSection(analysis.diagnosis)}};
    report.sections.append_range(buildThreadSections(analysis));
    TextTable otherJvms{{"JVM", "Dumps", "Verdict"}};
    for (const threads::ThreadAnalysisPtr& jvm : allJvms) {
        if (jvm.get() != &analysis)
            otherJvms.rows.push_back(
                {{jvm->series.name}, toThreadCountCell(jvm->series.dumps.size()), {jvm->diagnosis.verdict}});
    }
    if (!otherJvms.rows.empty())
        report.sections.push_back({"Other JVMs in the input", {std::move(otherJvms)}});
    return report;
}

extern constexpr ArtifactReporter threadDumpReporter{
    .kind = ThreadDumpArtifact::kind,
    .label = "thread dump",
    .format = "thread-dump",
    .jsonArrayField = "thread_dumps",
    .listFindingIds = threads::getThreadFindingIds,
    .buildDigest = buildThreadDigest,
};

} // namespace gclens
