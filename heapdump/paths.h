#pragma once

#include "heapdump/object_graph.h"

#include <array>

namespace gclens::heapdump {

/// The classes of the nearest objects on a path. Objects that are held in the same way have equal signatures.
using PathSignature = std::array<ClassIndex, 6>;

/// A strong path from a GC root for each strongly reachable object. It is the shortest one from a static
/// field or another global root; if there is none, from a thread's fields; and otherwise from a local
/// variable. A method that happens to use a leaking collection therefore does not hide its field.
class PathTree {
public:
    PathTree() = default;
    PathTree(const ObjectGraph& graph, const LoadContext& context);

    /// Returns the previous object on the path. Returns noObject if the path starts at `object`, or if there
    /// is no path. A path starts at a root, or at a class that can never be unloaded.
    ObjectIndex getParent(ObjectIndex object) const
    {
        return m_links[object] >= firstParentLink ? m_links[object] - firstParentLink : noObject;
    }
    Reachability getReachability(ObjectIndex object) const
    {
        return m_links[object] >= startLink ? Reachability::Strong
            : m_links[object] == weakLink   ? Reachability::Weak
                                            : Reachability::Unreachable;
    }

    PathSignature getSignature(const ObjectGraph& graph, ObjectIndex object) const;

private:
    class Search;

    static constexpr std::uint32_t weakLink = 1;
    static constexpr std::uint32_t startLink = 2;
    static constexpr std::uint32_t firstParentLink = 3;

    LargeArray<std::uint32_t> m_links;
};

struct PathStep {
    ObjectIndex object = noObject;
    std::string className; ///< For a static field, the declaring class.
    std::string field = {}; ///< The Reference::label that leads to the next step. Empty in the last step.
    bool isStatic = false;
    /// The number of objects directly before this one that the path omits: the links of a chain of one class,
    /// or the middle of a very long path.
    std::uint32_t omittedCount = 0;
};

struct RootPath {
    static constexpr std::size_t maxStepCount = 50;

    std::vector<PathStep> steps; ///< From the root to the object. Empty unless it is strongly reachable.
    /// The root of the first step. It is absent if that is a class that can never be unloaded.
    std::optional<GcRoot> root = std::nullopt;
    std::optional<std::string> threadName = std::nullopt; ///< If the root is a thread or belongs to one.
    std::optional<std::string> method = std::nullopt; ///< If the root is a local variable: "Class.method".

    /// Returns the last step whose field belongs to the application, or else the last static field, or null.
    const PathStep* findOwningField() const;
    /// Returns "OrderCache.orders", "a local variable in Report.build" or "thread \"main\"".
    std::string describeOwner() const;
};

/// Returns "OrderCache.orders -> HashMap.table -> HashMap$Node[]", with the thread and the method first.
std::string formatPath(const RootPath& path);

/// Reads the field names from the file. Throws InputError.
RootPath findRootPath(const ObjectGraph& graph, const PathTree& pathTree, ObjectIndex object);

} // namespace gclens::heapdump
