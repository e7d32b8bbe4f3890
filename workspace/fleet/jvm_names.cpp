#include "workspace/fleet/jvm_names.h"

#include "logparse/model/source_path.h"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>

namespace gclens {
namespace {

using NameList = std::vector<std::string>;
/// The components of each JVM's path or stream name, outermost first.
using ComponentTable = std::vector<NameList>;

NameList splitComponents(std::string_view text)
{
    constexpr std::size_t maxComponentCount = 32; // The search for a name is cubic in this count.
    NameList components;
    for (const auto part : std::views::split(text, '/')) {
        if (const std::string_view component(part); !component.empty() && component != ".")
            components.emplace_back(component);
        if (components.size() > maxComponentCount)
            components.erase(components.begin());
    }
    return components;
}

NameList splitStreamName(std::string_view name)
{
    NameList components = splitComponents(name);
    // "host java[812]" from syslog.
    if (const std::size_t offset = name.find(' ');
        components.size() == 1 && name.ends_with(']') && offset < name.size())
        return {std::string(name.substr(0, offset)), std::string(name.substr(offset + 1))};
    return components;
}

NameList splitOrigin(const JvmOrigin& origin, bool keepsSuffixes)
{
    NameList components = splitComponents(origin.sourceName);
    if (!keepsSuffixes && !components.empty()) {
        if (std::string logName = stripRotationSuffixes(components.back()); !logName.empty())
            components.back() = std::move(logName);
        std::ranges::transform(components, components.begin(), stripLogExtensions);
    }
    components.append_range(splitStreamName(origin.streamName));
    return components;
}

bool areNamesUnique(const NameList& names)
{
    const std::set<std::string_view> distinctNames(names.begin(), names.end());
    return distinctNames.size() == names.size() && !distinctNames.contains("");
}

/// Removes the components that every JVM has. A JVM that has no other keeps its last.
void removeCommonComponents(ComponentTable& table)
{
    std::map<std::string, std::size_t> jvmCounts;
    for (const NameList& components : table) {
        for (const std::string& component : std::set(components.begin(), components.end()))
            ++jvmCounts[component];
    }
    for (NameList& components : table) {
        if (components.empty())
            continue;
        std::string lastComponent = components.back();
        std::erase_if(components,
                      [&](const std::string& component) { return jvmCounts[component] == table.size(); });
        if (components.empty())
            components.push_back(std::move(lastComponent));
    }
}

/// Returns the fewest consecutive components that are unique, or else all components.
NameList selectComponents(ComponentTable table)
{
    removeCommonComponents(table);
    const auto maxCount = std::ranges::max(table | std::views::transform(std::ranges::ssize));
    NameList names(table.size());
    for (std::ptrdiff_t count = 1; count <= maxCount; ++count) {
        for (std::ptrdiff_t first = 0; first + count <= maxCount; ++first) {
            for (auto [name, components] : std::views::zip(names, table))
                name = fmt::to_string(
                    fmt::join(components | std::views::drop(first) | std::views::take(count), "/"));
            if (areNamesUnique(names))
                return names;
        }
    }
    return names;
}

} // namespace

JvmOrigin findJvmOrigin(const GcLog& log, std::span<const std::size_t> runIndexes)
{
    for (const std::size_t index : runIndexes) {
        if (const Run& run = log.runs[index]; !run.isEmpty())
            return {log.sources[log.events.getLocation(run.getFirstRow()).sourceIndex].name, run.streamName};
    }
    const auto source = std::ranges::find_if(log.sources, &SourceInfo::hasGcData);
    return {(source == log.sources.end() ? log.sources.front() : *source).name,
            log.runs[runIndexes.front()].streamName};
}

std::vector<std::string> buildJvmNames(std::span<const JvmOrigin> origins)
{
    if (origins.size() <= 1)
        return NameList(origins.size(),
                        origins.empty() ? "" : std::string(getSourceFileName(origins.front().sourceName)));
    const auto selectNames = [&](const auto& split) {
        return selectComponents(origins | std::views::transform(split) | std::ranges::to<std::vector>());
    };
    NameList names = selectNames([](const JvmOrigin& origin) { return splitStreamName(origin.streamName); });
    for (const bool keepsSuffixes : {false, true}) {
        if (!areNamesUnique(names))
            names = selectNames([&](const JvmOrigin& origin) { return splitOrigin(origin, keepsSuffixes); });
    }
    // JVMs that wrote to one file without a prefix have only their order.
    std::map<std::string, std::size_t> totalCounts;
    for (const std::string& name : names)
        ++totalCounts[name];
    std::map<std::string, std::size_t> usedCounts;
    for (std::string& name : names) {
        if (totalCounts[name] > 1)
            name += fmt::format(" #{}", ++usedCounts[name]);
    }
    return names;
}

} // namespace gclens
