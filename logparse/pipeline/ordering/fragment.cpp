#include "logparse/pipeline/ordering/fragment.h"

#include <queue>

namespace gclens {
namespace {

class FragmentSplitter {
public:
    FragmentSplitter(LineGroups& groups, std::uint32_t beginIndex, std::vector<Fragment>& fragments)
        : m_groups(groups)
        , m_fragments(fragments)
        , m_fragment{.beginIndex = beginIndex}
    {
    }

    /// `next` is the group after the one at `index`, or null.
    void addGroup(std::uint32_t index, const LineGroup* next)
    {
        LineGroup& group = m_groups[index];
        if (group.startsRotatedFile)
            m_rotationHeaderIndex = index;
        // JDK 8 repeats its banner in each rotated file.
        group.startsJvm &= m_rotationHeaderIndex == noIndex;
        if (group.startsJvm && m_hasEvent)
            closeFragment(index);
        if (group.clock != KeyClock::None) {
            correctTime(group, next);
            if (group.time < m_fragment.endTime || hasOtherJvmStartDate(group))
                closeFragment(std::min(m_rotationHeaderIndex, index));
            addKey(group);
        }
        if (group.isEventLine || group.clock != KeyClock::None)
            m_rotationHeaderIndex = noIndex;
        m_fragment.hasJvmStart |= group.startsJvm;
        m_hasEvent |= group.isEventLine;
    }

    void closeFragment(std::uint32_t endIndex)
    {
        m_fragment.endIndex = endIndex;
        m_fragment.startTime = m_fragment.startTime.valueOr(0s);
        Duration time = m_fragment.startTime;
        for (std::uint32_t index = m_fragment.beginIndex; index < endIndex; ++index) {
            LineGroup& group = m_groups[index];
            time = group.time = group.clock == KeyClock::None ? time : group.time;
        }
        m_fragment.endTime = time;
        if (endIndex > m_fragment.beginIndex)
            m_fragments.push_back(m_fragment);
        m_fragment = {.beginIndex = endIndex};
        m_hasEvent = false;
        m_highestGcId = -1;
    }

private:
    static constexpr std::uint32_t noIndex = std::numeric_limits<std::uint32_t>::max();

    /// Removes a backward step in the time of `group` that does not indicate disorder.
    void correctTime(LineGroup& group, const LineGroup* next)
    {
        constexpr Duration maxThreadDelay = 100ms;
        group.time += m_clockCorrection;
        const Duration backwardStep = m_fragment.endTime - group.time;
        if (!(backwardStep > 0s))
            return;
        const bool isWallClockStep = group.clock != KeyClock::Uptime && m_highestGcId >= 0
            && group.gcId > m_highestGcId && group.gcId - m_highestGcId <= 2;
        // A thread reads the clock before it writes, so its line can follow a later line of another thread.
        const bool isDelayedLine = backwardStep <= maxThreadDelay && !group.pauseKind && next
            && next->clock != KeyClock::None && next->time + m_clockCorrection >= m_fragment.endTime;
        if (isWallClockStep)
            m_clockCorrection += backwardStep;
        if (isWallClockStep || isDelayedLine)
            group.time = m_fragment.endTime;
    }

    bool hasOtherJvmStartDate(const LineGroup& group) const
    {
        return std::abs((group.jvmStartDate - m_fragment.lastJvmStartDate).toSeconds()) > 1;
    }

    void addKey(const LineGroup& group)
    {
        m_fragment.clock = group.clock;
        m_fragment.startTime = m_fragment.startTime.valueOr(group.time);
        m_fragment.endTime = group.time;
        m_fragment.firstJvmStartDate = m_fragment.firstJvmStartDate.valueOr(group.jvmStartDate);
        m_fragment.lastJvmStartDate = group.jvmStartDate.valueOr(m_fragment.lastJvmStartDate);
        m_highestGcId = std::max(m_highestGcId, group.gcId);
    }

    LineGroups& m_groups;
    std::vector<Fragment>& m_fragments;
    Fragment m_fragment;
    bool m_hasEvent = false;
    std::int32_t m_highestGcId = -1;
    Duration m_clockCorrection = 0s;
    std::uint32_t m_rotationHeaderIndex = noIndex; // Set until the first record after the header.
};

/// The read position in one fragment.
struct MergeCursor {
    Duration time;
    Duration previousTime;
    std::uint32_t index = 0;
    std::uint32_t endIndex = 0;

    /// If the lines with one time are in two fragments, the first ones directly follow the preceding time.
    auto getSortKey() const { return std::tuple(time.getCount(), ~previousTime.getCount(), index); }
    bool operator>(const MergeCursor& other) const { return getSortKey() > other.getSortKey(); }
};

} // namespace

void appendFragments(LineGroups& groups, std::uint32_t beginIndex, std::uint32_t endIndex,
                     std::vector<Fragment>& fragments)
{
    FragmentSplitter splitter(groups, beginIndex, fragments);
    for (std::uint32_t index = beginIndex; index < endIndex; ++index)
        splitter.addGroup(index, index + 1 < endIndex ? &groups[index + 1] : nullptr);
    splitter.closeFragment(endIndex);
}

std::vector<std::uint32_t> mergeFragments(const LineGroups& groups,
                                          std::span<const Fragment* const> fragments)
{
    std::priority_queue<MergeCursor, std::vector<MergeCursor>, std::greater<>> cursors;
    std::size_t groupCount = 0;
    for (const Fragment* fragment : fragments) {
        cursors.push({fragment->startTime, {}, fragment->beginIndex, fragment->endIndex});
        groupCount += fragment->endIndex - fragment->beginIndex;
    }
    std::vector<std::uint32_t> order;
    order.reserve(groupCount);
    while (!cursors.empty()) {
        const MergeCursor cursor = cursors.top();
        cursors.pop();
        std::uint32_t index = cursor.index;
        do {
            order.push_back(index++);
        } while (index < cursor.endIndex && (cursors.empty() || groups[index].time == cursor.time));
        if (index < cursor.endIndex)
            cursors.push({groups[index].time, cursor.time, index, cursor.endIndex});
    }
    return order;
}

} // namespace gclens
