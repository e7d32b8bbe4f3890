#pragma once

#include "logparse/formats/jstat/counter_table.h"

namespace gclens::jstat {

/// Whether the column `name` never decreases while a JVM runs.
bool isMonotonicCounter(std::string_view name);

/// Returns the row indexes of each JVM in `table` in the order of sampling, without repeated rows.
std::vector<std::vector<std::size_t>> orderRows(const CounterTable& table);

} // namespace gclens::jstat
