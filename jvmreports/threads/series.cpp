#include "jvmreports/threads/series.h"

#include "core/errors.h"
#include "core/io/limits.h"
#include "jvmreports/threads/parser/dump_storage.h"
#include "logparse/model/source_path.h"

#include <fmt/core.h>

#include <map>

namespace gclens::threads {
namespace {

/// What the dumps of a JVM have shown of its identity.
struct JvmIdentity {
    std::string streamName;
    Count processId;
    std::uint64_t jvmKey = 0;

    /// Returns -1 if `dump` is of another JVM, 1 if it is of this one, and otherwise 0.
    int compareDump(const ThreadDump& dump) const
    {
        if ((!streamName.empty() && !dump.streamName.empty() && streamName != dump.streamName)
            || processId < dump.processId || processId > dump.processId
            || (jvmKey != 0 && dump.jvmKey != 0 && jvmKey != dump.jvmKey))
            return -1;
        return (jvmKey != 0 && jvmKey == dump.jvmKey)
                || (!streamName.empty() && streamName == dump.streamName) || processId == dump.processId
            ? 1
            : 0;
    }
};

/// Keeps the order of the input unless every dump has a key.
void sortDumps(std::vector<ThreadDumpPtr>& dumps, Duration (*getKey)(const ThreadDumpPtr&))
{
    if (std::ranges::all_of(dumps, &Duration::hasValue, getKey))
        std::ranges::stable_sort(dumps, {},
                                 [&](const ThreadDumpPtr& dump) { return getKey(dump).getCount(); });
}

/// A console log can be opened together with an excerpt of it.
void removeCopies(std::vector<ThreadDumpPtr>& dumps)
{
    std::unordered_map<std::uint64_t, const ThreadDump*> dumpsByHash;
    std::erase_if(dumps, [&](const ThreadDumpPtr& dump) {
        auto hash = static_cast<std::uint64_t>(dump->time.getTimeSinceEpoch().getCount());
        for (const Thread& thread : dump->threads)
            hash = combineHashes(combineHashes(hash, thread.stack->hash),
                                 static_cast<std::uint64_t>(thread.elapsedTime.getCount()));
        const auto [original, isNew] = dumpsByHash.emplace(hash, dump.get());
        return !isNew && dump->time.hasValue() && original->second->storage != dump->storage;
    });
}

/// In another PID namespace, the ids are those of other threads or of none, so the names must agree too.
bool isSampleOfDump(const TopSample& sample, const ThreadDump& dump)
{
    std::unordered_map<std::int64_t, std::string_view> namesById;
    for (const Thread& thread : dump.threads)
        namesById.emplace(thread.nativeId.getCount(), thread.name);
    int score = 0;
    for (const TopSample::Row& row : sample.rows) {
        if (const auto name = namesById.find(row.nativeId); name != namesById.end())
            score += row.command.empty() || row.command.contains("java") || row.command.starts_with("jsvc")
                    || name->second.starts_with(row.command.substr(0, 3))
                ? 1
                : -1;
    }
    return score > 0;
}

void assignTopSamples(std::vector<TopSample> samples, std::vector<DumpSeries>& jvms)
{
    // A span of more than half a day means that the samples cross midnight.
    const auto getTime = [](const TopSample& sample) { return sample.timeOfDay.getCount(); };
    if (!samples.empty() && std::ranges::all_of(samples, &Duration::hasValue, &TopSample::timeOfDay)) {
        const Duration earliestTime = std::ranges::max_element(samples, {}, getTime)->timeOfDay - 12h;
        for (TopSample& sample : samples)
            sample.timeOfDay += sample.timeOfDay < earliestTime ? 24h : 0h;
        std::ranges::stable_sort(samples, {}, getTime);
    }
    for (DumpSeries& jvm : jvms) {
        const auto dump
            = std::ranges::find_if(jvm.dumps.rbegin(), jvm.dumps.rend(), [](const ThreadDumpPtr& other) {
                  return other->format != DumpFormat::DumpToFile;
              });
        for (auto sample = samples.rbegin(); dump != jvm.dumps.rend() && sample != samples.rend(); ++sample) {
            if (!jvm.topSample && isSampleOfDump(*sample, **dump))
                jvm.topSample = *sample;
        }
    }
    if (!samples.empty()
        && std::ranges::none_of(jvms, [](const DumpSeries& jvm) { return jvm.topSample.has_value(); })) {
        for (DumpSeries& jvm : jvms)
            jvm.warnings.push_back(samples.back().sourceName
                                   + ": top lists no thread of the dump. Run top with -H, and in the JVM's "
                                     "container if it has one. Thread.dump_to_file has no native ids.");
    }
}

std::string buildJvmName(const JvmIdentity& identity, const ThreadDump& lastDump, bool hasOtherJvms)
{
    if (!identity.streamName.empty())
        return identity.streamName;
    if (hasOtherJvms && !lastDump.prefixLabel.empty())
        return lastDump.prefixLabel;
    return identity.processId.hasValue() ? fmt::format("pid {}", identity.processId.getCount())
                                         : std::string(getSourceFileName(lastDump.sourceName));
}

void warnAboutTruncatedDumps(DumpSeries& jvm)
{
    const auto count = std::ranges::count_if(jvm.dumps, &ThreadDump::isTruncated);
    if (count == 0)
        return;
    const ThreadDump& dump = **std::ranges::find_if(jvm.dumps, &ThreadDump::isTruncated);
    jvm.warnings.push_back(fmt::format("{}: the thread dump{} is truncated, so threads may be missing.{}",
                                       dump.sourceName,
                                       dump.lineNumber > 0 ? fmt::format(" on line {}", dump.lineNumber) : "",
                                       count > 1 ? fmt::format(" So are {} more.", count - 1) : ""));
}

} // namespace

std::vector<DumpSeries> groupDumpsByJvm(const ParsedDumps& parsed)
{
    std::vector<ThreadDumpPtr> dumps = parsed.dumps;
    sortDumps(dumps, [](const ThreadDumpPtr& dump) { return dump->time.getTimeSinceEpoch(); });
    std::vector<std::pair<JvmIdentity, std::vector<ThreadDumpPtr>>> groups; // By their newest dump.
    for (ThreadDumpPtr& dump : dumps) {
        const auto getMatch = [&](const auto& group) { return group.first.compareDump(*dump); };
        const auto match = std::ranges::max_element(groups.rbegin(), groups.rend(), {}, getMatch);
        if (match != groups.rend() && getMatch(*match) >= 0)
            std::rotate(std::prev(match.base()), match.base(), groups.end());
        else
            groups.emplace_back();
        if (groups.size() > maxRunCount)
            throw InputError(fmt::format("{}: the count of JVMs with thread dumps exceeds the limit of {}.",
                                         dump->sourceName, maxRunCount));
        auto& [identity, groupDumps] = groups.back();
        identity = {dump->streamName.empty() ? identity.streamName : dump->streamName,
                    dump->processId.valueOr(identity.processId),
                    dump->jvmKey != 0 ? dump->jvmKey : identity.jvmKey};
        groupDumps.push_back(std::move(dump));
    }
    std::vector<DumpSeries> jvms;
    std::map<std::string, int> nameCounts;
    for (auto& [identity, groupDumps] : groups) {
        // A timestamp has only seconds, and no time zone.
        sortDumps(groupDumps, [](const ThreadDumpPtr& dump) { return dump->uptime; });
        removeCopies(groupDumps);
        std::string name = buildJvmName(identity, *groupDumps.back(), groups.size() > 1);
        if (const int count = ++nameCounts[name]; count > 1)
            name += fmt::format(" ({})", count);
        warnAboutTruncatedDumps(
            jvms.emplace_back(std::move(name), std::move(groupDumps), std::nullopt, parsed.warnings));
    }
    assignTopSamples(parsed.topSamples, jvms);
    return jvms;
}

Duration computeInterval(const ThreadDump& earlier, const ThreadDump& later)
{
    return (later.uptime - earlier.uptime).valueOr(later.time - earlier.time);
}

const Thread* ThreadHistory::findThread(std::size_t dumpIndex) const
{
    const auto sample = std::ranges::lower_bound(samples, dumpIndex, {}, &Sample::dumpIndex);
    return sample != samples.end() && sample->dumpIndex == dumpIndex ? sample->thread : nullptr;
}

std::vector<ThreadHistory> buildThreadHistories(std::span<const ThreadDumpPtr> dumps)
{
    std::vector<ThreadHistory> histories;
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::uint64_t, std::size_t> indexesByKey(&memory);
    for (std::uint32_t dumpIndex = 0; dumpIndex < dumps.size(); ++dumpIndex) {
        for (const Thread& thread : dumps[dumpIndex]->threads) {
            // A Java id is never reused, whereas a name can change and a native id can be reused.
            const std::uint64_t key = thread.id.hasValue()
                ? static_cast<std::uint64_t>(thread.id.getCount())
                : combineHashes(std::hash<std::string_view>()(thread.name),
                                static_cast<std::uint64_t>(thread.nativeId.getCount()));
            const auto [entry, isNew] = indexesByKey.try_emplace(key, histories.size());
            if (isNew || histories[entry->second].samples.back().dumpIndex == dumpIndex) {
                entry->second = histories.size();
                histories.emplace_back();
            }
            histories[entry->second].samples.emplace_back(dumpIndex, &thread);
        }
    }
    return histories;
}

} // namespace gclens::threads
