#pragma once

#include "charts/data/series.h"
#include "core/diagnosis/report.h"

namespace gclens {

/// A titled table or tree. All strings are plain text that may come from the input.
struct Breakdown {
    struct Row {
        std::vector<TextTable::Cell> cells;
        double barRatio = unknownValue; ///< The length of the bar in `barColumn`, from 0 to 1.
        std::optional<EventIndex> event = {}; ///< Shown when the row is activated.
        PaletteColor color = PaletteColor::Blue;
        int depth = 0; ///< The rows of a tree are in preorder.
        bool isExpanded = false;
        bool hasSwatch = false; ///< The first cell starts with a square in `color`.
        std::string toolTip = {};
    };

    std::string id; ///< The object name of its table.
    std::string title = {};
    std::string note = {}; ///< What the table shows, or how to get the data if it has no rows.
    std::vector<std::string> header = {}; ///< A column whose cells are all empty is omitted.
    int barColumn = -1;
    std::vector<Row> rows = {};
};

} // namespace gclens
