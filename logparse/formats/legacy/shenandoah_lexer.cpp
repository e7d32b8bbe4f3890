#include "logparse/formats/common/pause_names.h"
#include "logparse/formats/legacy/legacy_lexer.h"

// 802.114: [Pause Init Mark, 2.204 ms]
// 802.277: [Concurrent evacuation 1290M->1372M(4096M), 38.052 ms]
// With PrintGCDetails, a start record precedes each: [Pause Init Mark (process weakrefs), start]
namespace gclens::legacy {
namespace {

MatchResult scanRecord(LexerState& line, common::PauseType type)
{
    Cursor& cursor = line.text;
    const std::string_view title
        = cursor.takeWhile([](char c) { return !isDigit(c) && c != ',' && c != ']'; });
    const std::string_view fullTitle = cursor.getTextSince(line.ruleStart + 1);
    if (cursor.skipLiteral(", start]")) {
        line.add(TimestampOnlyLine{std::exchange(line.timestamp, {})});
        line.add(RecordStartMarker{});
        return MatchResult::Definite;
    }
    OccupancyChange heap;
    Duration duration;
    const bool hasSizes = cursor.parseOccupancyChange(heap);
    if (!(cursor.skipLiteral(", ") && cursor.parseMilliseconds(duration) && cursor.skipLiteral(" ms]"))) {
        // The messages about a cancelled cycle are printed into the open record.
        const bool isSplit = !hasSizes && !duration.hasValue() && line.timestamp.hasValue()
            && (cursor.isAtEnd() || title.contains("Failed to allocate"));
        if (!isSplit) {
            line.hasParseError |= line.timestamp.hasValue() || hasSizes;
            return MatchResult::None;
        }
        cursor.skipToEnd();
    }
    line.addWithTimestamp(CompleteRecord{
        .kind = type.kind,
        .collector = Collector::Shenandoah,
        .markers = common::isShenandoahOldGenMarked(type, title) ? Markers(Marker::OldGenMarked) : Markers(),
        .isEndTimestamp = false,
        .hasOccupancy = hasSizes,
        .name = trimSpaces(fullTitle.substr(0, std::min(fullTitle.find('('), fullTitle.find("  ")))),
        .duration = duration});
    if (hasSizes)
        line.add(PoolOccupancy{MemoryPool::Heap, heap});
    return MatchResult::Definite;
}

// ", 531.176 ms]" or " 1290M->1372M(4096M), 38.052 ms]", at the start of the JVM's text.
MatchResult scanSplitRecordEnd(LexerState& line)
{
    if (line.jvmTextStart || !line.text.matchEndOfLine())
        return MatchResult::None;
    const std::string_view precedingText = line.getPrecedingText();
    const std::size_t commaOffset = precedingText.rfind(", ");
    if (commaOffset == std::string_view::npos)
        return MatchResult::None;
    const std::string_view beforeComma = precedingText.substr(0, commaOffset);
    Cursor sizes(beforeComma.substr(beforeComma.find_last_of(" \t") + 1));
    Cursor duration(precedingText.substr(commaOffset + 2));
    SplitRecordEnded ended;
    if (!(sizes.isAtEnd() || sizes.parseOccupancyChange(ended.heap))
        || !duration.parseMilliseconds(ended.duration) || !duration.matchEndOfLine())
        return MatchResult::None;
    line.add(ended);
    return MatchResult::Provisional;
}

MatchResult scanPause(LexerState& line)
{
    return scanRecord(line, common::classifyPause(line.text.getRemainingText()));
}

MatchResult scanShenandoahPhase(LexerState& line)
{
    return scanRecord(line, {EventKind::Concurrent});
}

} // namespace

std::span<const LexerRule> getShenandoahRules()
{
    static constexpr LexerRule rules[] = {
        {"[Pause ", scanPause},
        {"[Concurrent ", scanShenandoahPhase},
        {"ms]", scanSplitRecordEnd},
    };
    return rules;
}

} // namespace gclens::legacy
