#pragma once

#include "logparse/formats/common/pause_names.h"
#include "logparse/formats/legacy/legacy_tokens.h"
#include "logparse/lexer/lexer_rule.h"

// Parts of a record that all legacy collectors share.
namespace gclens::legacy {

/// Parses the optional cause after a record prefix such as "[GC", and adds the token that opens the record.
inline MatchResult openRecord(LexerState& line, EventKind kind, Collector collector)
{
    std::string_view cause;
    line.text.tryParse([&](Cursor& cursor) {
        // G1 prints "(young)" at the same position. Causes start with an uppercase letter.
        return cursor.skipWhitespace() && cursor.peekChar(1) >= 'A' && cursor.peekChar(1) <= 'Z'
            && cursor.parseParenthesised(cause);
    });
    if (kind == EventKind::Young && cause.starts_with("CMS "))
        kind = parseGcCause(cause) == GcCause::CmsInitialMark ? EventKind::InitialMark : EventKind::Remark;
    if (collector == Collector::Unknown)
        collector = common::detectCollectorFromCause(cause);
    line.addWithTimestamp(RecordOpened{kind, collector, cause});
    line.isInRecord = true;
    return MatchResult::Definite;
}

inline MatchResult openSection(LexerState& line, const SectionOpened& section)
{
    // Reject application output such as "[Metaspace]" or "[Permissions: ".
    if (isLetter(line.text.peekChar()) ? !line.isInRecord && !line.timestamp.hasValue()
                                       : line.text.peekChar() == ']')
        return MatchResult::None;
    line.timestamp = {};
    line.add(section);
    line.isInRecord = true;
    return MatchResult::Definite;
}

template <MemoryPool PoolKind, Collector CollectorKind>
MatchResult scanGeneration(LexerState& line)
{
    return openSection(line, {PoolKind, CollectorKind, false, {}});
}

inline MatchResult scanPermGen(LexerState& line)
{
    return openSection(line, {MemoryPool::Metaspace, Collector::Unknown, true, {}});
}

/// A phase that may span several lines.
inline MatchResult scanPhase(LexerState& line)
{
    return openSection(line,
                       {std::nullopt, Collector::Unknown, false, line.text.getTextSince(line.ruleStart + 1)});
}

/// "user=0.15 sys=0.01, real=0.05 secs]"
inline bool parseCpuTimes(Cursor& cursor, CpuTimes& cpu)
{
    return cursor.skipLiteral("user=") && cursor.parseCpuSeconds(cpu.user)
        && (cursor.skipLiteral(" sys=") || cursor.skipLiteral(", sys=")) && cursor.parseCpuSeconds(cpu.sys)
        && cursor.skipLiteral(", real=") && cursor.parseCpuSeconds(cpu.real) && cursor.skipLiteral(" secs]");
}

} // namespace gclens::legacy
