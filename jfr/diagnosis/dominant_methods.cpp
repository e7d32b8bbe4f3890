#include "jfr/diagnosis/dominant_methods.h"

#include "core/formatting.h"
#include "core/java_names.h"
#include "jfr/diagnosis/code_sites.h"

#include <map>

namespace gclens::jfr {
namespace {

constexpr std::string_view constructorName = ".<init>";

std::string_view getSiteMethod(const Symbols& symbols, StackId stack)
{
    const Frame* frame = findSiteFrame(symbols, stack);
    return frame ? symbols.getString(frame->method) : "";
}

/// The caller of a constructor is what creates the object.
std::string_view getCreatingMethod(const Symbols& symbols, StackId stack)
{
    for (const FrameId frame : symbols.getFrames(stack)) {
        const std::string_view method = symbols.getString(symbols.getFrame(frame).method);
        if (!isJdkName(method) && !method.ends_with(constructorName))
            return method;
    }
    return {};
}

/// `methodName` includes the dot. If it is only the dot, any method of the class matches.
bool hasFrame(const Symbols& symbols, StackId stack, std::string_view className, std::string_view methodName)
{
    return !className.empty() && std::ranges::any_of(symbols.getFrames(stack), [&](FrameId frame) {
        const std::string_view method = symbols.getString(symbols.getFrame(frame).method);
        return method.starts_with(className) && method.substr(className.size()).starts_with(methodName);
    });
}

std::optional<DominantMethod> findDominantMethod(const Symbols& symbols, std::span<const StackTotals> stacks,
                                                 std::string_view (*getMethod)(const Symbols&, StackId))
{
    constexpr std::int64_t minSampleCount = 3;
    std::map<std::string_view, std::int64_t> sampleCounts;
    std::int64_t totalCount = 0;
    for (const auto& [stack, totals] : stacks) {
        sampleCounts[getMethod(symbols, stack)] += totals.sampleCount;
        totalCount += totals.sampleCount;
    }
    for (const auto& [method, sampleCount] : sampleCounts) {
        if (!method.empty() && sampleCount >= minSampleCount && 2 * sampleCount > totalCount)
            return DominantMethod{removePackage(method), sampleCount, totalCount};
    }
    return std::nullopt;
}

bool isApplicationClass(std::string_view className)
{
    return !className.empty() && !className.ends_with("[]") && !isJdkName(className);
}

} // namespace

std::string DominantMethod::formatBasis(std::string_view sampleName) const
{
    return formatCount(sampleCount) + " of " + formatCount(totalCount, sampleName);
}

std::optional<DominantMethod> findHotMethod(const RecordingSlice& slice, const std::string& threadName)
{
    const Profile profile = computeProfile(
        {slice}, {.kind = ProfileKind::Cpu, .threads = std::vector(threadName.empty() ? 0 : 1, threadName)});
    return findDominantMethod(*profile.symbols, profile.stacks, getSiteMethod);
}

std::optional<DominantMethod> findOldObjectSource(const Recording& recording, LeakedObjects objects)
{
    const Symbols& symbols = *recording.symbols;
    std::vector<StackTotals> stacks;
    for (const RecordedEvent* sample : listOldObjectSamples(recording)) {
        if (objects.className.empty() || recording.getText(*sample, "object.type") == objects.className
            || hasFrame(symbols, sample->stack, objects.className, constructorName)
            || hasFrame(symbols, sample->stack, objects.ownerClassName, "."))
            stacks.push_back({sample->stack, {1, 1}});
    }
    return findDominantMethod(symbols, stacks, getCreatingMethod);
}

std::optional<DominantMethod> findAllocationSource(const RecordingPtr& recording, LeakedObjects objects)
{
    if (objects.className.empty())
        return std::nullopt;
    const Symbols& symbols = *recording->symbols;
    std::vector<StackTotals> stacks
        = computeProfile({{recording}}, {.classes = {std::string(objects.className)}}).stacks;
    if (isApplicationClass(objects.className)) {
        // Sampling is by size, so it rather hits the arrays that a constructor allocates.
        for (const StackTotals& item : computeProfile({{recording}}, {}).stacks) {
            if (hasFrame(symbols, item.stack, objects.className, constructorName))
                stacks.push_back(item);
        }
    } else {
        // Any code allocates arrays and strings.
        std::erase_if(stacks, [&](const StackTotals& item) {
            return !hasFrame(symbols, item.stack, objects.ownerClassName, ".");
        });
    }
    return findDominantMethod(symbols, stacks, getCreatingMethod);
}

} // namespace gclens::jfr
