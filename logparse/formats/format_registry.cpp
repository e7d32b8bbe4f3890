#include "logparse/formats/format_registry.h"

#include "logparse/lexer/lexer_rule_table.h"

namespace gclens {

const LexerRuleTable& getLexerRuleTable()
{
    static const LexerRuleTable table = []<typename... Parsers>(std::type_identity<std::tuple<Parsers...>>) {
        return LexerRuleTable{Parsers::getLexerRules()...};
    }(std::type_identity<FormatParsers>());
    return table;
}

} // namespace gclens
