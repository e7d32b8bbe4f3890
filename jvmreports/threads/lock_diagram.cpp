#include "jvmreports/threads/lock_diagram.h"

#include "core/formatting.h"
#include "core/java_names.h"
#include "jvmreports/threads/stack_groups.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace gclens::threads {
namespace {

class DiagramBuilder {
public:
    DiagramBuilder(const ThreadDump& dump, const LockGraph& graph)
        : m_dump(dump)
        , m_graph(graph)
    {
        for (const Deadlock& cycle : graph.deadlocks)
            m_cycleThreads.insert_range(cycle);
        for (const ContendedLock& lock : graph.locks) {
            if (lock.owner)
                m_locksByOwner.emplace(*lock.owner, &lock);
        }
    }

    /// Returns the lock at the top of each tree in which a thread matches, with the number of its locks.
    std::vector<std::pair<const ContendedLock*, std::size_t>> findRoots(ThreadFilter& filter) const
    {
        std::vector<std::pair<const ContendedLock*, std::size_t>> roots;
        std::set<const ContendedLock*> visitedLocks;
        const auto visitTree = [&](const ContendedLock* root) {
            std::vector<const ContendedLock*> locks;
            bool hasMatch = false;
            const auto visitThread = [&](ThreadIndex thread) {
                hasMatch = hasMatch || filter.matchesThread(m_dump.threads[thread]);
                for (const ContendedLock* lock : listOwnedLocks(thread)) {
                    if (visitedLocks.insert(lock).second)
                        locks.push_back(lock);
                }
            };
            if (root->owner)
                visitThread(*root->owner);
            else if (visitedLocks.insert(root).second)
                locks.push_back(root);
            // NOLINTNEXTLINE(modernize-loop-convert): the loop appends to `locks`.
            for (std::size_t index = 0; index < locks.size(); ++index)
                std::ranges::for_each(locks[index]->waiters, visitThread);
            if (hasMatch && !locks.empty())
                roots.emplace_back(root, locks.size());
        };
        for (const Deadlock& cycle : m_graph.deadlocks)
            visitTree(m_graph.findAwaitedLock(cycle.back()));
        for (const ContendedLock& lock : m_graph.locks) {
            const ContendedLock* root = &lock;
            if (visitedLocks.contains(root))
                continue;
            while (root->owner && m_graph.findAwaitedLock(*root->owner))
                root = m_graph.findAwaitedLock(*root->owner);
            visitTree(root);
        }
        return roots;
    }

    DiagramTree buildTree(const ContendedLock& root)
    {
        m_tree = {};
        m_freeColumns.clear();
        m_rootThread = root.owner;
        if (root.owner)
            addThreads({&*root.owner, 1}, std::nullopt);
        else
            addLock(root, std::nullopt);
        return std::move(m_tree);
    }

    std::size_t getDrawnLockCount() const { return m_lockCount; }
    bool isFull() const { return m_lockCount >= maxLockCount; }

private:
    static constexpr std::size_t maxLockCount = 60;
    static constexpr std::size_t maxGroupCount = 3;

    /// The lock of a cycle is first.
    std::vector<const ContendedLock*> listOwnedLocks(ThreadIndex thread) const
    {
        std::vector<const ContendedLock*> locks;
        for (auto [entry, end] = m_locksByOwner.equal_range(thread); entry != end; ++entry)
            locks.push_back(entry->second);
        std::ranges::stable_partition(locks, [this](const ContendedLock* lock) { return isInCycle(*lock); });
        return locks;
    }

    bool isInCycle(const ContendedLock& lock) const
    {
        return lock.isDeadlocked && std::ranges::any_of(lock.waiters, [this](ThreadIndex thread) {
                   return m_cycleThreads.contains(thread);
               });
    }

    /// Puts a node in the first free column of its row that is not left of its target.
    std::size_t addNode(DiagramNode node)
    {
        if (node.target) {
            const DiagramNode& target = m_tree.nodes[*node.target];
            node.row = target.row + 1;
            node.column = std::max(m_freeColumns[node.row],
                                   target.column + (target.isInCycle && !node.isInCycle ? 1 : 0));
            m_freeColumns[target.row] = std::max(m_freeColumns[target.row], node.column + 1); // For the edge.
        }
        m_freeColumns[node.row] = node.column + 1;
        m_tree.columnCount = std::max(m_tree.columnCount, node.column + 1);
        m_tree.rowCount = std::max(m_tree.rowCount, node.row + 1);
        m_tree.nodes.push_back(std::move(node));
        return m_tree.nodes.size() - 1;
    }

    void addThreads(std::span<const ThreadIndex> threads, std::optional<std::size_t> target)
    {
        const Thread& thread = m_dump.threads[threads.front()];
        const Frame* frame = findApplicationFrame(*thread.stack);
        const bool hasOneStack = m_dump.threads[threads.back()].stack == thread.stack;
        const std::size_t index
            = addNode({.title = (threads.size() > 1 ? formatCount(threads.size()) + " × " : "")
                           + summarizeNames(m_dump, threads),
                       .subtitle = std::string(!hasOneStack ? "other stacks"
                                                   : frame  ? removePackage(frame->method)
                                                            : ""),
                       .thread = threads.front(),
                       .target = target,
                       .isInCycle = m_cycleThreads.contains(threads.front())});
        for (const ContendedLock* lock : listOwnedLocks(threads.front())) {
            if (!isFull())
                addLock(*lock, index);
        }
    }

    void addLock(const ContendedLock& lock, std::optional<std::size_t> target)
    {
        ++m_lockCount;
        const std::size_t index
            = addNode({.title = getLockName(lock.use),
                       .subtitle = formatCount(lock.waiters.size(), "waiter")
                           + (!lock.owner                 ? ", owner unknown"
                                  : lock.use.address != 0 ? fmt::format(", {:#x}", lock.use.address)
                                                          : ""),
                       .thread = lock.owner.value_or(lock.waiters.front()),
                       .isLock = true,
                       .target = target,
                       .isInCycle = isInCycle(lock)});
        std::vector<ThreadIndex> owners;
        std::vector<ThreadIndex> others;
        for (const ThreadIndex waiter : lock.waiters) {
            if (waiter == m_rootThread)
                m_tree.nodes.front().target = index;
            else
                (m_locksByOwner.contains(waiter) ? owners : others).push_back(waiter);
        }
        std::ranges::stable_partition(owners,
                                      [this](ThreadIndex thread) { return m_cycleThreads.contains(thread); });
        for (const ThreadIndex& owner : owners) {
            if (!isFull())
                addThreads({&owner, 1}, index);
        }
        std::vector<StackGroup> groups = groupByStack(m_dump, others);
        for (; groups.size() > maxGroupCount; groups.pop_back())
            groups[maxGroupCount - 1].threads.append_range(groups.back().threads);
        for (const StackGroup& group : groups)
            addThreads(group.threads, index);
    }

    const ThreadDump& m_dump;
    const LockGraph& m_graph;
    std::set<ThreadIndex> m_cycleThreads;
    std::multimap<ThreadIndex, const ContendedLock*> m_locksByOwner;
    DiagramTree m_tree;
    std::map<int, int> m_freeColumns; // By row.
    std::optional<ThreadIndex> m_rootThread;
    std::size_t m_lockCount = 0;
};

} // namespace

LockDiagram buildLockDiagram(const ThreadDump& dump, const LockGraph& graph, ThreadFilter& filter)
{
    DiagramBuilder builder(dump, graph);
    LockDiagram diagram;
    for (const auto& [root, lockCount] : builder.findRoots(filter)) {
        diagram.omittedLockCount += lockCount;
        if (!builder.isFull())
            diagram.trees.push_back(builder.buildTree(*root));
    }
    diagram.omittedLockCount -= builder.getDrawnLockCount();
    return diagram;
}

} // namespace gclens::threads
