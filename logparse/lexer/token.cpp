#include "logparse/lexer/token.h"

#include <limits>
#include <stdexcept>

namespace gclens {

TokenTypeId allocateTokenTypeId()
{
    static TokenTypeId lastId = 0;
    if (lastId == std::numeric_limits<TokenTypeId>::max())
        throw std::length_error("The token type count exceeds the range of TokenTypeId.");
    return ++lastId;
}

} // namespace gclens
