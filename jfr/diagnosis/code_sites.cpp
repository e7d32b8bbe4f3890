#include "jfr/diagnosis/code_sites.h"

#include "core/formatting.h"
#include "core/java_names.h"
#include "jfr/gc/jvm_info.h"

#include <fmt/core.h>

#include <map>

namespace gclens::jfr {
namespace {

/// Returns "a.B.c:1 (62 %), d.E.f:2 (20 %)".
std::string formatTopSites(const Symbols& symbols, std::span<const StackTotals> stacks)
{
    constexpr std::size_t maxSiteCount = 3;
    constexpr double minRatio = 0.05;
    std::map<const Frame*, StackTotals> totalsByFrame;
    double totalWeight = 0;
    for (const auto& [stack, totals] : stacks) {
        totalWeight += totals.weight;
        if (const Frame* frame = findSiteFrame(symbols, stack))
            totalsByFrame.try_emplace(frame, stack).first->second.totals.add(totals);
    }
    std::vector<std::pair<double, std::string>> sites;
    sites.reserve(totalsByFrame.size());
    for (const auto& [frame, site] : totalsByFrame)
        sites.emplace_back(-site.totals.weight, formatCodeSite(symbols, site.stack));
    std::ranges::sort(sites);
    std::string text;
    for (const auto& [negatedWeight, site] : std::span(sites).first(std::min(sites.size(), maxSiteCount))) {
        if (totalWeight > 0 && (text.empty() || -negatedWeight >= minRatio * totalWeight))
            text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", site,
                                formatPercent(-negatedWeight / totalWeight));
    }
    return text;
}

std::string describeSites(std::string_view subject, const Profile& profile)
{
    const std::string sites = formatTopSites(*profile.symbols, profile.stacks);
    return sites.empty()
        ? ""
        : fmt::format("{}, by {}: {}.", subject, formatCount(profile.totals.sampleCount, "sample"), sites);
}

} // namespace

const Frame* findSiteFrame(const Symbols& symbols, StackId stack)
{
    const std::span<const FrameId> frames = symbols.getFrames(stack);
    const auto getMethod = [&](FrameId frame) { return symbols.getString(symbols.getFrame(frame).method); };
    auto frame = std::ranges::find_if_not(frames, isJdkName, getMethod);
    // The JDK itself calls System.gc(), for RMI and for direct buffers.
    if (frame == frames.end())
        frame = std::ranges::find_if_not(
            frames,
            [](std::string_view method) {
                return method == "java.lang.Runtime.gc" || method == "java.lang.System.gc";
            },
            getMethod);
    return frame == frames.end() ? nullptr : &symbols.getFrame(*frame);
}

std::string formatCodeSite(const Symbols& symbols, StackId stack)
{
    const Frame* frame = findSiteFrame(symbols, stack);
    if (!frame)
        return {};
    const std::string_view method = symbols.getString(frame->method);
    return frame->lineNumber > 0 ? fmt::format("{}:{}", method, frame->lineNumber) : std::string(method);
}

std::string describeWait(const Recording& recording, const RecordedEvent& wait)
{
    const std::string site = formatCodeSite(*recording.symbols, wait.stack);
    const std::string_view lockClass = recording.getText(wait, wait.definition->textFields.front());
    const std::string subject = wait.getType() == EventType::LockWait
        ? fmt::format("a lock of class {}", lockClass)
        : wait.getType() == EventType::FileIo
        ? fmt::format("file I/O on {}", recording.getText(wait, "path"))
        : fmt::format("socket I/O with {}:{}", recording.getText(wait, "address"), wait.getNumber("port"));
    return site.empty() ? subject : fmt::format("{} at {}", subject, site);
}

std::string describeLockOwner(const Recording& recording, const RecordedEvent& wait)
{
    const StringId owner = wait.getText("previousOwner");
    if (owner == StringId::None)
        return {};
    const RecordedEvent* longest = nullptr;
    Duration maxOverlap = wait.duration * 0.25;
    for (const EventType type : {EventType::FileIo, EventType::SocketIo, EventType::LockWait}) {
        for (const RecordedEvent& other : recording.findEvents(type, {{}, wait.getEndTime()})) {
            const Duration overlap
                = std::min(other.getEndTime(), wait.getEndTime()) - std::max(other.time, wait.time);
            if (other.thread == owner && &other != &wait && overlap > maxOverlap)
                std::tie(longest, maxOverlap) = std::pair(&other, overlap);
        }
    }
    return fmt::format("Its last owner was the thread \"{}\"{}.", recording.symbols->getString(owner),
                       longest ? fmt::format(", which waited {} for {}", formatDuration(longest->duration),
                                             describeWait(recording, *longest))
                               : "");
}

std::string describeAllocationSites(const RecordingSlice& slice)
{
    return describeSites("Top allocation sites", computeProfile({slice}, {.excludesInflatedSamples = true}));
}

std::string describeHumongousSites(const RecordingSlice& slice)
{
    // A TLAB is smaller than a humongous object, which exceeds half a region.
    ProfileFilter filter{.minSampleWeight
                         = buildJvmInfo(*slice.recording).regionSize.valueOr(mebibytes(1)).toDouble() / 2 + 1,
                         .excludesInflatedSamples = true};
    const Profile profile = computeProfile({slice}, filter);
    if (selectSampleSource(*slice.recording, filter.kind) == SampleSource::Tlab)
        return describeSites("Top sites of humongous allocations", profile);
    for (const NamedTotals& item : profile.classes) {
        if (item.name.ends_with("[]"))
            filter.classes.emplace_back(item.name);
    }
    const std::string text = filter.classes.empty()
        ? ""
        : describeSites("Top array allocation sites", computeProfile({slice}, filter));
    return text.empty() ? text
                        : text
            + " These samples have no object size; enable jdk.ObjectAllocationOutsideTLAB to list only "
              "humongous objects.";
}

std::string describeSystemGcCallers(const RecordingSlice& slice)
{
    std::vector<StackTotals> stacks;
    for (const RecordedEvent& call : slice.recording->findEvents(EventType::SystemGc, slice.time))
        stacks.push_back({call.stack, {1, 1}});
    const std::string sites = formatTopSites(*slice.recording->symbols, stacks);
    return sites.empty() ? ""
                         : fmt::format("Callers of System.gc(), by {}: {}.",
                                       formatCount(stacks.size(), "recorded call"), sites);
}

std::vector<const RecordedEvent*> listOldObjectSamples(const Recording& recording)
{
    // Each dump of a recording writes all samples again, with one start time. The last dump shows what
    // survived.
    const auto allSamples = recording.findEvents(EventType::OldObject);
    const auto isJfrFrame = [&](FrameId frame) {
        return recording.symbols->getString(recording.symbols->getFrame(frame).method)
            .starts_with("jdk.jfr.");
    };
    std::vector<const RecordedEvent*> samples;
    for (const RecordedEvent& sample : allSamples.empty()
             ? allSamples
             : recording.findEvents(EventType::OldObject, {allSamples.back().time - 100ms, {}})) {
        if (!recording.getText(sample, "object").starts_with("jdk.jfr.")
            && std::ranges::none_of(recording.symbols->getFrames(sample.stack), isJfrFrame))
            samples.push_back(&sample);
    }
    return samples;
}

std::vector<OldObjectGroup> groupOldObjects(const Recording& recording)
{
    std::map<std::tuple<std::string_view, std::string, std::string_view>, std::size_t> sampleCounts;
    for (const RecordedEvent* sample : listOldObjectSamples(recording))
        ++sampleCounts[{recording.getText(*sample, "object.type"),
                        formatCodeSite(*recording.symbols, sample->stack),
                        recording.getText(*sample, "object")}];
    std::vector<OldObjectGroup> groups;
    groups.reserve(sampleCounts.size());
    for (const auto& [key, sampleCount] : sampleCounts)
        groups.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), sampleCount});
    std::ranges::stable_sort(groups, std::greater(), &OldObjectGroup::sampleCount);
    return groups;
}

std::string describeOldObjects(const Recording& recording)
{
    const std::vector<OldObjectGroup> groups = groupOldObjects(recording);
    if (groups.empty())
        return {};
    std::size_t totalCount = 0;
    for (const OldObjectGroup& group : groups)
        totalCount += group.sampleCount;
    const OldObjectGroup& largest = groups.front();
    return fmt::format(
        "{} of {} {} {}{}{}.{}", formatCount(largest.sampleCount),
        formatCount(totalCount, "old-object sample"), largest.sampleCount == 1 ? "is" : "are",
        largest.className, largest.site.empty() ? "" : ", allocated at " + largest.site,
        largest.referenceChain.empty() ? "" : fmt::format(", held by {}", largest.referenceChain),
        largest.referenceChain.empty() ? " To record what holds them, use JFR.dump path-to-gc-roots=true."
                                       : "");
}

} // namespace gclens::jfr
