#include "logparse/formats/unified/unified_lexer.h"

namespace gclens::unified {
namespace {

// 54M(54%), or 54M (54%) in a table.  The percentage is relative to the max heap size.
bool parseSizeWithPercent(Cursor& cursor, Bytes& size)
{
    return cursor.parseByteSize(size) && cursor.skipWhitespace() && cursor.skipLiteral('(')
        && cursor.skipPast(')');
}

// 92M(36%)->36M(14%)
bool parseCycleOccupancy(Cursor& cursor, SummaryOccupancy& summary)
{
    return cursor.parseByteSize(summary.occupancy.usedBefore) && cursor.skipWhitespace()
        && cursor.skipLiteral('(') && cursor.parseInteger(summary.percentBefore) && cursor.skipPast(')')
        && cursor.skipLiteral("->") && parseSizeWithPercent(cursor, summary.occupancy.usedAfter);
}

// Garbage Collection (Allocation Rate) 92M(36%)->36M(14%)
// Minor Collection (Allocation Rate) 106M(55%)->116M(60%) 0.017s
// The line that opens a cycle ends after the cause.
template <bool IncludesOld>
MatchResult scanCycle(LexerState& line)
{
    Cursor& cursor = line.text;
    Title title{.kind = EventKind::Cycle,
                .collector = Collector::Zgc,
                .markers = {},
                .isEndLine = true,
                .name = trimSpaces(cursor.getTextSince(line.ruleStart)),
                .duration = {}};
    std::string_view cause;
    if (!cursor.parseParenthesised(cause))
        return MatchResult::None;
    line.add(Cause{cause});
    if (cursor.matchEndOfLine()) {
        title.isEndLine = false;
    } else if (cursor.skipLiteral("Aborted")) {
        title.markers.add(Marker::Aborted);
    } else if (SummaryOccupancy summary; parseCycleOccupancy(cursor, summary)) {
        line.add(summary);
        if (Duration duration;
            cursor.skipLiteral(' ') && cursor.parseSeconds(duration) && cursor.skipLiteral('s'))
            title.duration = duration;
        if (IncludesOld)
            title.markers.add(Marker::OldGenMarked);
    } else {
        line.hasParseError = true;
        return MatchResult::Definite;
    }
    line.add(title);
    return MatchResult::Definite;
}

//               Mark Start     Mark End   Relocate Start  Relocate End     High        Low
//      Used:    64M (100%)    64M (100%)    14M (22%)      12M (19%)    64M (100%)   8M (12%)
//      Live:      -            6M (9%)       6M (9%)        6M (9%)       -           -
// Reclaimed:      -              -          56M (88%)      58M (91%)       -           -
template <ZgcRowKind Kind>
MatchResult scanTableRow(LexerState& line)
{
    std::array<Bytes, 4> cells;
    if (!parseZgcTableCells(line.text, cells))
        return MatchResult::None;
    for (const Bytes cell : cells)
        line.checkRange(std::max(cell, Bytes(0) - cell));
    line.add(ZgcTableRow{Kind, cells[0], cells[1], cells[3]});
    return MatchResult::Definite;
}

template <ZgcRowKind Kind>
MatchResult scanTableHeading(LexerState& line)
{
    line.add(ZgcTableRow{Kind, {}, {}, {}});
    return MatchResult::Definite;
}

// Max Capacity: 64M(100%). Rotated files have no header, but each cycle repeats this.
MatchResult scanMaxCapacity(LexerState& line)
{
    if (Bytes size; line.text.parseByteSize(size))
        line.add(JvmSize{&JvmInfo::maxHeap, size});
    return MatchResult::Definite;
}

} // namespace

bool parseZgcTableCells(Cursor& cursor, std::span<Bytes> cells)
{
    for (Bytes& cell : cells) {
        cursor.skipWhitespace();
        // Reclaimed can be negative, as in "-1M (-0%)", when relocation allocates more than it frees.
        const bool hasMinusSign = cursor.skipLiteral('-');
        if (hasMinusSign && !isDigit(cursor.peekChar()))
            continue;
        if (!parseSizeWithPercent(cursor, cell))
            return false;
        cell = hasMinusSign ? Bytes(0) - cell : cell;
    }
    return true;
}

std::span<const LexerRule> getZgcRules()
{
    static constexpr LexerRule rules[] = {
        {"Garbage Collection ", scanCycle<true>},
        {"Major Collection ", scanCycle<true>},
        {"Minor Collection ", scanCycle<false>},
        {"Heap Statistics:", scanTableHeading<ZgcRowKind::HeapHeading>},
        {"Young Generation Statistics:", scanTableHeading<ZgcRowKind::YoungHeading>},
        {"Old Generation Statistics:", scanTableHeading<ZgcRowKind::OldHeading>},
        {"Capacity:", scanTableRow<ZgcRowKind::Capacity>},
        {"Used:", scanTableRow<ZgcRowKind::Used>},
        {"Live:", scanTableRow<ZgcRowKind::Live>},
        {"Reclaimed:", scanTableRow<ZgcRowKind::Reclaimed>},
        {"Promoted:", scanTableRow<ZgcRowKind::Promoted>},
        {"Max Capacity: ", scanMaxCapacity},
    };
    return rules;
}

} // namespace gclens::unified
