#pragma once

#include "app/window/heap/dump_loader.h"
#include "app/window/heap/tree_rows.h"

#include <QWidget>

namespace gclens {

class StatusLabel;
class TreeTable;

/// Shows the paths from the GC roots to a selection of objects, merged into one tree.
class MergedPathsView : public QWidget {
    Q_OBJECT

public:
    explicit MergedPathsView(DumpPtr dump);

    void showPaths(const ObjectSelection& selection, const QString& description);

private:
    DumpPtr m_dump;
    StatusLabel* m_summary;
    TreeTable* m_table;
    TaskCanceller m_canceller;
};

} // namespace gclens
