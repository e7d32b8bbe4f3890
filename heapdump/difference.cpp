#include "heapdump/difference.h"

#include <algorithm>
#include <map>
#include <set>

namespace gclens::heapdump {
namespace {

std::vector<ClassChange> compareClasses(const HeapDump& baseline, const HeapDump& dump)
{
    std::map<std::string_view, ClassChange> changesByName;
    for (const auto& [side, sign] : {std::pair(&baseline, -1), std::pair(&dump, 1)}) {
        for (ClassIndex index = 0; const JavaClass& javaClass : side->graph.getClasses()) {
            ClassChange& change = changesByName[javaClass.name];
            change.instanceCountDelta += sign * javaClass.instanceCount;
            change.shallowBytesDelta += sign * javaClass.shallowBytes;
            change.retainedBytesDelta += sign * side->dominators.getClassRetainedSize(index++);
        }
    }
    std::vector<ClassChange> changes;
    for (auto& [name, change] : changesByName) {
        change.name = name;
        if (change.instanceCountDelta != 0 || change.shallowBytesDelta != 0 || change.retainedBytesDelta != 0)
            changes.push_back(std::move(change));
    }
    std::ranges::stable_sort(changes, std::greater(), &ClassChange::shallowBytesDelta);
    return changes;
}

/// Omits what changes as a collection grows: array indexes, and the position in a chain of nodes.
std::string buildPathKey(const RootPath& path)
{
    std::string key = path.threadName.value_or("") + '\n' + path.method.value_or("");
    for (std::size_t index = 0; index < path.steps.size(); ++index) {
        const PathStep& step = path.steps[index];
        if (step.isStatic || index + 1 == path.steps.size()
            || step.className != path.steps[index + 1].className)
            key += '\n' + step.className + (step.field.starts_with('[') ? "" : '.' + step.field);
    }
    return key;
}

/// Finds the size that a suspect had in the baseline, where it need not have been a suspect.
class BaselineMatcher {
public:
    BaselineMatcher(const HeapDump& baseline, const HeapDump& dump)
        : m_baseline(baseline)
        , m_dump(dump)
    {
    }

    /// Call it by descending size: objects with equal paths are matched in that order.
    std::int64_t findRetainedSize(const Suspect& suspect)
    {
        std::vector<ObjectIndex> objects = findInstances(suspect.className);
        return suspect.instanceCount > 1 ? sumGroup(suspect, objects)
                                         : matchObject(suspect, std::move(objects));
    }

private:
    static std::string_view getClassName(const HeapDump& dump, ObjectIndex object)
    {
        return object == noObject ? std::string_view() : dump.graph.getDisplayClassName(object);
    }

    std::vector<ObjectIndex> findInstances(std::string_view className) const
    {
        const ObjectGraph& graph = m_baseline.graph;
        std::vector<char> hasName;
        for (const JavaClass& javaClass : graph.getClasses())
            hasName.push_back(javaClass.name == className ? 1 : 0);
        std::vector<ObjectIndex> objects;
        for (ObjectIndex object = 0; object < graph.getObjectCount(); ++object) {
            if (hasName[graph.getClassIndex(object)] != 0
                && m_baseline.pathTree.getReachability(object) == Reachability::Strong)
                objects.push_back(object);
        }
        return objects;
    }

    std::int64_t sumGroup(const Suspect& group, std::span<const ObjectIndex> objects) const
    {
        const std::string_view ownerName = getClassName(m_dump, m_dump.dominators.getDominator(group.object));
        std::int64_t byteCount = 0;
        for (const ObjectIndex object : objects) {
            if (!m_matchedObjects.contains(object)
                && getClassName(m_baseline, m_baseline.dominators.getDominator(object)) == ownerName)
                byteCount += m_baseline.dominators.getRetainedSize(object);
        }
        return byteCount;
    }

    std::int64_t matchObject(const Suspect& suspect, std::vector<ObjectIndex> objects)
    {
        constexpr std::ptrdiff_t maxCandidateCount = 200;
        const std::string_view parentName = getClassName(m_dump, m_dump.pathTree.getParent(suspect.object));
        std::erase_if(objects, [&](ObjectIndex object) {
            return getClassName(m_baseline, m_baseline.pathTree.getParent(object)) != parentName
                || m_matchedObjects.contains(object);
        });
        const auto getSize
            = [&](ObjectIndex object) { return m_baseline.dominators.getRetainedSize(object); };
        const auto end = objects.begin() + std::min(std::ssize(objects), maxCandidateCount);
        std::ranges::partial_sort(objects, end, std::greater(), getSize);
        const std::string key = buildPathKey(suspect.path);
        // The shortest path can change while the object stays, so the same owning field is the second choice.
        auto match = std::find_if(objects.begin(), end, [&](ObjectIndex object) {
            return buildPathKey(m_baseline.findPath(object)) == key;
        });
        if (match == end) {
            match = std::find_if(objects.begin(), end, [&](ObjectIndex object) {
                return m_baseline.findPath(object).describeOwner() == suspect.path.describeOwner();
            });
        }
        if (match == end)
            return 0;
        m_matchedObjects.insert(*match);
        return getSize(*match);
    }

    const HeapDump& m_baseline;
    const HeapDump& m_dump;
    std::set<ObjectIndex> m_matchedObjects;
};

} // namespace

HeapDifference compareDumps(const HeapDump& baseline, const HeapDump& dump, const LoadContext& context)
{
    constexpr double minSuspectRatio = 0.01;
    HeapDifference difference{.changes = compareClasses(baseline, dump),
                              .suspects = findSuspects(dump, minSuspectRatio, context),
                              .stronglyReachableBytesDelta
                              = dump.getStronglyReachableBytes() - baseline.getStronglyReachableBytes()};
    BaselineMatcher matcher(baseline, dump);
    for (Suspect& suspect : difference.suspects) {
        context.advance();
        suspect.retainedBytesDelta = suspect.retainedBytes - matcher.findRetainedSize(suspect);
    }
    std::ranges::stable_sort(difference.suspects, std::greater(), &Suspect::retainedBytesDelta);
    return difference;
}

} // namespace gclens::heapdump
