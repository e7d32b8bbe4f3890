#include "jfr/profile/profile.h"

#include "core/formatting.h"

#include <fmt/core.h>

namespace gclens::jfr {
namespace {

constexpr std::string_view unknownName = "[unknown]";

/// `totals` is indexed by StringId.
std::vector<NamedTotals> listNamedTotals(const Symbols& symbols, const std::vector<Totals>& totals)
{
    std::vector<NamedTotals> items;
    for (std::size_t index = 0; index < totals.size(); ++index) {
        if (totals[index].sampleCount > 0)
            items.push_back(
                {index == 0 ? unknownName : symbols.getString(static_cast<StringId>(index)), totals[index]});
    }
    std::ranges::sort(items, {},
                      [](const NamedTotals& item) { return std::pair(-item.totals.weight, item.name); });
    return items;
}

/// Returns a flag for each StringId.
std::vector<bool> selectNames(const Symbols& symbols, std::vector<std::string> names)
{
    std::ranges::sort(names);
    std::vector<bool> isSelected(symbols.getStringCount(), names.empty());
    for (std::size_t index = 0; index < isSelected.size() && !names.empty(); ++index) {
        isSelected[index] = std::ranges::binary_search(
            names, index == 0 ? unknownName : symbols.getString(static_cast<StringId>(index)));
    }
    return isSelected;
}

class ProfileAccumulator {
public:
    ProfileAccumulator(const Symbols& symbols, const ProfileFilter& filter)
        : m_isThreadSelected(selectNames(symbols, filter.threads))
        , m_isClassSelected(selectNames(symbols, filter.classes))
        , m_stacks(symbols.getStackCount())
        , m_classes(symbols.getStringCount())
        , m_threads(symbols.getStringCount())
    {
    }

    /// Returns whether the filter selects `site`.
    bool addSite(const Site& site, const Totals& totals)
    {
        const bool isThreadSelected = m_isThreadSelected[std::to_underlying(site.thread)];
        const bool isClassSelected = m_isClassSelected[std::to_underlying(site.className)];
        if (isThreadSelected)
            m_classes[std::to_underlying(site.className)].add(totals);
        if (isClassSelected)
            m_threads[std::to_underlying(site.thread)].add(totals);
        if (isThreadSelected && isClassSelected)
            m_stacks[std::to_underlying(site.stack)].add(totals);
        return isThreadSelected && isClassSelected;
    }

    void addBlock(const SampleBlock& block, TimeRange time, double minSampleWeight)
    {
        const std::span<const SampleBlock::Batch> batches = block.findBatches(time);
        if (batches.empty())
            return;
        const bool isWholeBlock = batches.size() == block.batches.size() && minSampleWeight <= 0;
        std::vector<Totals> rangeTotals(isWholeBlock ? 0 : block.sites.size());
        for (const SampleBlock::Batch& batch : batches.first(isWholeBlock ? 0 : batches.size()))
            block.forEachSample(batch, [&](std::size_t siteIndex, double weight) {
                if (weight >= minSampleWeight)
                    rangeTotals[siteIndex].add({1, weight});
            });
        for (std::size_t index = 0; index < block.sites.size(); ++index)
            addSite(block.sites[index], (isWholeBlock ? block.siteTotals : rangeTotals)[index]);
    }

    void fillProfile(Profile& profile) const
    {
        for (std::size_t index = 0; index < m_stacks.size(); ++index) {
            if (m_stacks[index].sampleCount > 0)
                profile.stacks.push_back({static_cast<StackId>(index), m_stacks[index]});
            profile.totals.add(m_stacks[index]);
        }
        if (profile.kind != ProfileKind::Cpu)
            profile.classes = listNamedTotals(*profile.symbols, m_classes);
        profile.threads = listNamedTotals(*profile.symbols, m_threads);
    }

private:
    std::vector<bool> m_isThreadSelected;
    std::vector<bool> m_isClassSelected;
    std::vector<Totals> m_stacks;
    std::vector<Totals> m_classes;
    std::vector<Totals> m_threads;
};

/// Totals by StringId, to which each stack contributes at most once.
class PerStackTotals {
public:
    explicit PerStackTotals(const Symbols& symbols)
        : m_totals(symbols.getStringCount())
        , m_lastStacks(symbols.getStringCount())
    {
    }

    const std::vector<Totals>& getTotals() const { return m_totals; }

    void addOnce(StringId method, const StackTotals& stack)
    {
        if (std::exchange(m_lastStacks[std::to_underlying(method)], stack.stack) != stack.stack)
            m_totals[std::to_underlying(method)].add(stack.totals);
    }

private:
    std::vector<Totals> m_totals;
    std::vector<StackId> m_lastStacks;
};

} // namespace

std::string_view toString(ProfileKind kind)
{
    constexpr std::array<std::string_view, profileKinds.size()> names{"allocation", "cpu", "lock"};
    return names[std::to_underlying(kind)];
}

std::string formatWeight(ProfileKind kind, double weight)
{
    if (kind == ProfileKind::Cpu)
        return formatCount(Count::fromDouble(weight));
    return kind == ProfileKind::Lock ? formatDuration(Duration::fromDouble(weight))
                                     : formatBytes(Bytes::fromDouble(weight));
}

std::string_view describeMissingSamples(ProfileKind kind)
{
    constexpr std::array<std::string_view, profileKinds.size()> texts{
        "No allocation samples. Up to JDK 15, only a recording with settings=profile has them.",
        "No CPU samples. They require the event jdk.ExecutionSample, and threads that run Java code.",
        "No lock waits. A recording omits those below its threshold: 20 ms, or 10 ms with settings=profile.",
    };
    return texts[std::to_underlying(kind)];
}

SampleSource selectSampleSource(const Recording& recording, ProfileKind kind)
{
    if (kind == ProfileKind::Lock)
        return SampleSource::LockWait;
    if (kind == ProfileKind::Cpu)
        return recording.getBlocks(SampleSource::Execution).empty() ? SampleSource::CpuTime
                                                                    : SampleSource::Execution;
    return recording.getBlocks(SampleSource::Tlab).empty() ? SampleSource::Allocation : SampleSource::Tlab;
}

std::string formatRatioChange(double ratioChange)
{
    return std::isnan(ratioChange) ? getUnknownText()
                                   : fmt::format("{:+.1f} pp", std::round(1000 * ratioChange) / 10 + 0.0);
}

Profile computeProfile(const RecordingSlices& slices, const ProfileFilter& filter)
{
    Profile profile{filter.kind,
                    slices.empty() ? std::make_shared<const Symbols>() : slices.front().recording->symbols};
    ProfileAccumulator accumulator(*profile.symbols, filter);
    for (const auto& [recording, time] : slices) {
        const SampleSource source = selectSampleSource(*recording, filter.kind);
        for (const SampleBlock& block : recording->getBlocks(source))
            accumulator.addBlock(block, time, filter.minSampleWeight);
        if (source != SampleSource::Allocation)
            continue;
        for (const Sample& sample : recording->inflatedSamples) {
            if (!(sample.time < time.from) && !(sample.time >= time.to)
                && sample.weight >= filter.minSampleWeight
                && accumulator.addSite(
                    sample.site, filter.excludesInflatedSamples ? Totals{-1, -sample.weight} : Totals()))
                profile.inflated.add({1, sample.weight});
        }
    }
    accumulator.fillProfile(profile);
    return profile;
}

std::vector<std::string> listProfileWarnings(const Profile& profile, const ProfileFilter& filter)
{
    constexpr double minRatio = 0.01;
    Totals missing;
    Totals truncated;
    for (const auto& [stack, totals] : profile.stacks) {
        if (stack == StackId::None)
            missing.add(totals);
        else if (profile.symbols->isTruncated(stack))
            truncated.add(totals);
    }
    std::vector<std::string> warnings;
    const double minWeight = minRatio * profile.totals.weight;
    if (profile.inflated.weight > minWeight)
        warnings.push_back(fmt::format(
            "{} {} in the first samples of {}, which include allocation from before the recording.",
            filter.excludesInflatedSamples ? "The profile excludes" : "The profile includes",
            formatWeight(profile.kind, profile.inflated.weight),
            formatCount(profile.inflated.sampleCount, "thread")));
    if (missing.weight > minWeight)
        warnings.push_back(fmt::format("{} of the profile has no stack trace.",
                                       formatPercent(missing.weight / profile.totals.weight)));
    if (truncated.weight > minWeight)
        warnings.push_back(
            fmt::format("{} of the profile has truncated stack traces, which lack their outermost "
                        "callers. Record with -XX:FlightRecorderOptions:stackdepth=256.",
                        formatPercent(truncated.weight / profile.totals.weight)));
    return warnings;
}

std::vector<MethodTotals> computeMethodTotals(const Profile& profile, const Profile* baseline)
{
    const Symbols& symbols = *profile.symbols;
    std::vector<Totals> self(symbols.getStringCount());
    PerStackTotals total(symbols);
    for (const StackTotals& stack : profile.stacks) {
        const std::span<const FrameId> frames = symbols.getFrames(stack.stack);
        if (!frames.empty())
            self[std::to_underlying(symbols.getFrame(frames.front()).method)].add(stack.totals);
        for (const FrameId frame : frames)
            total.addOnce(symbols.getFrame(frame).method, stack);
    }
    std::vector<MethodTotals> methods;
    for (std::size_t index = 0; index < self.size(); ++index) {
        if (total.getTotals()[index].sampleCount > 0)
            methods.push_back(
                {symbols.getString(static_cast<StringId>(index)), self[index], total.getTotals()[index]});
    }
    if (baseline) {
        std::unordered_map<std::string_view, std::size_t> indexes;
        for (const MethodTotals& method : methods)
            indexes.emplace(method.name, indexes.size());
        for (const MethodTotals& other : computeMethodTotals(*baseline)) {
            const auto entry = indexes.find(other.name);
            MethodTotals& method
                = entry == indexes.end() ? methods.emplace_back(other.name) : methods[entry->second];
            method.baselineSelfWeight = other.self.weight;
            method.baselineTotalWeight = other.total.weight;
        }
    }
    std::ranges::sort(methods, {}, [](const MethodTotals& method) {
        return std::tuple(-method.self.weight, -method.total.weight, method.name);
    });
    return methods;
}

MethodNeighbours findNeighbours(const Profile& profile, std::string_view method)
{
    const Symbols& symbols = *profile.symbols;
    const std::vector<bool> isSelected = selectNames(symbols, {std::string(method)});
    PerStackTotals callers(symbols);
    PerStackTotals callees(symbols);
    for (const StackTotals& stack : profile.stacks) {
        const std::span<const FrameId> frames = symbols.getFrames(stack.stack);
        for (std::size_t index = 1; index < frames.size(); ++index) {
            const StringId callee = symbols.getFrame(frames[index - 1]).method;
            const StringId caller = symbols.getFrame(frames[index]).method;
            if (isSelected[std::to_underlying(callee)])
                callers.addOnce(caller, stack);
            if (isSelected[std::to_underlying(caller)])
                callees.addOnce(callee, stack);
        }
    }
    return {listNamedTotals(symbols, callers.getTotals()), listNamedTotals(symbols, callees.getTotals())};
}

} // namespace gclens::jfr
