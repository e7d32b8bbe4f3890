#pragma once

#include "logparse/model/counter_series.h"

#include <algorithm>
#include <string>
#include <vector>

namespace gclens::jstat {

/// A jstat table as printed, in jstat's units. A "-" cell is stored as NaN.
struct CounterTable {
    std::vector<std::string> columnNames;
    std::vector<CounterColumn> columns;

    const CounterColumn* findColumn(std::string_view name) const
    {
        const auto found = std::ranges::find(columnNames, name);
        return found == columnNames.end() ? nullptr
                                          : &columns[static_cast<std::size_t>(found - columnNames.begin())];
    }

    /// Returns NaN if the cell is "-" or there is no column called `name`.
    double getCell(std::string_view name, std::size_t index) const
    {
        const CounterColumn* column = findColumn(name);
        return column ? (*column)[index] : unknownValue;
    }
};

} // namespace gclens::jstat
