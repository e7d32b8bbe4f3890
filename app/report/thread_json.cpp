#include "app/report/json.h"
#include "app/report/thread_report.h"
#include "core/formatting.h"
#include "jvmreports/threads/stack_groups.h"

namespace gclens {
namespace {

Json toTextOrNull(std::string_view text)
{
    return text.empty() ? Json() : Json(text);
}

Json buildThreadNamesJson(const threads::ThreadDump& dump, std::span<const threads::ThreadIndex> indexes)
{
    Json names = Json::array();
    for (const threads::ThreadIndex index : indexes)
        names.push_back(dump.threads[index].name);
    return names;
}

Json buildTopFrameJson(const threads::Thread& thread)
{
    return thread.stack->frames.empty() ? Json() : Json(thread.stack->frames.front()->method);
}

Json buildApplicationFrameJson(const threads::Thread& thread)
{
    const threads::Frame* frame = threads::findApplicationFrame(*thread.stack);
    return frame ? Json(frame->method) : Json();
}

void addLockJson(const threads::ThreadAnalysis& analysis, Json& result)
{
    const threads::ThreadDump& dump = analysis.getLastDump();
    const threads::LockGraph& graph = analysis.lockGraphs.back();
    Json& deadlocks = result["deadlocks"] = Json::array();
    for (const threads::Deadlock& cycle : graph.deadlocks)
        deadlocks.push_back({{"threads", buildThreadNamesJson(dump, cycle)}});
    Json& locks = result["contended_locks"] = Json::array();
    for (const threads::ContendedLock& lock : graph.locks) {
        const std::string_view className = lock.use.className;
        locks.push_back({{"class", className.substr(0, className.find(' '))},
                         {"description", describeLock(lock.use)},
                         {"owner", lock.owner ? Json(dump.threads[*lock.owner].name) : Json()},
                         {"waiters", buildThreadNamesJson(dump, lock.waiters)}});
    }
}

void addTrendJson(const threads::ThreadAnalysis& analysis, Json& result)
{
    Json& hotThreads = result["hot_threads"] = analysis.cpuUsage ? Json::array() : Json();
    for (const threads::HotThread& hotThread : analysis.getHotThreads()) {
        const threads::Thread& thread = *hotThread.sample.thread;
        hotThreads.push_back(
            {{"name", thread.name},
             {"native_id", toJson(thread.nativeId)},
             {"cpu_pct", hotThread.cpuPercent},
             {"top_frame", buildTopFrameJson(thread)},
             {"method", hotThread.findRunningFrame() ? buildApplicationFrameJson(thread) : Json()}});
    }
    Json& growingGroups = result["growing_groups"] = Json::array();
    for (const threads::GrowingGroup& group : analysis.growingGroups) {
        Json counts = Json::array();
        for (const Count count : group.counts)
            counts.push_back(toJson(count));
        if (group.grewInEveryDump)
            growingGroups.push_back({{"pattern", group.pattern}, {"counts", std::move(counts)}});
    }
    Json& stuckGroups = result["stuck_groups"] = Json::array();
    const threads::ThreadDump& dump = *analysis.series.dumps[analysis.trendDumpIndex];
    for (const threads::StuckGroup& group : analysis.stuckGroups) {
        const threads::Thread& thread = dump.threads[group.threads.front()];
        stuckGroups.push_back({{"threads", buildThreadNamesJson(dump, group.threads)},
                               {"top_frame", buildTopFrameJson(thread)},
                               {"method", buildApplicationFrameJson(thread)},
                               {"dump_count", group.dumpCount},
                               {"duration_s", group.duration.toSeconds()}});
    }
}

Json buildSeriesJson(const threads::ThreadAnalysis& analysis)
{
    const threads::ThreadDump& dump = analysis.getLastDump();
    Json result{{"dump_count", analysis.series.dumps.size()},
                {"jvm", analysis.series.name},
                {"file", dump.sourceName},
                {"time", dump.time.hasValue() ? Json(formatIsoDateTime(dump.time)) : Json()},
                {"truncated", dump.isTruncated},
                {"thread_count", dump.threads.size()},
                {"virtual_thread_count", std::ranges::count_if(dump.threads, &threads::Thread::isVirtual)}};
    addLockJson(analysis, result);
    addTrendJson(analysis, result);
    return result;
}

Json buildStackGroupsJson(const threads::ThreadDump& dump)
{
    Json groups = Json::array();
    for (const threads::StackGroup& group : threads::groupByStack(dump)) {
        const threads::Stack& stack = *dump.threads[group.threads.front()].stack;
        if (group.threads.size() < 2 || stack.frames.empty())
            continue;
        Json frames = Json::array();
        for (const threads::Frame* frame : stack.frames)
            frames.push_back(formatFrame(*frame));
        Json& entry = groups.emplace_back(Json{{"count", group.threads.size()}});
        entry["threads"] = buildThreadNamesJson(dump, group.threads);
        entry["frames"] = std::move(frames);
    }
    return groups;
}

/// An initializer list would allocate an array for each field, and there can be a million threads.
Json buildThreadListJson(const threads::ThreadDump& dump)
{
    Json list = Json::array();
    for (const threads::Thread& thread : dump.threads) {
        auto& fields = list.emplace_back(Json::object()).get_ref<Json::object_t&>();
        fields.reserve(5);
        fields.emplace_back("name", thread.name);
        fields.emplace_back("id", toJson(thread.id));
        fields.emplace_back("native_id", toJson(thread.nativeId));
        fields.emplace_back("state", toTextOrNull(toString(thread.state)));
        fields.emplace_back("top_frame", buildTopFrameJson(thread));
    }
    return list;
}

} // namespace

std::string formatThreadJson(const threads::ThreadAnalysis& analysis,
                             std::span<const threads::ThreadAnalysisPtr> allJvms)
{
    Json result = buildSeriesJson(analysis);
    result["verdict"] = analysis.diagnosis.verdict;
    result["unchecked"] = analysis.diagnosis.skippedChecks;
    result["findings"] = buildFindingsJson(analysis.diagnosis.findings);
    result["warnings"] = analysis.series.warnings;
    Json& otherJvms = result["other_jvms"] = Json::array();
    for (const threads::ThreadAnalysisPtr& jvm : allJvms) {
        if (jvm.get() != &analysis)
            otherJvms.push_back({{"jvm", jvm->series.name},
                                 {"dump_count", jvm->series.dumps.size()},
                                 {"verdict", jvm->diagnosis.verdict}});
    }
    // An ordered_json copies its values when it grows, so the large ones are filled in last.
    result["stack_groups"] = result["threads"] = nullptr;
    result["stack_groups"] = buildStackGroupsJson(analysis.getLastDump());
    result["threads"] = buildThreadListJson(analysis.getLastDump());
    return formatJson(result);
}

std::string formatThreadDigestJson(const threads::ThreadAnalysis& analysis)
{
    return formatJson(buildSeriesJson(analysis));
}

} // namespace gclens
