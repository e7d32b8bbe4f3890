#include "logparse/details/detail_text_parser.h"

#include "logparse/formats/unified/unified_lexer.h"

namespace gclens::details {
namespace {

constexpr std::size_t maxPhaseNameLength = 80;
constexpr std::int64_t maxLoggedAge = 64;

bool parseCount(Cursor& cursor, Rounded<Count>& count)
{
    std::int64_t value = 0;
    if (!cursor.skipWhitespace() || !cursor.parseInteger(value) || isOutOfRange(value))
        return false;
    count = Count(value);
    return true;
}

std::optional<ReferenceType> parseReferenceType(Cursor& cursor)
{
    static constexpr std::array<std::string_view, referenceTypeCount> names{"Soft", "Weak", "Final",
                                                                            "Phantom", "JNI Weak "};
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (cursor.skipLiteral(names.at(index)))
            return static_cast<ReferenceType>(index);
    }
    return std::nullopt;
}

// Discovered  references: Soft: 0, Weak: 205, Final: 0, Phantom: 3       Shenandoah
// Ref Counts: Soft: 0 Weak: 205 Final: 0 Phantom: 3                      JDK 9 and 10
bool parseReferenceList(Cursor cursor, std::vector<Item>& items)
{
    Rounded<Count> ReferenceEntry::* field = &ReferenceEntry::discoveredCount;
    if (cursor.skipLiteral("Encountered "))
        field = &ReferenceEntry::encounteredCount;
    else if (cursor.skipLiteral("Enqueued "))
        field = &ReferenceEntry::enqueuedCount;
    else if (!cursor.skipLiteral("Discovered ") && !cursor.skipLiteral("Ref "))
        return false;
    if (!cursor.skipWhitespace() || !(cursor.skipLiteral("references: ") || cursor.skipLiteral("Counts: ")))
        return false;
    while (const std::optional<ReferenceType> type = parseReferenceType(cursor)) {
        ReferenceEntry entry{.type = *type};
        if (!cursor.skipLiteral(':') || !parseCount(cursor, entry.*field))
            break;
        items.push_back({.entry = entry});
        cursor.skipPast(' ');
    }
    return true;
}

// Soft: 281 encountered, 251 discovered, 201 enqueued                    ZGC
// Soft References:    240    0    0                                      Generational ZGC
// SoftReference Discovered: 0, Dropped: 0, Processed: 0
// SoftReference:                                                         JDK 11 to 17, then "Discovered: 0"
bool parseReferenceRow(Cursor cursor, std::vector<Item>& items)
{
    ReferenceEntry entry;
    if (cursor.skipLiteral("Discovered:") && parseCount(cursor, entry.discoveredCount)) {
        items.push_back({Item::Role::ReferenceCount, entry});
        return true;
    }
    const std::optional<ReferenceType> type = parseReferenceType(cursor);
    if (!type)
        return false;
    entry.type = *type;
    if (trimSpaces(cursor.getRemainingText()) == "Reference:") {
        items.push_back({Item::Role::ReferenceHeading, entry});
        return true;
    }
    const auto parseLabelledCount = [&](Rounded<Count>& count, std::string_view label) {
        return parseCount(cursor, count)
            && (cursor.skipLiteral(label) || cursor.peekChar() == ' ' || cursor.isAtEnd());
    };
    const bool isParsed = cursor.skipLiteral("Reference Discovered:")
        ? parseCount(cursor, entry.discoveredCount)
        : (cursor.skipLiteral(':') || cursor.skipLiteral(" References:"))
            && parseLabelledCount(entry.encounteredCount, " encountered,")
            && parseLabelledCount(entry.discoveredCount, " discovered,")
            && parseLabelledCount(entry.enqueuedCount, " enqueued");
    if (isParsed)
        items.push_back({.entry = entry});
    return isParsed;
}

// Basic information (value update), threshold: 45298483B (45.00), ...
// G1Ergonomics (Concurrent Cycles) request concurrent cycle initiation, ..., threshold: 45298455 bytes ...
bool parseIhop(Cursor cursor, std::vector<Item>& items)
{
    std::int64_t byteCount = 0;
    if (!(cursor.skipLiteral("Basic information") || cursor.skipLiteral("Adaptive IHOP information")
          || cursor.skipLiteral("G1Ergonomics (Concurrent Cycles)")))
        return false;
    if (cursor.skipPast(std::string_view(", threshold: ")) && cursor.parseInteger(byteCount)
        && byteCount < maxSizeBytes)
        items.push_back({.entry = IhopEntry{Bytes(byteCount)}});
    return true;
}

// Garbage:      -      28M (11%)     14M (6%)      1M (1%)
// Survivor 1    2M (1%)     5M (2%)      4 / 3 ...
// Using tenuring threshold: 2 (Computed)
// New tenuring threshold 2 (min 1, max 15)
// - age   1: prev    4203184 bytes, curr    1841856 bytes, mortality 0.56
// Collectable Garbage: 31448K (75%), Immediate: ...
bool parseCycleStatistics(Cursor cursor, bool isOldGeneration, std::vector<Item>& items)
{
    std::array<Bytes, 2> cells;
    std::int64_t age = 0;
    const auto parseCells = [&] {
        return unified::parseZgcTableCells(cursor, cells) && !isOutOfRange(cells[0])
            && !isOutOfRange(cells[1]);
    };
    const auto parseAge = [&] { return cursor.parseInteger(age) && age <= maxLoggedAge; };
    const auto parseCensusRow = [&] {
        std::int64_t byteCount = 0;
        if (!(cursor.skipWhitespace() && parseAge() && cursor.skipPast(std::string_view(" bytes, curr "))
              && cursor.skipWhitespace() && cursor.parseInteger(byteCount) && byteCount < maxSizeBytes))
            return false;
        cells[0] = Bytes(byteCount);
        return true;
    };
    DetailEntry entry;
    if (cursor.skipLiteral("Garbage:") && parseCells())
        entry = CycleSizeEntry{.isOldGeneration = isOldGeneration, .garbage = cells[1]};
    else if ((cursor.skipLiteral("Eden ") || (cursor.skipLiteral("Survivor ") && parseAge())) && parseCells())
        entry
            = AgeEntry{static_cast<std::uint8_t>(age), cells[0].valueOr(Bytes(0)), cells[1]}; // "-" is zero.
    else if (cursor.skipLiteral("- age ") && parseCensusRow())
        entry = AgeEntry{.age = static_cast<std::uint8_t>(age), .live = cells[0]};
    else if ((cursor.skipLiteral("Using tenuring threshold: ")
              || cursor.skipLiteral("New tenuring threshold "))
             && parseAge())
        entry = TenuringThresholdEntry{static_cast<std::uint8_t>(age)};
    else if (cursor.skipLiteral("Collectable Garbage: ") && cursor.parseByteSize(cells[0])
             && !isOutOfRange(cells[0]))
        entry = CycleSizeEntry{.garbage = cells[0]};
    else
        return false;
    items.push_back({.entry = entry});
    return true;
}

// 12 of  1000 ms (  1.2%): main
bool parsePacingRow(Cursor cursor, std::vector<Item>& items)
{
    Duration delay;
    if (!(cursor.parseMilliseconds(delay) && cursor.skipLiteral(" of ")
          && cursor.skipPast(std::string_view(" ms (")) && cursor.skipPast(std::string_view("%): "))))
        return false;
    const std::string_view thread = trimSpaces(cursor.getRemainingText());
    const bool isSummary
        = thread == "<total>" || thread == "<average total>" || thread == "<average non-zero>";
    if (!isSummary && delay > 0s && !isOutOfRange(delay))
        items.push_back({.entry = ThreadEntry{.pacingTime = delay}, .name = thread});
    return true;
}

/// Rejects statistics that end with a duration, and the rows that are timestamps or sums of other phases.
bool isPhaseName(std::string_view name)
{
    if (name.starts_with("Phase ") && name.contains(": "))
        name.remove_prefix(name.find(": ") + 2);
    return !name.empty() && name.size() <= maxPhaseNameLength && isLetter(name.front())
        && name.find_first_of(":,=") == std::string_view::npos && name != "Total" && name != "GC Worker Total"
        && name != "GC Worker Start" && name != "GC Worker End";
}

// Object Copy (ms):     Min:  0.3, Avg:  0.4, Max:  0.5, Diff:  0.2, Sum:  0.8, Workers: 2
// VM Weak               Min:  0.0, Avg:  0.0, Max:  0.0, ...
// Object Copy (ms):  1.2]                                                JDK 8 with one worker
bool parseWorkerPhase(std::string_view text, std::uint32_t indent, std::vector<Item>& items)
{
    const std::size_t minOffset = text.find(" Min:");
    const std::size_t unitOffset = text.find(" (ms)");
    if (minOffset == std::string_view::npos && unitOffset == std::string_view::npos)
        return false;
    std::string_view name = trimSpaces(text.substr(0, std::min(minOffset, unitOffset)));
    name.remove_suffix(name.ends_with(':') ? 1 : 0);
    Duration minimum;
    Duration average;
    Duration maximum;
    if (minOffset == std::string_view::npos) {
        Cursor cursor(text.substr(unitOffset + std::size(" (ms)") - 1));
        if (!common::parseSerialPhaseTime(cursor, average) || !cursor.skipLiteral(']'))
            return true;
    } else {
        Cursor cursor(text.substr(minOffset + std::size(" Min:") - 1));
        // The minimum of a count has no fraction.
        Decimal number;
        Cursor lookahead = cursor;
        if (!(lookahead.skipWhitespace() && lookahead.parseDecimal(number) && number.fractionDigitCount > 0
              && common::parseWorkerMinAndAverage(cursor, minimum, average) && cursor.skipLiteral(", Max:")
              && cursor.skipWhitespace() && cursor.parseMilliseconds(maximum)))
            return true;
    }
    if (isPhaseName(name) && !isOutOfRange(minimum) && !isOutOfRange(average) && !isOutOfRange(maximum))
        items.push_back({Item::Role::IndentedPhase,
                         PhaseEntry{.duration = average, .workerMin = minimum, .workerMax = maximum}, name,
                         indent});
    return true;
}

void parseUnifiedMessage(const common::DetailText& detail, const std::optional<PhaseTime>& phaseTime,
                         std::vector<Item>& items)
{
    const Cursor cursor(detail.text);
    if (parseIhop(cursor, items))
        return; // Its line can end with a duration.
    if (phaseTime) {
        const bool hasColon = detail.text.substr(phaseTime->name.size()).starts_with(':');
        // Without an indent, other lines of this syntax are statistics, such as "Total refinement: 0.1ms".
        if (isPhaseName(phaseTime->name)
            && (!hasColon || detail.indent > 0 || phaseTime->name.ends_with(" Processing")))
            items.push_back({hasColon ? Item::Role::IndentedPhase : Item::Role::TimerEnd,
                             PhaseEntry{.duration = phaseTime->duration}, phaseTime->name, detail.indent});
    } else if (!parseReferenceRow(cursor, items) && !parseReferenceList(cursor, items)
               && !parseCycleStatistics(cursor, detail.isOldGeneration, items)
               && !parsePacingRow(cursor, items) && !parseWorkerPhase(detail.text, detail.indent, items)
               && detail.indent == 0 && isPhaseName(trimSpaces(detail.text))) {
        items.push_back({.role = Item::Role::TimerStart, .name = trimSpaces(detail.text)});
    }
}

// Parallel Time: 2.0 ms, GC Workers: 2]
void parseG1Bracket(const common::DetailText& detail, std::vector<Item>& items)
{
    // Log platforms trim lines, so the names give the nesting. Only JDK 6 also has an indented "Other".
    static constexpr auto topLevelNames
        = std::to_array<std::string_view>({"Root Region Scan Waiting", "Parallel Time", "Code Root Fixup",
                                           "Code Root Migration", "Code Root Purge", "String Dedup Fixup",
                                           "Complete CSet Marking", "Clear CT", "Expand Heap", "Other"});
    constexpr std::uint32_t childIndent = 6;
    if (parseIhop(Cursor(detail.text), items) || parseWorkerPhase(detail.text, childIndent, items))
        return;
    Cursor cursor(detail.text);
    const std::string_view name = cursor.takeWhile([](char c) { return c != ':'; });
    if (Duration duration; common::parseSerialPhaseTime(cursor, duration) && cursor.skipLiteral(" ms")
        && !isOutOfRange(duration) && isPhaseName(name)) {
        const bool isTopLevel
            = std::ranges::contains(topLevelNames, name) && (name != "Other" || detail.indent < childIndent);
        items.push_back({Item::Role::IndentedPhase, PhaseEntry{.duration = duration}, name,
                         isTopLevel ? 0 : childIndent});
    }
}

// WeakReference, 79 refs, 0.0000203 secs
// JNI Weak Reference, 0.0000389 secs
void parseTimedBracket(Cursor cursor, const std::optional<PhaseTime>& phaseTime, std::vector<Item>& items)
{
    const std::optional<ReferenceType> type = parseReferenceType(cursor);
    if (!type || !phaseTime || !cursor.skipLiteral("Reference,"))
        return;
    ReferenceEntry entry{.type = *type, .duration = phaseTime->duration};
    if (Rounded<Count> count; parseCount(cursor, count) && cursor.skipLiteral(" refs"))
        entry.discoveredCount = count;
    items.push_back({.entry = entry});
}

} // namespace

void parseDetailText(const common::DetailText& detail, const std::optional<PhaseTime>& phaseTime,
                     std::vector<Item>& items)
{
    switch (detail.syntax) {
    case common::DetailText::Syntax::UnifiedMessage: parseUnifiedMessage(detail, phaseTime, items); break;
    case common::DetailText::Syntax::G1Bracket: parseG1Bracket(detail, items); break;
    case common::DetailText::Syntax::TimedBracket:
        parseTimedBracket(Cursor(detail.text), phaseTime, items);
        break;
    case common::DetailText::Syntax::PacingRow: parsePacingRow(Cursor(detail.text), items); break;
    }
}

} // namespace gclens::details
