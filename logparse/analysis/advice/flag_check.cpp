#include "logparse/analysis/advice/flag_check.h"

#include "logparse/analysis/advice/advice.h"

#include <fmt/core.h>

namespace gclens::rules {
namespace {

enum class Direction : std::uint8_t { None, Lower, Higher };

struct OptionTraits {
    std::string_view name;
    Direction direction = Direction::None; ///< In which advice changes the value.
    JdkRange versions = {};
    Collector collector = Collector::Unknown; ///< If set, the only collector that has this option.
    int minCpuCount = 1;
};

// The options that rules propose, if they have a restriction.
constexpr OptionTraits optionTraits[] = {
    {"InitialHeapSize", Direction::Higher},
    {"NewSize", Direction::Higher},
    {"NewRatio", Direction::Higher},
    {"SurvivorRatio", Direction::Lower},
    {"MaxGCPauseMillis", Direction::Lower},
    {"MaxDirectMemorySize", Direction::Higher},
    {"SafepointTimeoutDelay", Direction::Lower},
    {"GCLockerRetryAllocationCount", Direction::Higher},
    {"MetaspaceSize", Direction::Higher, {.min = 8}},
    {"MaxMetaspaceSize", Direction::Higher, {.min = 8}},
    {"CompressedClassSpaceSize", Direction::Higher, {.min = 8}},
    {"PermSize", Direction::Higher, {.max = 7}},
    {"MaxPermSize", Direction::Higher, {.max = 7}},
    {"PrintGCDateStamps", Direction::None, {.max = 8}},
    {"PrintGCApplicationStoppedTime", Direction::None, {.max = 8}},
    {"PrintSafepointStatistics", Direction::None, {.max = 11}},
    {"-Xlog:async", Direction::None, {.min = 17}},
    {.name = "ParallelRefProcEnabled", .minCpuCount = 2},
    {"CMSInitiatingOccupancyFraction", Direction::Lower, {}, Collector::Cms},
    {"UseCMSInitiatingOccupancyOnly", Direction::None, {}, Collector::Cms},
    {"CMSScavengeBeforeRemark", Direction::None, {}, Collector::Cms},
    {"G1HeapRegionSize", Direction::Higher, {}, Collector::G1},
    {"G1ReservePercent", Direction::Higher, {}, Collector::G1},
    {"InitiatingHeapOccupancyPercent", Direction::Lower, {}, Collector::G1},
    {"ZAllocationSpikeTolerance", Direction::Higher, {}, Collector::Zgc},
};

OptionTraits findOptionTraits(std::string_view name)
{
    const auto* found = std::ranges::find(optionTraits, name, &OptionTraits::name);
    if (found != std::end(optionTraits))
        return *found;
    return {.name = name, .versions = {.min = name.starts_with("-Xlog:") ? 9 : 0}};
}

/// Returns the logged setting of the option `name`. A unified log has a few settings but no flags.
std::optional<std::string> findCurrentSetting(const JvmInfo& jvm, std::string_view name)
{
    if (name == "MaxHeapSize" && jvm.maxHeap >= mebibytes(1))
        return "-Xmx" + formatOptionSize(jvm.maxHeap);
    if (name == "InitialHeapSize" && jvm.initialHeap >= mebibytes(1))
        return "-Xms" + formatOptionSize(jvm.initialHeap);
    if (name == "G1HeapRegionSize" && jvm.regionSize.hasValue())
        return "-XX:G1HeapRegionSize=" + formatOptionSize(jvm.regionSize);
    if (name == "AlwaysPreTouch" && jvm.hasPreTouch)
        return "-XX:+AlwaysPreTouch";
    // The banner prints sizes in bytes.
    if (const Bytes size = findSizeFlag(jvm, name); name.ends_with("Size") && size >= mebibytes(1)) {
        return name == "NewSize" && hasFixedYoungGenSize(jvm)
            ? "-Xmn" + formatOptionSize(size)
            : fmt::format("-XX:{}={}", name, formatOptionSize(size));
    }
    return findLoggedOption(jvm, name).transform([](std::string_view flag) { return std::string(flag); });
}

std::string findIncompatibility(const Run& run, std::string_view flag, const OptionTraits& traits)
{
    const bool isPortable = flag.starts_with("-Xms") || flag.starts_with("-Xmx") || flag.starts_with("-D")
        || flag.starts_with("-verbose");
    if (const std::string_view vmName = run.format->vmName; !vmName.empty())
        return isPortable || !(flag.starts_with("-XX:") || flag.starts_with("-Xlog"))
            ? ""
            : fmt::format("{} does not have it", vmName);
    const JdkRange versions = inferJdkRange(run);
    // A log that shows Metaspace has no PermGen, whichever version wrote it.
    const int minVersion
        = !run.jvm.hasPermGen && traits.versions.min == 8 && versions.max >= 8 ? 8 : versions.min;
    if (minVersion < traits.versions.min)
        return fmt::format("it requires JDK {}", traits.versions.min);
    if (versions.max > traits.versions.max)
        return fmt::format("it requires JDK {} or earlier", traits.versions.max);
    if (traits.collector != Collector::Unknown && traits.collector != run.jvm.collector)
        return fmt::format("it applies only to {}", toString(traits.collector));
    if (run.jvm.cpuCount < traits.minCpuCount)
        return "the JVM has only one CPU";
    return {};
}

std::string findHarmfulEffect(const JvmInfo& jvm, const JvmOption& option)
{
    // No log shows that an application has no direct buffers.
    if ((option.name == "DisableExplicitGC" && option.value == "+") || option.name == "-Xdisableexplicitgc")
        return "the JDK itself calls System.gc() to free direct buffers, and throws OutOfMemoryError if that "
               "has no effect";
    if (option.name == "ExplicitGCInvokesConcurrent" && jvm.findFlag("DisableExplicitGC") == "+")
        return "-XX:+DisableExplicitGC is set";
    if (option.name == "ExplicitGCInvokesConcurrent"
        && (jvm.collector == Collector::Serial || jvm.collector == Collector::Parallel))
        return fmt::format("{} has no concurrent cycle", toString(jvm.collector));
    if ((option.name == "ParallelGCThreads" || option.name == "ConcGCThreads")
        && parseOptionNumber(option.value) > jvm.cpuCount.toDouble())
        return fmt::format("the JVM has only {} CPUs", jvm.cpuCount.getCount());
    return {};
}

} // namespace

bool isStrongerSetting(std::string_view flag, std::string_view otherFlag)
{
    const JvmOption option = parseJvmOption(flag);
    const double change
        = parseOptionNumber(option.value) - parseOptionNumber(parseJvmOption(otherFlag).value);
    const Direction direction = findOptionTraits(option.name).direction;
    return (direction == Direction::Higher && change > 0) || (direction == Direction::Lower && change < 0);
}

std::string findFlagRejectionReason(const RuleContext& context, std::string_view flag)
{
    const Run& run = context.run;
    const JvmOption option = parseJvmOption(flag);
    if (std::string reason = findHarmfulEffect(run.jvm, option); !reason.empty())
        return reason;
    if (std::string reason = findIncompatibility(run, flag, findOptionTraits(option.name)); !reason.empty())
        return reason;
    const std::optional<std::string> current = findCurrentSetting(run.jvm, option.name);
    if (!current && option.name == "CMSInitiatingOccupancyFraction") {
        if (const double percent = findCmsInitiatingPercent(context);
            percent <= parseOptionNumber(option.value))
            return fmt::format("cycles already start at {:.0f} % occupancy", percent);
    }
    // The logged flags omit the values of system properties.
    if (!current || flag.starts_with("-D"))
        return {};
    const std::string_view currentValue = parseJvmOption(*current).value;
    if (currentValue == option.value || parseOptionNumber(currentValue) == parseOptionNumber(option.value))
        return "it is already set";
    // The banner shows a boolean flag with the opposite value only if somebody chose that value.
    if (isStrongerSetting(*current, flag) || currentValue == "+" || currentValue == "-")
        return fmt::format("it would reverse {}", *current);
    return {};
}

std::string describeCurrentSetting(const JvmInfo& jvm, std::string_view name)
{
    // The banner of JDK 8 omits system properties and -X options.
    const bool wouldBeLogged = !jvm.flags.empty() && !name.starts_with('-');
    return findCurrentSetting(jvm, name).value_or(wouldBeLogged ? "not set" : "not in the log");
}

} // namespace gclens::rules
