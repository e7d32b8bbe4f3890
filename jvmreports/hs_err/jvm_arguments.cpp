#include "jvmreports/hs_err/jvm_arguments.h"

#include "jvmreports/report_line.h"
#include "logparse/formats/common/jvm_flags.h"
#include "logparse/lexer/cursor.h"
#include "logparse/value_parsers.h"

namespace gclens::hs_err {
namespace {

bool isNumericValue(std::string_view text)
{
    Cursor cursor(text);
    Decimal number;
    return cursor.parseDecimal(number) && cursor.getRemainingSize() <= 1;
}

bool hasNoTextValue(std::string_view option)
{
    if (option.starts_with("-XX:"))
        return isNumericValue(findTextBetween(option, "=").value_or("0"));
    return (option.starts_with("-Xm") || option.starts_with("-Xss"))
        && isNumericValue(option.substr(std::min(4UZ, option.size())));
}

} // namespace

void applyArguments(std::string_view commandLine, JvmInfo& jvm)
{
    constexpr std::size_t maxOptionsLength = 20'000;
    std::string options;
    for (Cursor cursor(commandLine); !cursor.matchEndOfLine() && options.size() < maxOptionsLength;) {
        if (const std::string_view word = cursor.takeWhile([](char c) { return c != ' ' && c != '\t'; });
            hasNoTextValue(word))
            (options += word) += ' ';
    }
    common::applyFlags(options, jvm);
    for (const std::string& flag : jvm.flags) {
        for (const auto& [prefix, field] : {std::pair("-Xmx", &JvmInfo::maxHeap),
                                            {"-XX:MaxHeapSize=", &JvmInfo::maxHeap},
                                            {"-Xms", &JvmInfo::initialHeap},
                                            {"-XX:MaxMetaspaceSize=", &JvmInfo::maxMetaspace}}) {
            if (const auto value = findTextBetween(flag, prefix))
                jvm.*field = std::ranges::all_of(*value, isDigit)
                    ? Bytes::fromDouble(findNumberAfter(*value, "").toDouble())
                    : parseSize(std::string(*value));
        }
    }
}

// Java VM: OpenJDK 64-Bit Server VM (17.0.15+6, mixed mode, sharing, tiered, g1 gc, linux-amd64)
void applyVmDescription(std::string_view text, JvmInfo& jvm)
{
    constexpr std::pair<std::string_view, Collector> collectors[]
        = {{", serial gc", Collector::Serial},  {", parallel gc", Collector::Parallel},
           {", g1 gc", Collector::G1},          {", concurrent mark sweep gc", Collector::Cms},
           {", z gc", Collector::Zgc},          {", shenandoah gc", Collector::Shenandoah},
           {", epsilon gc", Collector::Epsilon}};
    for (const auto& [name, collector] : collectors) {
        if (!text.contains(name))
            continue;
        jvm.collector = collector;
        // After a crash during startup, the line "JRE version" has none.
        if (jvm.version.empty())
            jvm.version = findTextBetween(text.substr(text.rfind('(') + 1), "", ",").value_or("");
    }
}

} // namespace gclens::hs_err
