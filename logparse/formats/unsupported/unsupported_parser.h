#pragma once

#include "logparse/formats/format_parser.h"

namespace gclens::unsupported {

/// A line that identifies the log of a VM that gclens cannot analyse.
struct UnsupportedVm {
    std::string_view name; ///< A string literal.
    bool sharesHotSpotSyntax = false; ///< Other parsers would extract a part of the pauses from its log.
};

std::span<const LexerRule> getUnsupportedRules();

/// Names the logs of unsupported VMs, and prevents a result that is based on the few lines of such a log that
/// other parsers accept, such as safepoints or an OutOfMemoryError.
class UnsupportedParser : public FormatParser {
public:
    using Tokens = TypeList<UnsupportedVm>;

    static std::vector<LexerRule> getLexerRules() { return concatenateRules({getUnsupportedRules()}); }

    void consumeToken(LogBuilder& builder, const UnsupportedVm& vm);

    /// Empties `log` unless it has GC data from a supported VM. The first warning is then the load error.
    void finalizeLog(GcLog& log) const;

private:
    struct Source {
        std::uint32_t index;
        UnsupportedVm vm;
    };

    bool hasSupportedData(const GcLog& log) const;

    std::vector<Source> m_sources; ///< Sorted by index.
};

} // namespace gclens::unsupported
