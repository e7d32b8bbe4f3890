#include "logparse/formats/common/xml_element.h"
#include "logparse/formats/metronome/metronome_parser.h"

namespace gclens::metronome {
namespace {

// <gc-op id="4" type="heartbeat" contextid="3" timestamp="2027-01-04T09:00:08.000">
// <gc-op id="8" type="syncgc" timems="778.385" contextid="3" timestamp="2027-01-04T09:00:13.000">
MatchResult scanOperation(LexerState& line)
{
    // The other policies log several operations for each GC, so reject those early.
    Cursor lookahead = line.text;
    lookahead.takeWhile(isDigit);
    const bool isSyncGc = lookahead.startsWith(R"(" type="syncgc")");
    if (!isSyncGc && !lookahead.startsWith(R"(" type="heartbeat")"))
        return MatchResult::None;
    const XmlElement element(line.text);
    const Duration duration = isSyncGc ? element.parseMilliseconds(" timems=\"") : Duration();
    const Timestamp timestamp = element.parseTimestamp();
    line.hasParseError = !timestamp.hasValue() || (isSyncGc && !duration.hasValue());
    if (!line.hasParseError) {
        line.add(timestamp);
        line.add(OperationStarted{duration});
    }
    return MatchResult::Definite;
}

// <quanta quantumCount="86" quantumType="mark" minTimeMs="2.816" meanTimeMs="3.042" maxTimeMs="3.694" />
MatchResult scanQuanta(LexerState& line)
{
    const Duration duration = XmlElement(line.text).parseMilliseconds(" maxTimeMs=\"");
    line.hasParseError = !duration.hasValue();
    line.add(LongestQuantum{duration});
    return MatchResult::Definite;
}

// <syncgc-info reason="out of memory" totalBytesRequested="160" exclusiveaccessTimeMs="0.027" />
MatchResult scanSyncGcInfo(LexerState& line)
{
    line.add(SyncGcReason{XmlElement(line.text).getAttribute(" reason=\"")});
    return MatchResult::Definite;
}

// <free-mem-delta type="heap" bytesBefore="244911" bytesAfter="547137415" />
MatchResult scanFreeBytesChange(LexerState& line)
{
    const XmlElement element(line.text);
    line.add(FreeBytesChange{element.parseBytes(" bytesBefore=\""), element.parseBytes(" bytesAfter=\"")});
    return MatchResult::Definite;
}

// <out-of-memory id="9" timestamp="2027-01-04T09:00:13.000" memorySpaceName="Metronome" />
MatchResult scanOutOfMemory(LexerState& line)
{
    line.add(XmlElement(line.text).parseTimestamp());
    line.add(SingleLineEvent{.kind = EventKind::OutOfMemory, .cause = "Java heap space"});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getMetronomeRules()
{
    static constexpr LexerRule rules[] = {
        {"<gc-op id=\"", scanOperation},
        {"<quanta ", scanQuanta},
        {"<syncgc-info", scanSyncGcInfo},
        {"<free-mem-delta", scanFreeBytesChange},
        {"<out-of-memory ", scanOutOfMemory},
        {"<free-mem ", skipElement},
        {"<exclusiveaccess-info", skipElement},
        {"<thread-priority", skipElement},
        {"<trigger-", skipElement},
        {"<metronome", skipElement},
        {"</metronome", skipElement},
    };
    return rules;
}

} // namespace gclens::metronome
