#include "logparse/pipeline/ordering/line_order.h"

#include "core/errors.h"
#include "logparse/pipeline/ordering/direction.h"
#include "logparse/pipeline/ordering/jvm_assignment.h"
#include "logparse/pipeline/ordering/stream_merge.h"
#include "logparse/pipeline/ordering/stream_split.h"

#include <fmt/core.h>

namespace gclens {
namespace {

/// Returns the index at which each section of `groups` starts, then the group count. A section is one source,
/// or several consecutive files of one JVM. Reverses each source that is sorted newest first.
std::vector<std::uint32_t> findSections(LineGroups& groups, LineStore& store,
                                        std::span<const PlannedSource> plan)
{
    std::vector<std::uint32_t> boundaries;
    std::optional<std::size_t> continuingSourceIndex;
    for (auto begin = groups.begin(); begin != groups.end();) {
        const std::size_t sourceIndex = begin->sourceIndex;
        const auto end = std::find_if(
            begin, groups.end(), [&](const LineGroup& group) { return group.sourceIndex != sourceIndex; });
        const bool isReversed = reverseIfNewestFirst({begin, end}, store);
        if (isReversed || continuingSourceIndex != sourceIndex || !plan[sourceIndex].continuity.isSameJvm)
            boundaries.push_back(static_cast<std::uint32_t>(begin - groups.begin()));
        continuingSourceIndex = isReversed ? std::nullopt : std::optional(sourceIndex + 1);
        begin = end;
    }
    boundaries.push_back(static_cast<std::uint32_t>(groups.size()));
    return boundaries;
}

/// Whether many lines have no key, as in JDK 8's and OpenJ9's multi-line records.
bool hasMultiLineRecords(const LineGroups& groups)
{
    constexpr std::ptrdiff_t maxEventsPerContinuation = 16;
    const auto continuationCount = std::ranges::count_if(groups | std::views::pairwise, [](const auto& pair) {
        const auto& [previous, group] = pair;
        return (previous.isEventLine || previous.clock != KeyClock::None) && group.clock == KeyClock::None
            && group.lineCount > 0 && !group.isEventLine && !group.isHeader();
    });
    return continuationCount * maxEventsPerContinuation
        > std::ranges::count_if(groups, [](const LineGroup& group) { return group.isEventLine; });
}

/// Whether sorting can have separated a line without a key from its record. A header shows that the fragment
/// is an entire file.
bool mayHaveSplitRecord(const LineGroups& groups, std::span<const Fragment* const> fragments)
{
    return std::ranges::any_of(fragments, [&](const Fragment* fragment) {
        return fragment->beginIndex > 0 && !groups[fragment->beginIndex].isHeader();
    });
}

class StreamSorter {
public:
    StreamSorter(LineStore& store, std::span<const PlannedSource> plan, LineOrder& order)
        : m_store(store)
        , m_plan(plan)
        , m_order(order)
    {
    }

    void sortStream(LineStream& stream, const std::stop_token& stop)
    {
        LineGroups& groups = stream.groups;
        std::vector<Fragment> fragments;
        const std::vector<std::uint32_t> boundaries = findSections(groups, m_store, m_plan);
        for (const auto [begin, end] : boundaries | std::views::pairwise) {
            unifyKeyClocks({groups.begin() + begin, groups.begin() + end});
            appendFragments(groups, begin, end, fragments);
        }
        const JvmAssignment assignment = assignFragments(groups, fragments, stop);
        if (m_order.jvms.size() + assignment.jvms.size() > maxRunCount)
            throw InputError(fmt::format("{}: JVM run count exceeds the limit of {}.",
                                         m_plan[groups.back().sourceIndex].source->name, maxRunCount));

        const Fragment* firstMovedFragment = nullptr;

        for (const std::vector<const Fragment*>& jvmFragments : assignment.jvms) {
            m_order.jvms.push_back({&stream, mergeFragments(groups, jvmFragments)});

            if (!firstMovedFragment && jvmFragments.size() > 1 && mayHaveSplitRecord(groups, jvmFragments)
                && !std::ranges::is_sorted(m_order.jvms.back().groupIndexes))
                firstMovedFragment = jvmFragments[1];
        }
        addWarning(groups, assignment.firstAssumedJoin,
                   "are out of order and were joined to a run by their times, but may be from another JVM");
        addWarning(groups, assignment.firstAssumedStart,
                   "are treated as a separate run, but may be out of order or follow a gap");
        if (firstMovedFragment && hasMultiLineRecords(groups))
            addWarning(groups, firstMovedFragment,
                       "are out of order and were sorted, but a line without a timestamp may be misplaced");
    }

private:
    void addWarning(const LineGroups& groups, const Fragment* fragment, std::string_view predicate)
    {
        constexpr std::size_t maxWarningCount = 6;
        if (!fragment || m_order.warnings.size() == maxWarningCount)
            return;
        const LineGroup& group = groups[fragment->beginIndex];
        const std::span<const StoredLine> lines = m_store.readLines(group);
        m_order.warnings.push_back(fmt::format("The order of the log is ambiguous: the lines from {}:{} {}.",
                                               m_plan[group.sourceIndex].source->name,
                                               lines.empty() ? 1 : lines.front().lineNumber, predicate));
    }

    LineStore& m_store;
    std::span<const PlannedSource> m_plan;
    LineOrder& m_order;
};

} // namespace

LineOrder computeLineOrder(LineStore& store, std::span<const PlannedSource> plan, const std::stop_token& stop)
{
    LineOrder order;
    for (LineStream& stream : store.takeStreams()) {
        for (LineStream& part : splitStream(std::move(stream), store.getLabels()))
            order.streams.push_back(std::move(part));
    }
    if (plan.size() > 1)
        mergeStreamCopies(order.streams);
    StreamSorter sorter(store, plan, order);
    for (LineStream& stream : order.streams)
        sorter.sortStream(stream, stop);
    return order;
}

} // namespace gclens
