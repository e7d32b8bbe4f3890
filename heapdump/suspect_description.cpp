#include "core/formatting.h"
#include "heapdump/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::heapdump {

std::string describeSuspect(const HeapDump& dump, const Suspect& suspect)
{
    const std::string_view className = getSimpleClassName(suspect.className);
    const std::vector<PathStep>& steps = suspect.path.steps;
    const PathStep* owner = suspect.path.findOwningField();
    const std::string ownerName = suspect.path.describeOwner();
    const std::string_view article
        = !className.empty() && std::string_view("AEIOaeio").contains(className.front()) ? "n" : "";
    std::string text;
    if (suspect.instanceCount > 1)
        text = fmt::format("{} instances of {}, reachable from {}, retain",
                           formatCount(suspect.instanceCount), className, ownerName);
    else if (owner && owner + 1 == &steps.back())
        text
            = fmt::format("{}, a{} {}, retains", ownerName, owner->isStatic ? " static" : article, className);
    else
        text = fmt::format("A{} {} held by {} retains", article, className, ownerName);
    text
        += fmt::format(" {}, {} of the heap", formatBytes(Bytes(suspect.retainedBytes)),
                       formatPercent(Bytes(suspect.retainedBytes) / Bytes(dump.getStronglyReachableBytes())));
    if (const auto& delta = suspect.retainedBytesDelta; delta && *delta != 0)
        text += fmt::format(", {} {} than in the baseline", formatBytes(Bytes(std::abs(*delta))),
                            *delta > 0 ? "more" : "less");
    return text;
}

std::string recommendFix(const RootPath& path)
{
    const auto passesThrough = [&](std::string_view text) {
        return std::ranges::any_of(path.steps,
                                   [&](const PathStep& step) { return step.className.contains(text); });
    };
    if (passesThrough("ThreadLocalMap"))
        return "Call ThreadLocal.remove() when a task ends: a pool thread keeps its values as long as it "
               "runs.";
    if (path.method)
        return fmt::format("Make {} process its data in parts instead of holding all of it.", *path.method);
    return fmt::format("Remove entries from {} when they are no longer needed, or bound its size.",
                       path.describeOwner());
}

} // namespace gclens::heapdump
