#include "logparse/pipeline/ordering/jvm_assignment.h"

#include "core/errors.h"
#include "logparse/pipeline/ordering/fragment_match.h"

namespace gclens {
namespace {

/// Assigns fragments in order of their start times.
class JvmAssigner {
public:
    JvmAssigner(const LineGroups& groups, std::span<const Fragment> fragments)
        : m_groups(groups)
        , m_fragments(fragments)
        , m_jvmIndexes(fragments.size())
    {
    }

    std::size_t getJvmCount() const { return m_result.jvms.size(); }
    JvmAssignment takeResult() { return std::move(m_result); }

    void assignFragment(std::size_t fragmentIndex)
    {
        const Fragment& fragment = m_fragments[fragmentIndex];
        const Candidate best = findBestCandidate(fragmentIndex);
        if (best.evidence < MatchEvidence::Undecided) {
            if (!m_result.firstAssumedJoin && (best.isAmbiguous || isAssumedJoin(fragmentIndex, best)))
                m_result.firstAssumedJoin = &fragment;
            addToJvm(fragmentIndex, best.jvmIndex);
            return;
        }
        if (!m_result.firstAssumedStart && best.evidence == MatchEvidence::Undecided)
            m_result.firstAssumedStart = &fragment;
        m_result.jvms.emplace_back();
        m_latestFragments.emplace_back();
        addToJvm(fragmentIndex, getJvmCount() - 1);
    }

private:
    // These limits keep the time linear in the fragment count.
    static constexpr std::size_t maxRecentJvmCount = 32;
    static constexpr std::size_t maxLatestFragmentCount = 16;

    struct Candidate {
        MatchEvidence evidence = MatchEvidence::OtherJvm;
        std::size_t jvmIndex = 0;
        bool isAdjacentInInput = false;
        bool isAmbiguous = false;
    };

    Candidate findBestCandidate(std::size_t fragmentIndex) const
    {
        Candidate best;
        const auto compareJvm = [&](std::size_t jvmIndex, bool isAdjacentInInput) {
            const MatchEvidence evidence
                = matchFragment(m_groups, m_fragments[fragmentIndex], m_latestFragments[jvmIndex]);
            if (evidence < best.evidence)
                best = {evidence, jvmIndex, isAdjacentInInput};
            else if (evidence == best.evidence && !best.isAdjacentInInput
                     && evidence != MatchEvidence::LaterDate)
                best.isAmbiguous = true;
        };
        const auto previousJvm = fragmentIndex > 0 ? m_jvmIndexes[fragmentIndex - 1] : std::nullopt;
        const auto nextJvm
            = fragmentIndex + 1 < m_fragments.size() ? m_jvmIndexes[fragmentIndex + 1] : std::nullopt;
        if (previousJvm)
            compareJvm(*previousJvm, true);
        if (nextJvm && nextJvm != previousJvm)
            compareJvm(*nextJvm, true);
        for (const std::size_t jvmIndex : m_recentJvmIndexes | std::views::reverse) {
            if (jvmIndex != previousJvm && jvmIndex != nextJvm)
                compareJvm(jvmIndex, false);
        }
        return best;
    }

    /// Two threads can log slightly out of order, which needs no further evidence.
    bool isAssumedJoin(std::size_t fragmentIndex, const Candidate& candidate) const
    {
        if (candidate.evidence != MatchEvidence::AdjacentTimes)
            return false;
        return fragmentIndex == 0 || m_jvmIndexes[fragmentIndex - 1] != candidate.jvmIndex
            || m_fragments[fragmentIndex - 1].endTime - m_fragments[fragmentIndex].startTime > 100ms;
    }

    void addToJvm(std::size_t fragmentIndex, std::size_t jvmIndex)
    {
        m_jvmIndexes[fragmentIndex] = jvmIndex;
        m_result.jvms[jvmIndex].push_back(&m_fragments[fragmentIndex]);
        std::vector<const Fragment*>& latestFragments = m_latestFragments[jvmIndex];
        if (latestFragments.size() == maxLatestFragmentCount)
            latestFragments.erase(std::ranges::min_element(latestFragments, {}, &Fragment::endTime));
        latestFragments.push_back(&m_fragments[fragmentIndex]);
        std::erase(m_recentJvmIndexes, jvmIndex);
        if (m_recentJvmIndexes.size() == maxRecentJvmCount)
            m_recentJvmIndexes.erase(m_recentJvmIndexes.begin());
        m_recentJvmIndexes.push_back(jvmIndex);
    }

    const LineGroups& m_groups;
    std::span<const Fragment> m_fragments;
    std::vector<std::optional<std::size_t>> m_jvmIndexes; // By fragment.
    std::vector<std::vector<const Fragment*>> m_latestFragments; // By JVM: those with the latest end times.
    std::vector<std::size_t> m_recentJvmIndexes;
    JvmAssignment m_result;
};

void sortJvms(std::vector<std::vector<const Fragment*>>& jvms)
{
    const auto getStartDate = [](const std::vector<const Fragment*>& fragments) {
        const Fragment& first = *fragments.front();
        return first.clock == KeyClock::Date ? first.startTime : first.firstJvmStartDate;
    };
    const bool allHaveDates = std::ranges::all_of(jvms, &Duration::hasValue, getStartDate);
    std::ranges::stable_sort(jvms, {}, [&](const std::vector<const Fragment*>& fragments) {
        return allHaveDates ? getStartDate(fragments).getCount()
                            : std::int64_t{fragments.front()->beginIndex};
    });
}

} // namespace

JvmAssignment assignFragments(const LineGroups& groups, std::span<const Fragment> fragments,
                              const std::stop_token& stop)
{
    auto indexes = std::views::iota(std::size_t{0}, fragments.size()) | std::ranges::to<std::vector>();
    std::ranges::stable_sort(indexes, {}, [&](std::size_t index) {
        return std::tuple(fragments[index].clock, fragments[index].startTime.getCount(),
                          !fragments[index].hasJvmStart);
    });
    JvmAssigner assigner(groups, fragments);
    for (const std::size_t index : indexes) {
        if (stop.stop_requested())
            throw Cancelled();
        if (assigner.getJvmCount() > maxRunCount)
            break;
        assigner.assignFragment(index);
    }
    JvmAssignment result = assigner.takeResult();
    sortJvms(result.jvms);
    return result;
}

} // namespace gclens
