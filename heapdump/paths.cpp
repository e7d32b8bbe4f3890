#include "heapdump/paths.h"

#include "core/formatting.h"
#include "core/java_names.h"
#include "heapdump/object_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::heapdump {
namespace {

/// An object on a path, and the object that its field refers to, which the path may omit.
struct PathLink {
    ObjectIndex object;
    ObjectIndex target;
    std::uint32_t omittedCount = 0;
};

/// Returns the links from the root to `object`. Of a chain of one class it keeps the first and the last.
std::vector<PathLink> collectLinks(const ObjectGraph& graph, const PathTree& pathTree, ObjectIndex object)
{
    std::vector<PathLink> links;
    for (ObjectIndex target = noObject; object != noObject;) {
        const ObjectIndex parent = pathTree.getParent(object);
        const bool isInsideChain = target != noObject && parent != noObject && !graph.isClassObject(object)
            && graph.getClassIndex(object) == graph.getClassIndex(target)
            && graph.getClassIndex(object) == graph.getClassIndex(parent);
        if (isInsideChain)
            ++links.back().omittedCount;
        else
            links.push_back({object, target});
        target = std::exchange(object, parent);
    }
    std::ranges::reverse(links);
    if (links.size() > RootPath::maxStepCount) {
        const auto firstKept = links.end() - RootPath::maxStepCount / 2;
        const auto firstOmitted = links.begin() + RootPath::maxStepCount / 2;
        for (const PathLink& link : std::span(firstOmitted, firstKept))
            firstKept->omittedCount += 1 + link.omittedCount;
        links.erase(firstOmitted, firstKept);
    }
    return links;
}

void identifyRoot(const ObjectGraph& graph, std::span<const PathLink> links, RootPath& path)
{
    const ObjectIndex start = links.front().object;
    const std::span<const GcRoot> roots = graph.findRoots(start);
    if (roots.empty() || (graph.isClassObject(start) && graph.isPermanentClass(start)))
        return;
    const auto threadRoot = std::ranges::find(roots, RootKind::Thread, &GcRoot::kind);
    path.root = threadRoot == roots.end() ? roots.front() : *threadRoot;
    if (!path.root->threadIndex)
        return;
    const JavaThread& thread = graph.getThreads()[*path.root->threadIndex];
    path.threadName = thread.name;
    // An object is often passed down the stack. The outermost frame is the one that keeps it alive.
    const bool isLocal = path.steps.front().field == "<local>";
    std::optional<std::uint32_t> frameIndex = path.root->frameIndex;
    for (const GcRoot& root : graph.findRoots(isLocal ? links.front().target : noObject)) {
        if (root.threadIndex == path.root->threadIndex)
            frameIndex = std::max(frameIndex, root.frameIndex);
    }
    if (frameIndex)
        path.method = thread.frames[*frameIndex].method;
}

} // namespace

const PathStep* RootPath::findOwningField() const
{
    const PathStep* owner = nullptr;
    for (const PathStep& step : steps) {
        const bool isNamedField
            = !step.field.empty() && !step.field.starts_with('<') && !step.field.starts_with('[');
        const bool hasApplicationOwner = owner && !isPlatformClassName(owner->className);
        if (isNamedField && (!isPlatformClassName(step.className) || (step.isStatic && !hasApplicationOwner)))
            owner = &step;
    }
    return owner;
}

std::string RootPath::describeOwner() const
{
    if (const PathStep* owner = findOwningField())
        return fmt::format("{}.{}", getSimpleClassName(owner->className), owner->field);
    if (method)
        return fmt::format("a local variable in {}", removePackage(*method));
    if (threadName)
        return threadName->empty() ? "an unnamed thread" : fmt::format("thread \"{}\"", *threadName);
    if (root && root->kind == RootKind::Assumed)
        return "an owner in the missing part of the dump";
    if (root)
        return fmt::format("a GC root ({})", getRootKindName(root->kind));
    return steps.empty() ? "no GC root"
                         : fmt::format("class {}", getSimpleClassName(steps.front().className));
}

std::string formatPath(const RootPath& path)
{
    std::string text;
    for (const PathStep& step : path.steps) {
        const bool isFirst = text.empty();
        text += isFirst ? "" : " -> ";
        if (step.omittedCount > 0)
            text += fmt::format("({} more) -> ", formatCount(step.omittedCount));
        if (isFirst && path.threadName)
            text += fmt::format("thread \"{}\": ", *path.threadName);
        if (isFirst && path.method && step.field == "<local>") {
            text += "a local variable in " + *path.method;
            continue;
        }
        std::string_view className = getSimpleClassName(step.className);
        const bool isElement = step.field.starts_with('[') && className.ends_with("[]");
        className.remove_suffix(isElement ? 2 : 0);
        text += fmt::format("{}{}{}{}", step.isStatic ? "static " : "", className,
                            isElement || step.field.empty() ? "" : ".", step.field);
    }
    return text;
}

RootPath findRootPath(const ObjectGraph& graph, const PathTree& pathTree, ObjectIndex object)
{
    RootPath path;
    if (pathTree.getReachability(object) != Reachability::Strong)
        return path;
    const std::vector<PathLink> links = collectLinks(graph, pathTree, object);
    ObjectReader reader(graph);
    for (const PathLink& link : links) {
        const Reference reference = link.target == noObject
            ? Reference()
            : reader.findReference(link.object, link.target).value_or(Reference());
        path.steps.push_back({.object = link.object,
                              .className = graph.getDisplayClassName(link.object),
                              .field = reference.label,
                              .isStatic = reference.kind == Reference::Kind::StaticField,
                              .omittedCount = link.omittedCount});
    }
    identifyRoot(graph, links, path);
    return path;
}

} // namespace gclens::heapdump
