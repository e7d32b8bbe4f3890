#include "logparse/formats/common/common_lexer.h"
#include "logparse/formats/common/detail_tokens.h"

namespace gclens::common {
namespace {

// A row of Shenandoah's statistics: "Pause Init Mark (G)        8027 us".
MatchResult scanMicrosecondRow(LexerState& line)
{
    const std::string_view precedingText = line.getPrecedingText();
    const std::size_t numberOffset = precedingText.find_last_not_of("0123456789 ") + 1;
    return toMatchResult(precedingText.substr(numberOffset).starts_with("  ")
                         && (line.text.isAtEnd() || line.text.peekChar() == ','));
}

// The time for which Shenandoah delayed a thread: "12 of  1000 ms (  1.2%): main".
MatchResult scanPacingRow(LexerState& line)
{
    const std::string_view precedingText = line.getPrecedingText();
    const std::size_t separatorOffset = precedingText.rfind(" of ");
    if (separatorOffset == std::string_view::npos)
        return MatchResult::None;
    if (line.extractsDetails) [[unlikely]] {
        const std::size_t startOffset
            = precedingText.substr(0, separatorOffset).find_last_not_of(digitChars) + 1;
        line.text.skipToEnd();
        line.add(DetailText{line.text.getTextSince(precedingText.data() + startOffset),
                            DetailText::Syntax::PacingRow});
    }
    return MatchResult::Definite;
}

// For brackets that end in "secs]", which would otherwise be parsed as the end of a record.
MatchResult skipToClosingBracket(LexerState& line)
{
    line.text.skipPast(']');
    return MatchResult::Definite;
}

} // namespace

std::span<const LexerRule> getIgnoredOutputRules()
{
    static constexpr LexerRule rules[] = {
        // Start-up
        {"/proc/meminfo:", skipIgnoredOutput},
        {"CardTable entry size: ", skipIgnoredOutput},
        {"Large Page Support: ", skipIgnoredOutput},
        {"NUMA Support: ", skipIgnoredOutput},
        {"Compressed Oops: ", skipIgnoredOutput},
        {"Heap Min Capacity: ", skipIgnoredOutput},
        {"Min Capacity: ", skipIgnoredOutput},
        {"Soft Max Capacity: ", skipIgnoredOutput},
        {"Parallel Workers: ", skipIgnoredOutput},
        {"Concurrent Workers: ", skipIgnoredOutput},
        {"Concurrent Refinement Workers: ", skipIgnoredOutput},
        {"Periodic GC: ", skipIgnoredOutput},
        {"Alignments: Space", skipIgnoredOutput},
        {"CDS archive(s) ", skipIgnoredOutput},
        {"Compressed class space mapped", skipIgnoredOutput},
        {"Narrow klass ", skipIgnoredOutput},
        {"UseCompressedClassPointers ", skipIgnoredOutput},
        {"Encoding Range: ", skipIgnoredOutput},
        {"Klass Range: ", skipIgnoredOutput},
        {"Klass ID Range: ", skipIgnoredOutput},
        {"Protection zone: ", skipIgnoredOutput},
        {"Address Space ", skipIgnoredOutput},
        {"Heap Backing ", skipIgnoredOutput},
        {"Available space on backing", skipIgnoredOutput},
        {"Medium Page Size: ", skipIgnoredOutput},
        {"Uncommit: ", skipIgnoredOutput},
        {"Uncommit Delay: ", skipIgnoredOutput},
        {"Runtime Workers: ", skipIgnoredOutput},
        {"GC Workers", skipIgnoredOutput},
        // PrintAdaptiveSizePolicy, PrintTLAB
        {"AdaptiveSize", skipIgnoredOutput},
        {"PSAdaptiveSizePolicy::", skipIgnoredOutput},
        {"PSScavenge::", skipIgnoredOutput},
        {"UseAdaptiveSizePolicy actions", skipIgnoredOutput},
        {"avg_survived_padded_avg", skipIgnoredOutput},
        {"GC overhead (%)", skipIgnoredOutput},
        {"Young generation:  ", skipIgnoredOutput},
        {"Tenured generation:  ", skipIgnoredOutput},
        {"Tenuring threshold: (", skipIgnoredOutput},
        {"Accumulated young generation GC", skipIgnoredOutput},
        {"Accumulated old generation GC", skipIgnoredOutput},
        {"TLAB: gc thread", skipIgnoredOutput},
        {"TLAB totals: ", skipIgnoredOutput},
        // CMS
        {"CMS: abort preclean due to time", skipIgnoredOutput},
        {"CMS: Large block", skipIgnoredOutput},
        {"promotion failure size = ", skipIgnoredOutput},
        {"GC locker: Trying", skipIgnoredOutput},
        {"CMSCollector", skipIgnoredOutput},
        {"Before GC:", skipIgnoredOutput},
        {"After GC:", skipIgnoredOutput},
        {"Statistics for ", skipIgnoredOutput},
        {"Total Free Space: ", skipIgnoredOutput},
        {"Max   Chunk Size: ", skipIgnoredOutput},
        {"Number of Blocks: ", skipIgnoredOutput},
        {"Av.  Block  Size: ", skipIgnoredOutput},
        {"Tree      Height: ", skipIgnoredOutput},
        {"size[", skipIgnoredOutput},
        {"time_until_cms_gen_full ", skipIgnoredOutput},
        {"contiguous_available=", skipIgnoredOutput},
        {"promotion_rate=", skipIgnoredOutput},
        {"cms_allocation_rate=", skipIgnoredOutput},
        {"initiatingOccupancy=", skipIgnoredOutput},
        {"metadata initialized ", skipIgnoredOutput},
        {"gc0_alpha=", skipIgnoredOutput},
        {"cms_alpha=", skipIgnoredOutput},
        {"gc0_duration=", skipIgnoredOutput},
        {"initiatingPermOccupancy=", skipIgnoredOutput},
        {"frag=", skipIgnoredOutput},
        {"old_rate: ", skipIgnoredOutput},
        {"scan work in ", skipIgnoredOutput},
        {"rescan work in ", skipIgnoredOutput},
        {"scanning work in ", skipIgnoredOutput},
        {"work stealing in ", skipIgnoredOutput},
        {"(cardTable: ", skipIgnoredOutput},
        // PrintSafepointStatistics
        {"[threads: total initially_running", skipIgnoredOutput},
        {"Polling page always armed", skipIgnoredOutput},
        {"VM operations coalesced", skipIgnoredOutput},
        {"Maximum sync time", skipIgnoredOutput},
        {"Maximum vm operation time", skipIgnoredOutput},
        // G1
        {"G1 Service Thread", skipIgnoredOutput},
        {"Roots (ms): ", skipIgnoredOutput},
        {"[Wait For Strong CLD", skipIgnoredOutput},
        {"[Parallel Redirty", skipIgnoredOutput},
        {"[Redirtied Cards", skipIgnoredOutput},
        {"[Young Free CSet", skipIgnoredOutput},
        {"[Non-Young Free CSet", skipIgnoredOutput},
        {"[SATB Drain Time", skipIgnoredOutput},
        {"[Parallel Other", skipIgnoredOutput},
        {"Mark stack is full.", skipIgnoredOutput},
        {"Setting abort in CSMarkOopClosure", skipIgnoredOutput},
        // PrintStringDeduplicationStatistics
        {"[Last Exec: ", skipToClosingBracket},
        {"[Total Exec: ", skipToClosingBracket},
        {"[Inspected: ", skipIgnoredOutput},
        {"[Skipped: ", skipIgnoredOutput},
        {"[Hashed: ", skipIgnoredOutput},
        {"[Known: ", skipIgnoredOutput},
        {"[New:  ", skipIgnoredOutput},
        {"[Deduplicated: ", skipIgnoredOutput},
        {"[Young:  ", skipIgnoredOutput},
        {"[Old:  ", skipIgnoredOutput},
        {"[Table]", skipIgnoredOutput},
        {"[Memory Usage: ", skipIgnoredOutput},
        {"[Size: ", skipIgnoredOutput},
        {"[Entries: ", skipIgnoredOutput},
        {"[Resize Count: ", skipIgnoredOutput},
        {"[Rehash Count: ", skipIgnoredOutput},
        {"[Age Threshold: ", skipIgnoredOutput},
        {"[Queue]", skipIgnoredOutput},
        {"[Dropped: ", skipIgnoredOutput},
        // Shenandoah
        {"Reserved region:", skipIgnoredOutput},
        {"Collection set:", skipIgnoredOutput},
        {"- map (", skipIgnoredOutput},
        {"Allocation pacing accrued", skipIgnoredOutput},
        {"ms ( ", scanPacingRow},
        {"Pacer for ", skipIgnoredOutput},
        {"Adaptive CSet Selection", skipIgnoredOutput},
        {"Collectable Garbage: ", skipIgnoredOutput},
        {"Immediate Garbage: ", skipIgnoredOutput},
        {"Good progress for ", skipIgnoredOutput},
        {"Bad progress for ", skipIgnoredOutput},
        {"Failed to allocate ", skipIgnoredOutput},
        {"Cancelling GC: ", skipIgnoredOutput},
        {"Cancelling concurrent GC: ", skipIgnoredOutput},
        {"Heuristics ergonomically ", skipIgnoredOutput},
        {"Shenandoah GC mode: ", skipIgnoredOutput},
        {"Shenandoah heuristics: ", skipIgnoredOutput},
        {"Initialize Shenandoah heap", skipIgnoredOutput},
        {"Soft Max Heap Size: ", skipIgnoredOutput},
        {"Humongous object threshold: ", skipIgnoredOutput},
        {"Max TLAB size: ", skipIgnoredOutput},
        {"GC threads: ", skipIgnoredOutput},
        {"Reference processing: ", skipIgnoredOutput},
        {"Uncommitted ", skipIgnoredOutput},
        {"workers for ", skipIgnoredOutput},
        {"humongous, Frag: ", skipIgnoredOutput},
        {"GC STATISTICS:", skipIgnoredOutput},
        {"(lvls, us =", skipIgnoredOutput},
        {"workers (us): ", skipIgnoredOutput},
        {"us", scanMicrosecondRow},
    };
    return rules;
}

} // namespace gclens::common
