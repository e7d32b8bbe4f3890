#include "logparse/model/source_path.h"

#include <boost/regex.hpp>

namespace gclens {

std::string_view getSourceDirectory(std::string_view sourceName)
{
    const std::size_t separatorOffset = sourceName.rfind('/');
    return sourceName.substr(0, separatorOffset == std::string_view::npos ? 0 : separatorOffset);
}

std::string_view getSourceFileName(std::string_view sourceName)
{
    return sourceName.substr(sourceName.rfind('/') + 1);
}

std::string stripRotationSuffixes(std::string_view fileName)
{
    // The dates of the JVM's %t and of logrotate's dateext, and the output of `kubectl logs --previous`.
    static const boost::regex infixPattern(
        R"([-_.]?(?<!\d)20\d\d-?[01]\d-?[0-3]\d([-_T]?\d\d([-_:]?\d\d){0,2})?(?!\d)|[-_.]previous\b)");
    // The last octet of an IP address is not a file number.
    static const boost::regex suffixPattern(
        R"(((?<!\d)\.\d{1,3})?(\.current|\.old)?(\.gz|\.bz2|\.xz|\.zst)?\z)");
    return boost::regex_replace(boost::regex_replace(std::string(fileName), infixPattern, ""), suffixPattern,
                                "");
}

std::string getLogPath(std::string_view sourceName)
{
    return std::string(getSourceDirectory(sourceName)) + '/'
        + stripRotationSuffixes(getSourceFileName(sourceName));
}

std::string stripLogExtensions(std::string_view fileName)
{
    static const boost::regex extensionPattern(
        R"((?<=.)(\.(log|txt|out|jsonl?|csv|xml|zip|tar|tgz|gz|bz2|xz|zst)){1,3}\z)");
    return boost::regex_replace(std::string(fileName), extensionPattern, "");
}

Count findProcessId(std::string_view name)
{
    static const boost::regex pattern(R"((?<![a-z])pid[-_ ]?(\d{1,7})(?!\d))");
    boost::cmatch match;
    return boost::regex_search(name.begin(), name.end(), match, pattern) ? std::stoi(match[1]) : Count();
}

std::string maskProcessIds(std::string_view name)
{
    // "gc-pid812.log" (%p up to JDK 8), "gc-812.log", "app-812-gc.log", "pid 812" and "java[812]". The
    // kubelet's "0.log" has a restart count instead.
    static const boost::regex processIdPattern(
        R"((?<=pid)[-_ ]?\d+|(?<=gc[-_.])[1-9]\d{2,}|(?<=gc\.log[-_.])[1-9]\d{2,})"
        R"(|(?<=[-_.])[1-9]\d{2,}(?=[-_.]gc)|(?<=\[)\d+(?=\])|\A\d+(?=\.log))");
    return boost::regex_replace(std::string(name), processIdPattern, "#");
}

} // namespace gclens
