#pragma once

#include "logparse/formats/common/common_lexer.h"
#include "logparse/formats/format_parser.h"

namespace gclens::common {

/// Output that occurs in the logs of several formats. TokenDispatcher consumes its tokens, because they
/// affect all parsers.
class CommonParser : public FormatParser {
public:
    static std::vector<LexerRule> getLexerRules()
    {
        return concatenateRules({getBannerRules(), getSafepointRules(), getTenuringRules(), getErrorRules(),
                                 getTriggerRules(), getIgnoredOutputRules()});
    }
};

} // namespace gclens::common
