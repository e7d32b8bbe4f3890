#pragma once

#include "logparse/lexer/lexer_rule.h"
#include "logparse/pipeline/log_builder.h"

namespace gclens {

template <typename... Types>
struct TypeList { };

/// The base class of the types in format_registry.h. A parser hides the members that it needs, and adds:
///
///     static std::vector<LexerRule> getLexerRules();
///     void consumeToken(LogBuilder& builder, const SomeToken& token); // For each type in `Tokens`.
///
/// consumeToken() can have a third parameter, `const Timestamp&`, for the timestamp that
/// LexerState::addWithTimestamp() added with the token.
///
/// A token type with the member `static constexpr bool activatesFormat = true` flushes the other parsers and
/// makes its parser the active one. The active parser also receives the `DetailTokens` for which it has a
/// consumeToken() overload.
///
/// If a parser has `bool isJvmRestart(const SomeToken&) const`, a true result confirms that a preceding,
/// ambiguous CollectorIdentified token started a new run.
///
/// A parser is copied for each snapshot of a growing log, so it must not store pointers or references.
class FormatParser {
public:
    /// The token types that only this parser consumes. See Token for the requirements on a type.
    using Tokens = TypeList<>;

    /// Adds the complete events that are buffered, because another parser is about to add an event.
    static void flush(LogBuilder& /*builder*/) { }
    /// Flushes, then discards any open record, so that later tokens do not continue it.
    static void resetState(LogBuilder& /*builder*/) { }
    /// Called before the parser is copied for a snapshot. A parser that adds its events in finishInput() can
    /// store them here, so that the next snapshot continues from them. Returns their count.
    static EventIndex prepareSnapshot(const LogBuilder& /*builder*/, Duration /*sampleInterval*/)
    {
        return 0;
    }
    /// Called at the end of the input, after resetState(). `sampleInterval` is the user's interval for
    /// samples that have no timestamp.
    static void finishInput(LogBuilder& /*builder*/, Duration /*sampleInterval*/) { }
    /// Called last, when `log` has all its runs.
    static void finalizeLog(GcLog& /*log*/) { }
};

/// The tokens that describe the open record of the active parser.
using DetailTokens = TypeList<PoolOccupancy, PhaseTime, Marker, CpuTimes, Tenuring, AgeTableEntry>;

} // namespace gclens
