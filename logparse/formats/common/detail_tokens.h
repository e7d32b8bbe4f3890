#pragma once

#include "logparse/lexer/cursor.h"

// The tokens that rules add only if LexerState::extractsDetails is set, and the syntax that both passes read.

namespace gclens::common {

/// JVM output that the main pass skips, or reads only in part.
struct DetailText {
    enum class Syntax : std::uint8_t { UnifiedMessage, G1Bracket, TimedBracket, PacingRow };

    std::string_view text;
    Syntax syntax = Syntax::UnifiedMessage;
    std::uint32_t indent = 0;
    bool isOldGeneration = false; ///< Generational ZGC's "O: ".
};

/// The thread of the stall on the same line.
struct StalledThread {
    std::string_view name;
};

/// Parses " 0.3, Avg: 0.3", which follows "Min:" in a phase that several workers run.
[[gnu::always_inline]] inline bool parseWorkerMinAndAverage(Cursor& cursor, Duration& minimum,
                                                            Duration& average)
{
    return cursor.skipWhitespace() && cursor.parseMilliseconds(minimum) && cursor.skipLiteral(", Avg:")
        && cursor.skipWhitespace() && cursor.parseMilliseconds(average);
}

/// Parses ": 0.1", which follows the name of a G1 phase up to JDK 8.
[[gnu::always_inline]] inline bool parseSerialPhaseTime(Cursor& cursor, Duration& duration)
{
    return cursor.skipLiteral(':') && cursor.skipWhitespace() && cursor.parseMilliseconds(duration);
}

} // namespace gclens::common
