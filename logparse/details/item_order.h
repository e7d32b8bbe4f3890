#pragma once

#include "logparse/details/detail_item.h"

#include <span>
#include <vector>

namespace gclens::details {

/// Sorts the items of one GC id into the order in which the JVM has logged them.
void restoreUnifiedOrder(std::vector<Item>& items);

/// Whether `items` are the detail lines of a JDK 8 G1 pause, last line first.
bool isReversedG1Record(std::span<const Item> items);

/// Returns the phases among `items` in preorder, with their depths. Omits those without a measurable
/// duration.
std::vector<PhaseEntry> nestPhases(std::span<const Item> items);

} // namespace gclens::details
