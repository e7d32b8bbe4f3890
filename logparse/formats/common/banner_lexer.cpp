#include "logparse/formats/common/common_lexer.h"
#include "logparse/lexer/pattern.h"

namespace gclens::common {
namespace {

void addJvmStartTokens(LexerState& line)
{
    line.add(JvmStarted{});
    if (line.timestamp.hasValue())
        line.add(TimestampOnlyLine{std::exchange(line.timestamp, {})});
}

// OpenJDK 64-Bit Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) (1.8.0_472-b08), built on ...
MatchResult scanLegacyBanner(LexerState& line)
{
    static const Pattern pattern(R"([\w\- ]{0,30}VM \([^)]*\) for \S+ JRE (?:\([^)]*\) )*\((\d[^)]*)\))");
    const auto groups = pattern.consumeMatch(line.text);
    if (!groups)
        return MatchResult::None;
    addJvmStartTokens(line);
    line.add(JvmVersion{groups[1]});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

// Version: 17.0.15+6-Debian-1deb12u1 (release)
MatchResult scanUnifiedVersion(LexerState& line)
{
    static const Pattern pattern(R"((\d\S*) \((?:release|fastdebug|slowdebug)\))");
    const auto groups = pattern.consumeMatch(line.text);
    if (!groups)
        return MatchResult::None;
    addJvmStartTokens(line);
    line.add(JvmVersion{groups[1]});
    return MatchResult::Definite;
}

// Using G1
template <Collector CollectorKind>
MatchResult scanCollectorName(LexerState& line)
{
    // Application output such as "INFO Using G1" is not a JVM start. In a log without decorators, a restart
    // is detected from GC(0).
    if (!line.text.matchEndOfLine())
        return MatchResult::None;
    if (!line.followsUnmatchedText)
        addJvmStartTokens(line);
    line.add(CollectorIdentified{CollectorKind});
    return MatchResult::Definite;
}

MatchResult scanFlags(LexerState& line)
{
    line.add(JvmFlags{line.getUnboundedRemainingText()});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

// On the console, PrintCommandLineFlags output has no "CommandLine flags: " prefix.
MatchResult scanConsoleFlags(LexerState& line)
{
    if (!line.text.getRemainingText().contains("-XX:+PrintCommandLineFlags")
        || !line.text.getRemainingText().contains("-XX:MaxHeapSize="))
        return MatchResult::None;
    line.rewindToRuleStart();
    addJvmStartTokens(line);
    return scanFlags(line);
}

// Heap Max Capacity: 96M
template <Bytes JvmInfo::* Field>
MatchResult scanJvmSize(LexerState& line)
{
    Bytes size;
    if (!line.text.parseByteSize(size) || isLetter(line.text.peekChar())
        || line.getPrecedingText().ends_with("Soft "))
        return MatchResult::None;
    line.add(JvmSize{Field, size});
    return MatchResult::Definite;
}

// In JDK 11 this is G1's first line, before "Using G1".
MatchResult scanRegionSize(LexerState& line)
{
    addJvmStartTokens(line);
    return scanJvmSize<&JvmInfo::regionSize>(line);
}

// Memory: 24102M
// Memory: 4k page, physical 24681184k(21308804k free), swap 0k(0k free)
MatchResult scanPhysicalMemory(LexerState& line)
{
    // An application can print "Memory: 512M" too, so the first form requires an -Xlog decorator before it.
    const bool hasDecorator = !line.followsUnmatchedText && line.getPrecedingText().ends_with("] ");
    Cursor text(line.text.getRemainingText());
    std::int64_t value = 0;
    Bytes size;
    if (text.parseInteger(value) && text.skipLiteral("k page, physical ")) {
        if (text.parseInteger(value) && text.skipLiteral('k') && value < maxSizeBytes / 1024)
            size = kibibytes(value);
    } else if (Cursor sizeText(line.text.getRemainingText());
               !(hasDecorator && sizeText.parseByteSize(size) && sizeText.matchEndOfLine())) {
        size = {};
    }
    if (size > Bytes(0))
        line.add(JvmSize{&JvmInfo::physicalMemory, size});
    return MatchResult::Definite;
}

// CPUs: 8 total, 2 available
MatchResult scanCpuCount(LexerState& line)
{
    Cursor text(line.text.getRemainingText());
    std::int64_t count = 0;
    if (text.parseInteger(count) && text.skipLiteral(" total, ") && text.parseInteger(count)
        && text.skipLiteral(" available") && count > 0)
        line.add(JvmCpuCount{count});
    return MatchResult::Definite;
}

// Pre-touch: Enabled
MatchResult scanPreTouch(LexerState& line)
{
    if (line.text.startsWith("Enabled"))
        line.add(JvmPreTouchEnabled{});
    return MatchResult::Definite;
}

// Heap address: 0x00000000fa000000, size: 96 MB, Compressed Oops mode: 32-bit
MatchResult scanHeapAddress(LexerState& line)
{
    static const Pattern pattern(R"(0x[0-9a-f]+, size: (\d{1,8}) MB)");
    const auto groups = pattern.consumeMatch(line.text);
    std::int64_t megabytes = 0;
    if (!groups || !Cursor(groups[1]).parseInteger(megabytes))
        return MatchResult::None;
    line.add(JvmSize{&JvmInfo::maxHeap, mebibytes(megabytes)});
    return MatchResult::Definite;
}

// 2019-07-08 14:47:32 GC log file created /var/log/gc.log.1
template <bool OpensFile>
MatchResult scanRotation(LexerState& line)
{
    constexpr std::size_t dateLength = 20;
    const std::string_view precedingText = line.getPrecedingText();
    WallTime date;
    Cursor(precedingText.substr(precedingText.size() - std::min(precedingText.size(), dateLength)))
        .parseGenericDate(date);
    line.add(Rotation{OpensFile, date});
    line.text.skipToEnd();
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getBannerRules()
{
    static constexpr LexerRule rules[] = {
        {"Java HotSpot(TM) ", scanLegacyBanner},
        {"OpenJDK ", scanLegacyBanner},
        {"Version: ", scanUnifiedVersion},
        {"CommandLine flags: ", scanFlags},
        {"-XX:", scanConsoleFlags},
        {"Using Serial", scanCollectorName<Collector::Serial>},
        {"Using Parallel", scanCollectorName<Collector::Parallel>},
        {"Using Concurrent Mark Sweep", scanCollectorName<Collector::Cms>},
        {"Using G1", scanCollectorName<Collector::G1>},
        {"Using The Z Garbage Collector", scanCollectorName<Collector::Zgc>},
        {"Initializing The Z Garbage Collector", scanCollectorName<Collector::Zgc>},
        {"Using Shenandoah", scanCollectorName<Collector::Shenandoah>},
        {"Using Epsilon", scanCollectorName<Collector::Epsilon>},
        {"Memory: ", scanPhysicalMemory},
        {"CPUs: ", scanCpuCount},
        {"Pre-touch: ", scanPreTouch},
        {"Heap Initial Capacity: ", scanJvmSize<&JvmInfo::initialHeap>},
        {"Initial Capacity: ", scanJvmSize<&JvmInfo::initialHeap>},
        {"Heap Max Capacity: ", scanJvmSize<&JvmInfo::maxHeap>},
        {"Max Capacity: ", scanJvmSize<&JvmInfo::maxHeap>},
        {"Heap Region Size: ", scanRegionSize},
        {"Heap region size: ", scanRegionSize},
        {"Heap address: ", scanHeapAddress},
        {"GC log file created", scanRotation<true>},
        {"GC log file has reached the maximum size", scanRotation<false>},
        {"GC log rotation request has been received", scanRotation<false>},
    };
    return rules;
}

} // namespace gclens::common
