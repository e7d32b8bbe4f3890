#include "heapdump/suspects.h"

#include "heapdump/class_traits.h"
#include "heapdump/heap_dump.h"

#include <algorithm>
#include <map>

namespace gclens::heapdump {
namespace {

/// A part of an object's retained size that is large enough to stand for all of it.
constexpr double dominantRatio = 0.7;

/// Descends into each object that retains the threshold, and reports those in which the size fans out.
class SuspectFinder {
public:
    SuspectFinder(const HeapDump& dump, double minRatio, const LoadContext& context)
        : m_dump(dump)
        , m_graph(dump.graph)
        , m_tree(dump.dominators)
        , m_context(context)
        , m_traits(classifyClasses(dump.getHistogram()))
        , m_threshold(std::max<std::int64_t>(
              1, static_cast<std::int64_t>(minRatio * static_cast<double>(dump.getStronglyReachableBytes()))))
    {
    }

    std::vector<Suspect> findSuspects()
    {
        for (m_pendingVisits = {{}}; !m_pendingVisits.empty(); m_context.advance()) {
            const Visit visit = m_pendingVisits.back();
            m_pendingVisits.pop_back();
            visitObject(visit);
        }
        for (const auto& [head, byteCount] : m_chainBytes) {
            if (isDominantPart(byteCount + computeOwnBytes(head), head))
                addObject(head);
        }
        removeNestedCandidates();
        std::vector<Suspect> suspects;
        suspects.reserve(m_candidates.size());
        for (const Candidate& candidate : m_candidates)
            suspects.push_back(buildSuspect(candidate));
        std::ranges::sort(suspects, {}, [](const Suspect& suspect) {
            return std::pair(-suspect.retainedBytes, suspect.object);
        });
        return suspects;
    }

private:
    struct Visit {
        ObjectIndex object = noObject;
        ObjectIndex chainHead = noObject; ///< Set if the object continues a linked list or a tree.
    };

    struct Group {
        std::int64_t count = 0;
        std::int64_t retainedBytes = 0;
    };

    /// An object, or those of its children that are below the threshold and have one class name.
    struct Candidate {
        ObjectIndex object;
        ClassIndex groupNameIndex = noClass;

        auto operator<=>(const Candidate&) const = default;
    };

    const ClassTraits& getTraits(ObjectIndex object) const { return m_traits[m_graph.getClassIndex(object)]; }
    bool isDominantPart(std::int64_t byteCount, ObjectIndex object) const
    {
        return static_cast<double>(byteCount)
            > dominantRatio * static_cast<double>(m_tree.getRetainedSize(object));
    }
    bool isGroupMember(ObjectIndex object) const
    {
        return !m_graph.isClassObject(object) && m_tree.getRetainedSize(object) < m_threshold;
    }

    /// Returns the retained size without the children that are visited.
    std::int64_t computeOwnBytes(ObjectIndex object) const
    {
        std::int64_t byteCount = m_tree.getRetainedSize(object);
        for (ObjectIndex child = m_tree.getFirstChild(object); child != noObject;
             child = m_tree.getNextSibling(child))
            byteCount -= m_tree.getRetainedSize(child) >= m_threshold ? m_tree.getRetainedSize(child) : 0;
        return byteCount;
    }

    void visitObject(const Visit& visit)
    {
        constexpr std::int64_t minElementCount = 4;
        const ObjectIndex object = visit.object;
        Group elements;
        std::int64_t largestBytes = 0;
        std::int64_t ownBytes = m_tree.getRetainedSize(object); // As computeOwnBytes(), in the same loop.
        const std::size_t pendingCount = m_pendingVisits.size();
        for (ObjectIndex child = m_tree.getFirstChild(object); child != noObject;
             child = m_tree.getNextSibling(child)) {
            const std::int64_t byteCount = m_tree.getRetainedSize(child);
            largestBytes = std::max(largestBytes, byteCount);
            if (!m_graph.isClassObject(child))
                elements = {elements.count + 1, elements.retainedBytes + byteCount};
            if (byteCount >= m_threshold) {
                ownBytes -= byteCount;
                m_pendingVisits.push_back({child, findChainHead(child, visit.chainHead)});
            }
        }
        const bool isContainer
            = object != noObject && (getTraits(object).isCollection || m_graph.getClass(object).elementType);
        const bool fansOut = isContainer && elements.count >= minElementCount
            && isDominantPart(elements.retainedBytes, object)
            && 2 * largestBytes < m_tree.getRetainedSize(object);
        if (fansOut || (object != noObject && m_graph.getShallowSize(object) >= m_threshold)) {
            m_pendingVisits.resize(fansOut ? pendingCount : m_pendingVisits.size());
            addObject(object);
            return;
        }
        if (visit.chainHead != noObject)
            m_chainBytes[visit.chainHead] += ownBytes;
        if (ownBytes >= m_threshold)
            addGroups(object, isContainer && 2 * ownBytes >= m_tree.getRetainedSize(object));
    }

    /// An object is part of a chain if one of its nearest dominators has the same class.
    ObjectIndex findChainHead(ObjectIndex object, ObjectIndex parentChainHead) const
    {
        constexpr int maxPeriod = 4;
        ObjectIndex ancestor = m_tree.getDominator(object);
        for (int distance = 0; distance < maxPeriod && ancestor != noObject && !m_graph.isClassObject(object);
             ++distance) {
            if (m_graph.getClassIndex(ancestor) == m_graph.getClassIndex(object))
                return parentChainHead != noObject ? parentChainHead : ancestor;
            ancestor = m_tree.getDominator(ancestor);
        }
        return noObject;
    }

    void addGroups(ObjectIndex object, bool ownsAnyGroup)
    {
        std::vector<Group> groups(m_traits.size());
        for (ObjectIndex child = m_tree.getFirstChild(object); child != noObject;
             child = m_tree.getNextSibling(child)) {
            if (isGroupMember(child)) {
                Group& group = groups[getTraits(child).nameIndex];
                group = {group.count + 1, group.retainedBytes + m_tree.getRetainedSize(child)};
            }
        }
        const bool canOwnGroup
            = object != noObject && !m_graph.isClassObject(object) && !getTraits(object).isThreadOrLoader;
        for (ClassIndex nameIndex = 0; nameIndex < groups.size(); ++nameIndex) {
            if (groups[nameIndex].retainedBytes < m_threshold)
                continue;
            // The nodes of a tree are below the threshold before the tree fans out.
            const bool isOwnClass = canOwnGroup && getTraits(object).nameIndex == nameIndex;
            if (canOwnGroup
                && (ownsAnyGroup || isOwnClass || isDominantPart(groups[nameIndex].retainedBytes, object)))
                addObject(object);
            else
                m_candidates.push_back({object, nameIndex});
        }
    }

    /// Adds the collection instead of its backing array or its root node, as that is what a field refers to.
    void addObject(ObjectIndex object)
    {
        constexpr int maxDepth = 8;
        ObjectIndex part = object;
        for (int depth = 0; depth < maxDepth; ++depth) {
            const ObjectIndex owner = m_tree.getDominator(part);
            if (owner == noObject || !isDominantPart(m_tree.getRetainedSize(part), owner))
                break;
            const ClassTraits& traits = getTraits(part);
            if (getTraits(owner).isCollection && (traits.isCollectionPart || traits.isCollection))
                object = owner;
            else if (!traits.isCollectionPart || !getTraits(owner).isCollectionPart)
                break;
            part = owner;
        }
        m_candidates.push_back({object});
    }

    void removeNestedCandidates()
    {
        std::ranges::sort(m_candidates);
        m_candidates.erase(std::ranges::unique(m_candidates).begin(), m_candidates.end());
        const std::vector<Candidate> candidates = m_candidates;
        std::erase_if(m_candidates, [&](const Candidate& candidate) {
            ObjectIndex owner = candidate.groupNameIndex == noClass ? m_tree.getDominator(candidate.object)
                                                                    : candidate.object;
            while (owner != noObject && !std::ranges::binary_search(candidates, Candidate{owner}))
                owner = m_tree.getDominator(owner);
            return owner != noObject;
        });
    }

    Suspect buildSuspect(const Candidate& candidate) const
    {
        std::vector<ObjectIndex> members;
        if (candidate.groupNameIndex == noClass)
            members.push_back(candidate.object);
        else
            members = collectMembers(candidate);
        Suspect suspect{
            .object = findTypicalMember(members), .className = {}, .instanceCount = std::ssize(members)};
        suspect.className = m_graph.getDisplayClassName(suspect.object);
        for (const ObjectIndex member : members)
            suspect.retainedBytes += m_tree.getRetainedSize(member);
        suspect.path = m_dump.findPath(suspect.object);
        describeContent(std::move(members), suspect);
        return suspect;
    }

    std::vector<ObjectIndex> collectMembers(const Candidate& group) const
    {
        std::vector<ObjectIndex> members;
        for (ObjectIndex child = m_tree.getFirstChild(group.object); child != noObject;
             child = m_tree.getNextSibling(child)) {
            if (isGroupMember(child) && getTraits(child).nameIndex == group.groupNameIndex)
                members.push_back(child);
        }
        return members;
    }

    /// Returns a member with the kind of path through which a sample of the members retains the most.
    ObjectIndex findTypicalMember(std::span<const ObjectIndex> members) const
    {
        constexpr std::size_t maxSampleCount = 1000;
        std::map<PathSignature, std::pair<std::int64_t, ObjectIndex>> samples;
        for (std::size_t index = 0; index < members.size(); index += members.size() / maxSampleCount + 1) {
            const ObjectIndex member = members[index];
            samples.try_emplace(m_dump.pathTree.getSignature(m_graph, member), 0, member).first->second.first
                += m_tree.getRetainedSize(member);
        }
        return std::ranges::max_element(samples, {}, [](const auto& entry) { return entry.second; })
            ->second.second;
    }

    /// Stops at each of the application's objects, and attributes its whole retained size to its class.
    void describeContent(std::vector<ObjectIndex> pendingObjects, Suspect& suspect) const
    {
        constexpr std::int64_t applicationWeight = 4;
        const ClassIndex ownNameIndex = getTraits(suspect.object).nameIndex;
        std::vector<Group> groups(m_traits.size());
        while (!pendingObjects.empty()) {
            const ObjectIndex object = pendingObjects.back();
            pendingObjects.pop_back();
            for (ObjectIndex child = m_tree.getFirstChild(object); child != noObject;
                 child = m_tree.getNextSibling(child)) {
                const ClassTraits& traits = getTraits(child);
                const bool isContent = traits.isApplicationClass && traits.nameIndex != ownNameIndex;
                Group& group = groups[traits.nameIndex];
                group = {group.count + 1,
                         group.retainedBytes
                             + (isContent ? applicationWeight * m_tree.getRetainedSize(child)
                                          : m_graph.getShallowSize(child))};
                if (!isContent && m_tree.getFirstChild(child) != noObject)
                    pendingObjects.push_back(child);
            }
        }
        const auto largest = std::ranges::max_element(groups, {}, &Group::retainedBytes);
        if (largest->count > 0) {
            suspect.contentClassName
                = m_graph.getClasses()[static_cast<std::size_t>(largest - groups.begin())].name;
            suspect.contentInstanceCount = largest->count;
        }
    }

    const HeapDump& m_dump;
    const ObjectGraph& m_graph;
    const DominatorTree& m_tree;
    const LoadContext& m_context;
    std::vector<ClassTraits> m_traits;
    std::int64_t m_threshold;
    std::vector<Visit> m_pendingVisits;
    std::map<ObjectIndex, std::int64_t>
        m_chainBytes; // By head: what the later links retain beside the chain.
    std::vector<Candidate> m_candidates;
};

} // namespace

std::vector<Suspect> findSuspects(const HeapDump& dump, double minRatio, const LoadContext& context)
{
    return SuspectFinder(dump, minRatio, context).findSuspects();
}

} // namespace gclens::heapdump
