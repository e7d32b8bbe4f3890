#include "logparse/formats/common/jvm_flags.h"

#include "logparse/lexer/cursor.h"

#include <boost/regex.hpp>

namespace gclens::common {
namespace {

// The banner prints sizes in bytes, regardless of the unit on the command line.
Bytes parseSizeFlag(const JvmInfo& jvm, std::string_view name)
{
    std::int64_t byteCount = 0;
    Cursor cursor(jvm.findFlag(name).value_or(""));
    return cursor.parseInteger(byteCount) && cursor.isAtEnd() && byteCount > 0 && byteCount < maxSizeBytes
        ? Bytes(byteCount)
        : Bytes();
}

} // namespace

void applyFlags(std::string_view commandLine, JvmInfo& jvm)
{
    // Property values and agent options can contain passwords. A word that is not a JVM option is the
    // remainder of a value that contains spaces, so it is dropped too.
    static const boost::regex nonSensitivePattern(
        "(-D|-agentlib:|-agentpath:|-javaagent:)[^=]*|-Xrun[^:]*|-(X|verbose).*|-(server|client|ea|da)$");
    jvm.flags.clear();
    for (Cursor cursor(commandLine); !cursor.matchEndOfLine();) {
        constexpr std::size_t maxFlagLength = 1000;
        const std::string flag(cursor.readWord().substr(0, maxFlagLength));
        if (boost::smatch match;
            boost::regex_search(flag, match, nonSensitivePattern, boost::match_continuous))
            jvm.flags.push_back(match.str());
    }

    // Later entries take precedence, because CMS also enables UseParNewGC.
    static constexpr std::pair<std::string_view, Collector> collectors[] = {
        {"UseSerialGC", Collector::Serial},         {"UseParNewGC", Collector::Serial},
        {"UseParallelGC", Collector::Parallel},     {"UseParallelOldGC", Collector::Parallel},
        {"UseConcMarkSweepGC", Collector::Cms},     {"UseG1GC", Collector::G1},
        {"UseShenandoahGC", Collector::Shenandoah},
    };
    for (const auto& [name, collector] : collectors) {
        if (jvm.findFlag(name) == "+")
            jvm.collector = collector;
    }
    jvm.hasPreTouch = jvm.findFlag("AlwaysPreTouch") == "+";
    jvm.initialHeap = parseSizeFlag(jvm, "InitialHeapSize");
    jvm.maxHeap = parseSizeFlag(jvm, "MaxHeapSize");
    jvm.maxMetaspace = parseSizeFlag(
        jvm, jvm.getMajorVersion() < 8 && jvm.getMajorVersion() ? "MaxPermSize" : "MaxMetaspaceSize");
}

} // namespace gclens::common
