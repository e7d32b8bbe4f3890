#include "core/char_search.h"
#include "logparse/formats/common/pause_names.h"
#include "logparse/formats/unified/unified_lexer.h"
#include "logparse/lexer/prefix_cache.h"

// Pause Young (Concurrent Start) (G1 Evacuation Pause) (Evacuation Failure) 96M->95M(96M) 1.153ms
// Concurrent Mark (0.442s, 0.446s) 3.503ms
// The line that opens a pause is the same without the sizes and duration.
namespace gclens::unified {
namespace {

struct ParsedTitle {
    std::string_view name;
    std::string_view cause;
    std::string_view youngGcName;
    Markers markers;
    OccupancyChange heap;
    Duration duration;
    bool isMixed = false;
    bool hasUnexpectedNumbers = false;
};

// Causes are an open set, so `group` is treated as the cause unless it is a known qualifier.
void parseParenthesisedGroup(std::string_view group, ParsedTitle& title)
{
    if (group.starts_with("Evacuation Failure")) {
        const bool isPinned = group.contains("Pinned");
        if (isPinned)
            title.markers.add(Marker::Pinned);
        if (!isPinned || group.contains("Allocation"))
            title.markers.add(Marker::PromotionFailure);
    } else if (group == "Mixed") {
        title.isMixed = true;
    } else if (group == "Concurrent Start") {
        title.youngGcName = g1_pause_names::concurrentStart;
    } else if (group == "Prepare Mixed") {
        title.youngGcName = g1_pause_names::prepareMixed;
    } else if (title.cause.empty() && group != "Normal" && group != "Concurrent End") {
        title.cause = group;
    }
}

// 96M->95M(96M), or 1.153ms.
bool parseSizesOrDuration(Cursor& cursor, ParsedTitle& title)
{
    Decimal number;
    if (!cursor.parseDecimal(number))
        return false;
    if (cursor.skipLiteral("ms") || cursor.skipLiteral(" ms")) {
        title.duration = Cursor::toDuration<1'000'000>(number);
        return true;
    }
    return cursor.parseSizeUnit(number, title.heap.usedBefore) && cursor.parseOccupancyAfter(title.heap);
}

/// Parses the name and the parenthesised groups that directly follow it.
[[gnu::noinline]] void parseNameAndGroups(Cursor& cursor, const char* nameStart, ParsedTitle& title)
{
    cursor.advancePosition(findFirstMatch(cursor.getRemainingText(), 0, [](auto c) {
        return (((c | 0x20) < 'a') | ((c | 0x20) > 'z')) & (c != ' ') & (c != '-');
    }));
    title.name = trimSpaces(cursor.getTextSince(nameStart));
    title.hasUnexpectedNumbers = cursor.peekChar() == ':' || cursor.peekChar() == '=';
    for (std::string_view group; cursor.tryParse([&](Cursor& text) {
             return text.skipWhitespace() && text.peekChar() == '(' && text.parseParenthesised(group);
         });)
        parseParenthesisedGroup(group, title);
}

/// Most pauses have the name and the cause of the one before.
void parsePauseNameAndGroups(Cursor& cursor, const char* nameStart, ParsedTitle& title)
{
    struct CachedTitle {
        ParsedTitle title; // Its name and cause point into an earlier line.
        std::ptrdiff_t causeOffset = 0;
    };
    thread_local constinit PrefixCache<CachedTitle> cache;
    const std::string_view text = cursor.getRemainingText();
    if (const CachedTitle* cached = cache.skipStoredText(cursor)) {
        title = cached->title;
        title.name = {nameStart, title.name.size()};
        title.cause = {nameStart + cached->causeOffset, title.cause.size()};
        return;
    }
    parseNameAndGroups(cursor, nameStart, title);
    if (!title.cause.empty())
        cache.storeText(text, text.size() - cursor.getRemainingSize(),
                        {title, title.cause.data() - nameStart});
}

template <auto ParseStart>
[[gnu::flatten]] ParsedTitle parseTitle(const LexerState& line)
{
    Cursor cursor(line.text.getRemainingText());
    ParsedTitle title;
    ParseStart(cursor, line.ruleStart, title);
    while (!title.hasUnexpectedNumbers && !title.duration.hasValue() && !cursor.matchEndOfLine()) {
        if (isDigit(cursor.peekChar()))
            title.hasUnexpectedNumbers = !parseSizesOrDuration(cursor, title);
        else if (std::string_view group; cursor.parseParenthesised(group))
            parseParenthesisedGroup(group, title);
        else
            cursor.readWord();
    }
    return title;
}

// At debug level, ZGC logs each thread's part of a phase: "Pause Roots Threads (ZWorker#1) 0.035ms".
bool isZgcSubphase(const ParsedTitle& title)
{
    return title.cause == "VM Thread" || title.cause.starts_with("ZDriver") || title.cause.contains("Worker");
}

MatchResult scanPause(LexerState& line)
{
    common::PauseType type = common::classifyPause(line.text.getRemainingText());
    const std::string_view titleText = line.text.getRemainingText();
    ParsedTitle title = parseTitle<parsePauseNameAndGroups>(line);
    if (title.hasUnexpectedNumbers || (title.heap.hasAnyValue() && !title.duration.hasValue())) {
        // Rows of statistics repeat the names of pauses.
        line.hasParseError = !titleText.contains(" us") && !titleText.contains(" / ");
        return MatchResult::Definite;
    }
    if (type.kind == EventKind::OtherPause && isZgcSubphase(title))
        return MatchResult::Definite;
    if (type.collector == Collector::Zgc || type.collector == Collector::Shenandoah)
        title.cause = {}; // "(Major)" or "(unload classes)" is not a cause; the cycle has the cause.
    else if (type.collector == Collector::Unknown)
        type.collector = common::detectCollectorFromCause(title.cause);
    if (common::isShenandoahOldGenMarked(type, titleText))
        title.markers.add(Marker::OldGenMarked);
    if (title.isMixed)
        type.kind = EventKind::Mixed;
    if (type.kind == EventKind::InitialMark && type.collector == Collector::Unknown) {
        // In JDK 9 and 10, a G1 initial mark is a Young GC and has a cause. A CMS initial mark has none.
        type = title.cause.empty() ? common::PauseType{EventKind::InitialMark, Collector::Cms}
                                   : common::PauseType{EventKind::Young, Collector::G1};
        title.youngGcName = g1_pause_names::initialMark;
    }
    if (!title.cause.empty())
        line.add(Cause{title.cause});
    if (title.heap.hasAnyValue())
        line.add(SummaryOccupancy{title.heap});
    const bool isNameRedundant = type.kind <= EventKind::Full;
    line.add(Title{type.kind, type.collector, title.markers, title.duration.hasValue(),
                   isNameRedundant ? title.youngGcName : title.name, title.duration});
    return MatchResult::Definite;
}

MatchResult scanConcurrentPhase(LexerState& line)
{
    const ParsedTitle title = parseTitle<parseNameAndGroups>(line);
    if (title.hasUnexpectedNumbers || !title.duration.hasValue() || isZgcSubphase(title))
        return MatchResult::Definite;
    const bool isCmsCycleEnd = title.name == "Concurrent Reset";
    if (title.heap.hasAnyValue())
        line.add(SummaryOccupancy{title.heap});
    line.add(Title{.kind = title.name.ends_with(" Cycle") ? EventKind::Cycle : EventKind::Concurrent,
                   .collector = isCmsCycleEnd ? Collector::Cms : Collector::Unknown,
                   .markers = isCmsCycleEnd ? Markers(Marker::OldGenMarked) : Markers(),
                   .isEndLine = true,
                   .name = title.name,
                   .duration = title.duration});
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getTitleRules()
{
    static constexpr LexerRule rules[] = {
        {"Pause ", scanPause},
        {"Concurrent ", scanConcurrentPhase},
    };
    return rules;
}

} // namespace gclens::unified
