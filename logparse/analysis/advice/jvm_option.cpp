#include "logparse/analysis/advice/jvm_option.h"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <ranges>

namespace gclens {

JvmOption parseJvmOption(std::string_view text)
{
    static constexpr std::pair<std::string_view, std::string_view> aliases[]
        = {{"-Xms", "InitialHeapSize"}, {"-Xmx", "MaxHeapSize"}, {"-Xmn", "NewSize"}};
    for (const auto& [prefix, name] : aliases) {
        if (text.starts_with(prefix) && !std::isnan(parseOptionNumber(text.substr(prefix.size()))))
            return {name, text.substr(prefix.size())};
    }
    constexpr std::string_view flagPrefix = "-XX:";
    if (text.starts_with(flagPrefix)) {
        text.remove_prefix(flagPrefix.size());
        if (text.starts_with('+') || text.starts_with('-'))
            return {text.substr(1), text.substr(0, 1)};
    } else if (!text.starts_with("-D")) {
        return {text, {}};
    }
    const std::size_t separatorOffset = std::min(text.find('='), text.size());
    return {text.substr(0, separatorOffset), text.substr(std::min(separatorOffset + 1, text.size()))};
}

double parseOptionNumber(std::string_view value)
{
    double number = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
    const std::string_view suffix(end, value.data() + value.size());
    if (error != std::errc() || suffix.size() > 1)
        return unknownValue;
    if (suffix.empty())
        return number;
    const std::size_t unitIndex = std::string_view("kKmMgGtT").find(suffix);
    return unitIndex == std::string_view::npos ? unknownValue
                                               : std::ldexp(number, 10 * static_cast<int>(unitIndex / 2 + 1));
}

std::optional<std::string_view> findLoggedOption(const JvmInfo& jvm, std::string_view name)
{
    for (const std::string& flag : jvm.flags | std::views::reverse) {
        if (parseJvmOption(flag).name == name)
            return flag;
    }
    return std::nullopt;
}

Bytes findSizeFlag(const JvmInfo& jvm, std::string_view name)
{
    const Bytes size = Bytes::fromDouble(
        parseOptionNumber(parseJvmOption(findLoggedOption(jvm, name).value_or("")).value));
    return size > Bytes(0) && size < Bytes(maxSizeBytes) ? size : Bytes();
}

bool hasFixedYoungGenSize(const JvmInfo& jvm)
{
    return findSizeFlag(jvm, "NewSize") == findSizeFlag(jvm, "MaxNewSize");
}

Bytes roundUpOptionSize(Bytes size)
{
    if (!(size < mebibytes(std::int64_t{1} << 30)))
        return {};
    const auto requestedBytes = static_cast<std::uint64_t>(size.clampMin(mebibytes(4)).getCount());
    const std::uint64_t powerOfTwo = std::bit_ceil(requestedBytes);
    return Bytes(
        static_cast<std::int64_t>(requestedBytes <= powerOfTwo / 4 * 3 ? powerOfTwo / 4 * 3 : powerOfTwo));
}

std::string formatOptionSize(Bytes size)
{
    const std::int64_t megabytes = size.getCount() >> 20;
    return megabytes % 1024 == 0 ? fmt::format("{}g", megabytes / 1024) : fmt::format("{}m", megabytes);
}

JdkRange inferJdkRange(const Run& run)
{
    if (const std::optional<int> version = run.jvm.getMajorVersion())
        return {*version, *version};
    if (run.jvm.hasPermGen)
        return {.max = 7};
    if (run.format == Format::legacy)
        return {.max = 8};
    if (run.format == Format::unified)
        return {.min = run.jvm.collector == Collector::Zgc ? 11 : 9};
    if (run.counters && run.counters->hasCounter(Counter::ConcurrentPauseCount))
        return {.min = 11};
    // From JDK 11, each jstat option that prints FGC also prints CGC. JDK 9 and 10 accept the flags of JDK 8.
    if (run.counters && run.counters->hasCounter(Counter::OldGcCount) && run.jvm.collector != Collector::Zgc)
        return {.max = 8};
    return {};
}

} // namespace gclens
