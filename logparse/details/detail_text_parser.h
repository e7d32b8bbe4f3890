#pragma once

#include "logparse/details/detail_item.h"
#include "logparse/formats/common/detail_tokens.h"
#include "logparse/lexer/tokens.h"

namespace gclens::details {

/// Appends the items of `detail`, if it has any. `phaseTime` is what the lexer has read from the same text.
void parseDetailText(const common::DetailText& detail, const std::optional<PhaseTime>& phaseTime,
                     std::vector<Item>& items);

} // namespace gclens::details
