#pragma once

#include "core/units.h"

#include <QString>

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

// The content of a TreeTable. Rows are built and sorted off the GUI thread.
namespace gclens {

struct TreeColumn {
    enum class Kind : std::uint8_t { Text, Number, Bar };

    QString title;
    Kind kind = Kind::Number;
    int characterCount = 0; ///< The width. 0 selects the default of `kind`.
};

struct TreeCell {
    /// Longer text is cut in the table, but not in a copy or an export.
    static constexpr std::size_t maxDisplayedLength = 1000;

    std::string text;
    double value = unknownValue; ///< If known, it is the sort key and the exported value.
};

TreeCell toCell(Bytes size);
TreeCell toCell(Count count);
TreeCell toSizeCell(std::int64_t byteCount);
/// The text of a positive delta has a plus sign.
TreeCell toDeltaCell(Bytes delta);
TreeCell toDeltaCell(Count delta);
/// For a column of Kind::Bar.
TreeCell toRatioCell(double ratio);

struct RowRequest {
    int sortColumn = -1; ///< -1 selects the order of the source.
    bool isDescending = false;
    std::size_t offset = 0; ///< The number of rows that are already listed.
    std::stop_token stopToken = {};

    std::size_t pageSize = 0; ///< With 0, it suits a table.

    /// Returns the end of the rows to list, out of `totalCount`. Pages grow with `offset`.
    std::size_t getEndOffset(std::size_t totalCount) const;
};

struct TreeRow;

struct RowPage {
    std::vector<TreeRow> rows;
    Count remainingCount
        = 0; ///< The number of rows after this page. If it is unknown, there is at least one.
};

/// Must own the data that it reads. The message of an exception is displayed instead of the rows.
using RowSource = std::function<RowPage(const RowRequest&)>;

/// Objects of a heap dump, by index, and all instances of some classes.
struct ObjectSelection {
    std::vector<std::uint32_t> objects = {};
    std::vector<std::uint32_t> classes = {};

    bool empty() const { return objects.empty() && classes.empty(); }
};

struct TreeRow {
    std::vector<TreeCell> cells;
    std::string prefix = {}; ///< Drawn before the first cell: a field name, for example.
    std::string detail = {}; ///< Drawn after the first cell: the value of a string, for example.
    /// Tells the row from its siblings, so that it stays expanded and selected after a sort. By default it
    /// is a hash of getLabel().
    std::optional<std::uint64_t> key = std::nullopt;
    RowSource getChildren = nullptr;
    bool isInitiallyExpanded = false;
    std::optional<std::uint32_t> object = std::nullopt; ///< The inspector shows it if the row is selected.
    ObjectSelection group = {}; ///< Empty unless the row stands for several objects.

    /// Returns the prefix, the text of the first cell and the detail.
    std::string getLabel() const;
    std::uint64_t getKey() const { return key ? *key : std::hash<std::string>()(getLabel()); }
};

void sortRows(std::vector<TreeRow>& rows, const RowRequest& request);
/// Returns a source that sorts all rows of `buildRows` and lists them as one page.
RowSource makeRowSource(std::function<std::vector<TreeRow>()> buildRows);
RowSource makeRowSource(std::vector<TreeRow> rows);

} // namespace gclens
