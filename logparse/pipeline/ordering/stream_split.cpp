#include "logparse/pipeline/ordering/stream_split.h"

#include "logparse/pipeline/ordering/step_counts.h"

#include <fmt/core.h>

#include <ranges>
#include <set>

namespace gclens {
namespace {

struct ProcessEvidence {
    bool hasJvmStart = false;
    bool hasGc = false;
};

using EvidenceByProcess = std::map<std::uint32_t, ProcessEvidence>;

/// The pid and tid decorators have the same syntax. Within a JVM, one thread logs the banner, another logs
/// all pauses, and others log neither, so only a pid has both the banner and pauses.
bool areProcessIds(const EvidenceByProcess& processes)
{
    const auto evidence = processes | std::views::values;
    return std::ranges::all_of(evidence, [](const auto& entry) { return entry.hasJvmStart || entry.hasGc; })
        && (std::ranges::none_of(evidence, &ProcessEvidence::hasJvmStart)
            || std::ranges::any_of(evidence,
                                   [](const auto& entry) { return entry.hasJvmStart && entry.hasGc; }));
}

bool hasSeveralProcesses(const LineGroups& groups)
{
    EvidenceByProcess processes;
    for (const LineGroup& group : groups) {
        if (group.processId != 0 && processes.size() <= maxRunCount) {
            ProcessEvidence& evidence = processes[group.processId];
            evidence.hasJvmStart |= group.startsJvm;
            evidence.hasGc |= group.startsGc();
        }
    }
    return processes.size() > 1 && processes.size() <= maxRunCount && areProcessIds(processes);
}

/// Counts the steps of a sequence of times that go against its main direction.
class DisorderCounter {
public:
    void addTime(Duration time, const LineGroup& group)
    {
        // Two JVMs can collect in lockstep, and then repeat each id with other values.
        if (std::exchange(m_messageHash, group.messageHash) != group.messageHash && time == m_time
            && group.gcId >= 0 && group.pauseKind == EventKind::Young)
            ++m_conflictCount;
        m_steps.addStep(time > m_time, time < m_time);
        m_time = time;
    }
    std::size_t getStepCount() const { return m_steps.forwardCount + m_steps.backwardCount; }
    std::size_t getDisorderCount() const
    {
        return std::min(m_steps.forwardCount, m_steps.backwardCount) + m_conflictCount;
    }

private:
    Duration m_time;
    std::uint32_t m_messageHash = 0;
    std::size_t m_conflictCount = 0;
    StepCounts m_steps;
};

/// A label names a JVM if it has a banner, or if its GCs are in order while those of all labels together are
/// not. Returns for each label the index of the label that names its JVM, or 0. Returns nothing unless there
/// are several JVMs.
std::vector<std::uint32_t> findJvmLabels(const LineGroups& groups, std::span<const std::string> labels)
{
    if (labels.size() <= 2)
        return {};
    DisorderCounter combinedCounter;
    std::map<std::uint32_t, DisorderCounter> counters;
    std::set<std::uint32_t> bannerLabelIndexes;
    for (const LineGroup& group : groups) {
        if (group.startsJvm)
            bannerLabelIndexes.insert(group.labelIndex);
        if (group.labelIndex == 0 || !(group.pauseKind || (group.isEventLine && group.gcId >= 0)))
            continue;
        // Unlike times, ids also differ between JVMs that started together or that log only dates.
        const Duration key = group.startsGc() ? Duration(std::chrono::seconds(group.gcId)) : group.time;
        if (group.startsGc() || group.gcId < 0) {
            combinedCounter.addTime(key, group);
            counters[group.labelIndex].addTime(key, group);
        }
    }
    std::size_t stepCount = 0;
    std::size_t disorderCount = 0;
    std::map<std::string_view, std::uint32_t> jvmLabelIndexes;
    for (const auto& [index, counter] : counters) {
        stepCount += counter.getStepCount();
        disorderCount += counter.getDisorderCount();
        jvmLabelIndexes[labels[index]] = index;
    }
    // A late batch or a restart causes a single step, and a label that is on few lines is not a name.
    constexpr std::size_t minEvidenceRatio = 4;
    if (counters.size() < 2 || stepCount < minEvidenceRatio * counters.size()
        || (combinedCounter.getDisorderCount() < minEvidenceRatio * (disorderCount + 1)
            && !std::ranges::includes(bannerLabelIndexes, counters | std::views::keys)))
        return {};

    // The label of an exception continues with the application's own prefix.
    std::vector<std::uint32_t> result(labels.size());
    for (auto [jvmLabelIndex, label] : std::views::zip(result, labels)) {
        std::string_view words = label;
        while (!jvmLabelIndexes.contains(words) && words.contains(' '))
            words = words.substr(0, words.rfind(' '));
        if (const auto entry = jvmLabelIndexes.find(words); entry != jvmLabelIndexes.end())
            jvmLabelIndex = entry->second;
    }
    return result;
}

/// A group whose id is 0, such as an exception without decorators, stays with the preceding group.
std::deque<LineStream> splitById(LineStream stream, const auto& getId, const auto& formatName)
{
    std::deque<LineStream> streams;
    std::map<std::uint32_t, LineStream*> streamsById;
    std::uint32_t id = getId(
        *std::ranges::find_if(stream.groups, [&](const LineGroup& group) { return getId(group) != 0; }));
    for (; !stream.groups.empty(); stream.groups.pop_front()) {
        const LineGroup& group = stream.groups.front();
        id = getId(group) != 0 ? getId(group) : id;
        LineStream*& part = streamsById[id];
        if (!part) {
            part = &streams.emplace_back();
            part->name = fmt::format("{}{}{}", stream.name, stream.name.empty() ? "" : " ", formatName(id));
        }
        part->groups.push_back(group);
    }
    return streams;
}

} // namespace

std::deque<LineStream> splitStream(LineStream stream, std::span<const std::string> labels)
{
    if (const std::vector<std::uint32_t> jvmLabels
        = stream.name.empty() ? findJvmLabels(stream.groups, labels) : std::vector<std::uint32_t>();
        !jvmLabels.empty())
        return splitById(
            std::move(stream), [&](const LineGroup& group) { return jvmLabels[group.labelIndex]; },
            [&](std::uint32_t index) { return labels[index]; });
    if (hasSeveralProcesses(stream.groups))
        return splitById(
            std::move(stream), [](const LineGroup& group) { return group.processId; },
            [](std::uint32_t processId) { return fmt::format("pid {}", processId); });
    std::deque<LineStream> streams;
    streams.push_back(std::move(stream));
    return streams;
}

} // namespace gclens
