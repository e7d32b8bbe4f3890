#include "logparse/model/run.h"

#include <charconv>

namespace gclens {

std::string_view toString(Collector collector)
{
    switch (collector) {
    case Collector::Unknown: break;
    case Collector::Serial: return "Serial";
    case Collector::Parallel: return "Parallel";
    case Collector::Cms: return "CMS";
    case Collector::G1: return "G1";
    case Collector::Zgc: return "ZGC";
    case Collector::Shenandoah: return "Shenandoah";
    case Collector::Epsilon: return "Epsilon";
    case Collector::OpenJ9: return "OpenJ9";
    }
    return {};
}

std::optional<int> JvmInfo::getMajorVersion() const
{
    std::string_view text = version;
    if (text.starts_with("1."))
        text.remove_prefix(2);
    int major = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), major).ec != std::errc())
        return std::nullopt;
    return major;
}

std::optional<std::string_view> JvmInfo::findFlag(std::string_view name) const
{
    constexpr std::string_view prefix = "-XX:";
    std::optional<std::string_view> value;
    for (std::string_view text : flags) {
        if (!text.starts_with(prefix))
            continue;
        text.remove_prefix(prefix.size());
        if ((text.starts_with('+') || text.starts_with('-')) && text.substr(1) == name)
            value = text.substr(0, 1);
        else if (text.starts_with(name) && text.substr(name.size()).starts_with('='))
            value = text.substr(name.size() + 1);
    }
    return value;
}

} // namespace gclens
