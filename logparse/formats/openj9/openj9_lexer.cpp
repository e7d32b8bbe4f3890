#include "logparse/formats/openj9/openj9_lexer.h"

#include "logparse/formats/common/xml_element.h"

namespace gclens::openj9 {
namespace {

// <initialized id="1" timestamp="2013-08-15T11:15:44.479">
MatchResult scanInitialized(LexerState& line)
{
    const XmlElement element(line.text);
    // Each rotated file repeats this element, with an id that continues the sequence.
    if (element.parseId() <= 1)
        line.add(JvmStarted{});
    line.add(CollectorIdentified{Collector::OpenJ9});
    line.add(TimestampOnlyLine{element.parseTimestamp()});
    return MatchResult::Definite;
}

// <attribute name="maxHeapSize" value="0x20000000" />
MatchResult scanAttribute(LexerState& line)
{
    const XmlElement element(line.text);
    if (const Bytes size = element.parseBytes(" value=\"");
        element.getAttribute("name=\"") == "maxHeapSize" && size.hasValue())
        line.add(JvmSize{&JvmInfo::maxHeap, size});
    return MatchResult::Definite;
}

MatchResult scanExclusiveStart(LexerState& line)
{
    const XmlElement element(line.text);
    line.add(element.parseTimestamp());
    line.add(ExclusiveStarted{element.parseId(), element.parseMilliseconds(" intervalms=\"")});
    return MatchResult::Definite;
}

// <exclusive-end id="13" timestamp="2013-08-15T11:15:45.902" durationms="5.290" />
MatchResult scanExclusiveEnd(LexerState& line)
{
    const XmlElement element(line.text);
    const Duration duration = element.parseMilliseconds(" durationms=\"");
    line.hasParseError = !duration.hasValue();
    if (duration.hasValue()) {
        line.add(element.parseTimestamp());
        line.add(ExclusiveEnded{duration});
    }
    return MatchResult::Definite;
}

// The types are gencon's "scavenge" and "global", and balanced's "partial gc", "global mark phase" and
// "global garbage collect".
EventKind parseEventKind(const XmlElement& element)
{
    const std::string_view type = element.getAttribute(" type=\"");
    if (type == "scavenge" || type == "partial gc")
        return EventKind::Young;
    return type == "global" || type == "global garbage collect" ? EventKind::Full : EventKind::OtherPause;
}

MatchResult scanCollectionStart(LexerState& line)
{
    line.add(CollectionStarted{parseEventKind(XmlElement(line.text))});
    return MatchResult::Definite;
}

MatchResult scanCollectionEnd(LexerState& line)
{
    const XmlElement element(line.text);
    line.add(CollectionEnded{parseEventKind(element), element.parseMilliseconds(" usertimems=\""),
                             element.parseMilliseconds(" systemtimems=\"")});
    return MatchResult::Definite;
}

void addMemoryToken(LexerState& line, Pool pool, const XmlElement& element)
{
    const Bytes total = element.parseBytes(" total=\"");
    line.add(Memory{pool, total - element.parseBytes(" free=\""), total});
}

// <mem-info id="6" free="401784824" total="469762048" percent="85">
MatchResult scanHeapInfo(LexerState& line)
{
    addMemoryToken(line, Pool::Heap, XmlElement(line.text));
    return MatchResult::Definite;
}

// <mem type="nursery" free="0" total="67108864" percent="0" />
MatchResult scanPoolInfo(LexerState& line)
{
    const XmlElement element(line.text);
    const std::string_view type = element.getAttribute(" type=\"");
    if (type == "nursery")
        addMemoryToken(line, Pool::Nursery, element);
    else if (type == "survivor")
        addMemoryToken(line, Pool::Survivor, element);
    else if (type == "tenure")
        addMemoryToken(line, Pool::Tenure, element);
    return MatchResult::Definite;
}

// <memory-copied type="tenure" objects="70042" bytes="3484976" bytesdiscarded="1208" />
MatchResult scanMemoryCopied(LexerState& line)
{
    const XmlElement element(line.text);
    if (const std::string_view type = element.getAttribute(" type=\""); type == "tenure" || type == "nursery")
        line.add(Copied{type == "tenure" ? Pool::Tenure : Pool::Nursery, element.parseBytes(" bytes=\"")});
    return MatchResult::Definite;
}

// With type="nursery" it is only the survivor space that overflowed.
MatchResult scanCopyFailed(LexerState& line)
{
    if (XmlElement(line.text).getAttribute(" type=\"") == "tenure")
        line.add(Marker::PromotionFailure);
    return MatchResult::Definite;
}

// The first text is gencon's, the second balanced's.
MatchResult scanWarning(LexerState& line)
{
    if (const std::string_view details = XmlElement(line.text).getAttribute(" details=\"");
        details.starts_with("aborted collection")
        || details.starts_with("operation aborted due to insufficient free space"))
        line.add(Marker::PromotionFailure);
    return MatchResult::Definite;
}

// <gc-op id="128" type="mark" timems="24.245" contextid="125" timestamp="2013-08-15T11:15:51.969">
MatchResult scanGcOperation(LexerState& line)
{
    const XmlElement element(line.text);
    line.add(PhaseTime{element.getAttribute(" type=\""), element.parseMilliseconds(" timems=\"")});
    return MatchResult::Definite;
}

// Balanced reclaims the garbage that a global mark phase found in the partial collections after it.
MatchResult scanCycleEnd(LexerState& line)
{
    if (XmlElement(line.text).getAttribute(" type=\"") == "global mark phase")
        line.add(Marker::OldGenMarked);
    return MatchResult::Definite;
}

MatchResult scanAllocationFailure(LexerState& line)
{
    line.add(Cause{"Allocation Failure"});
    return skipElement(line);
}

MatchResult scanConcurrentEnd(LexerState& line)
{
    line.add(Cause{"Concurrent Mark Finished"});
    return skipElement(line);
}

// <sys-start reason="explicit" ...>. Early releases give no reason.
MatchResult scanSystemGc(LexerState& line)
{
    const std::string_view reason = XmlElement(line.text).getAttribute(" reason=\"");
    line.add(Cause{reason.empty() || reason == "explicit" ? "System.gc()" : reason});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getOpenJ9Rules()
{
    static constexpr LexerRule rules[] = {
        {"<initialized", scanInitialized},
        {"<attribute ", scanAttribute},
        {"<exclusive-start", scanExclusiveStart},
        {"<exclusive-end", scanExclusiveEnd},
        {"<gc-start", scanCollectionStart},
        {"<gc-end", scanCollectionEnd},
        {"<gc-op", scanGcOperation},
        {"<mem-info", scanHeapInfo},
        {"<mem", scanPoolInfo},
        {"<memory-copied", scanMemoryCopied},
        {"<copy-failed", scanCopyFailed},
        {"<warning", scanWarning},
        {"<cycle-end", scanCycleEnd},
        {"<af-start", scanAllocationFailure},
        {"<sys-start", scanSystemGc},
        {"<concurrent-collection-start", scanConcurrentEnd},
        {"<concurrent-global-final", scanConcurrentEnd},
        {"<?xml", skipElement},
        {"<verbosegc", skipElement},
        {"</verbosegc", skipElement},
        {"</initialized", skipElement},
        {"</exclusive-", skipElement},
        {"</gc-", skipElement},
        {"</mem", skipElement},
        {"</allocation-stats", skipElement},
        {"</concurrent-", skipElement},
        {"<system", skipElement},
        {"</system", skipElement},
        {"<vmarg", skipElement},
        {"</vmargs", skipElement},
        {"<af-end", skipElement},
        {"<sys-end", skipElement},
        {"<cycle-", skipElement},
        {"<allocat", skipElement},
        {"<concurrent-", skipElement},
        {"<kickoff", skipElement},
        {"<response-info", skipElement},
        {"<largest-consumer", skipElement},
        {"<scavenge", skipElement},
        {"<trace-", skipElement},
        {"<scan", skipElement},
        {"<sweep-", skipElement},
        {"<compact-info", skipElement},
        {"<card-cleaning", skipElement},
        {"<classunload-info", skipElement},
        {"<finalization", skipElement},
        {"<pending-finalizers", skipElement},
        {"<references", skipElement},
        {"<remembered-set", skipElement},
        {"<stringconstants", skipElement},
        {"<ownableSynchronizers", skipElement},
        {"<continuation", skipElement},
        {"<object-monitors", skipElement},
        {"<heap-resize", skipElement},
        {"<heap-fixup", skipElement},
        {"<percolate-collect", skipElement},
        {"<halted", skipElement},
        {"<region", skipElement},
        {"</region", skipElement},
        {"<numa", skipElement},
        {"<arraylet-", skipElement},
        {"<cpu-util", skipElement},
    };
    return rules;
}

} // namespace gclens::openj9
