#include "logparse/formats/unsupported/unsupported_parser.h"
#include "logparse/lexer/pattern.h"

namespace gclens::unsupported {
namespace {

MatchResult addUnsupportedVm(LexerState& line, const UnsupportedVm& vm)
{
    line.add(vm);
    line.text.skipToEnd();
    return MatchResult::Definite;
}

// Background concurrent copying GC freed 90(4MB) AllocSpace objects, 2(1MB) LOS objects, 49% free, ...
MatchResult scanArtCollection(LexerState& line)
{
    static const common::Pattern pattern(R"([\w()]+ AllocSpace )");
    return pattern.consumeMatch(line.text) ? addUnsupportedVm(line, {"the Android Runtime (ART)"})
                                           : MatchResult::None;
}

// GC_CONCURRENT freed 2049K, 65% free 3571K/9991K, paused 2ms+2ms
MatchResult scanDalvikCollection(LexerState& line)
{
    line.text.takeWhile([](char c) { return isLetter(c) || c == '_'; });
    static const common::Pattern pattern(R"( freed <?\d+K, \d+% free )");
    return line.text.startsWith(" freed ") && pattern.consumeMatch(line.text)
        ? addUnsupportedVm(line, {"Android's Dalvik VM"})
        : MatchResult::None;
}

// [GCHH : Zing name : ...]
MatchResult scanZingHeader(LexerState& line)
{
    return addUnsupportedVm(line, {"Azul Zing (Platform Prime)", true});
}

// <AF[12]: completed in 254 ms>
MatchResult scanIbmPseudoTag(LexerState& line)
{
    std::int64_t id = 0;
    return line.text.parseInteger(id) && line.text.skipLiteral("]: ")
        ? addUnsupportedVm(line, {"an IBM JVM up to 1.4.2"})
        : MatchResult::None;
}

} // namespace

std::span<const LexerRule> getUnsupportedRules()
{
    static constexpr LexerRule rules[] = {
        {"GC freed ", scanArtCollection},
        {"GC_", scanDalvikCollection},
        {"[GCHH ", scanZingHeader},
        {"<AF[", scanIbmPseudoTag},
    };
    return rules;
}

} // namespace gclens::unsupported
