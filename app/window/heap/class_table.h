#pragma once

#include "app/window/heap/tree_rows.h"

#include <QStringList>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace gclens {

class TreeTable;

/// The state of a ClassTable's controls.
struct ClassSelection {
    enum class Grouping : std::uint8_t { None, Package, Loader };

    QStringList filterWords;
    Grouping grouping = Grouping::None;

    /// A name must contain each word, in any letter case, and no word that has a leading minus sign.
    bool matchesName(std::string_view className) const;
};

/// Returns "java.util" for "java.util.Map$Entry[]".
std::string getPackageLabel(std::string_view className);

/// A table of classes below a filter and a choice of grouping: for a heap dump, for the difference between
/// two, and for the output of `jmap -histo`.
class ClassTable : public QWidget {
    Q_OBJECT

public:
    /// Called off the GUI thread.
    using RowBuilder = std::function<std::vector<TreeRow>(const ClassSelection&)>;

    ClassTable(const char* objectName, std::vector<TreeColumn> columns, ClassSelection::Grouping maxGrouping);

    TreeTable& getTable() const { return *m_table; }
    void setRowBuilder(RowBuilder buildRows);
    /// Returns true if the user has filtered, grouped or selected.
    bool hasUserInput() const;

private:
    void reloadRows();

    QLineEdit* m_filter;
    QComboBox* m_grouping;
    TreeTable* m_table;
    RowBuilder m_buildRows;
};

} // namespace gclens
