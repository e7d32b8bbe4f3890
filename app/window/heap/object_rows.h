#pragma once

#include "app/window/heap/dump_loader.h"
#include "app/window/heap/tree_rows.h"
#include "heapdump/inspection/object_inspector.h"

// Rows that stand for the objects of a heap dump.
namespace gclens {

using heapdump::noObject;
using heapdump::ObjectIndex;

/// The columns in which a table has the sizes of an object. 0 denotes an absent column.
struct SizeColumns {
    int shallow = 1;
    int retained = 2;
    int ratio = 3;
};

/// The columns of the default SizeColumns.
std::vector<TreeColumn> makeObjectColumns(const QString& firstTitle);
/// Returns a cell with the ratio of `byteCount` to the strongly reachable heap.
TreeCell toHeapRatioCell(const heapdump::HeapDump& dump, std::int64_t byteCount);

/// It reads the file, so it is for one thread other than the GUI thread.
class ObjectRowFactory {
public:
    ObjectRowFactory(DumpPtr dump, SizeColumns columns);

    heapdump::ObjectInspector& getInspector() { return m_inspector; }
    /// The row has no children.
    TreeRow makeRow(ObjectIndex object, std::string prefix = {});
    /// The children of the row are the objects that `object` dominates.
    TreeRow makeDominatorRow(ObjectIndex object, std::string prefix = {});

    /// Returns the positions in `objects` of the page that `request` selects, by default the largest first.
    std::vector<std::uint32_t> selectPage(std::span<const ObjectIndex> objects,
                                          const RowRequest& request) const;

private:
    DumpPtr m_dump;
    SizeColumns m_columns;
    heapdump::ObjectInspector m_inspector;
};

using ObjectFinder = std::function<std::vector<ObjectIndex>()>;

/// Lists the result of `findObjects` in pages.
RowSource makeObjectListSource(DumpPtr dump, SizeColumns columns, ObjectFinder findObjects,
                               std::function<TreeRow(ObjectRowFactory&, ObjectIndex)> makeRow);
/// Lists the objects that `dominator` dominates; for noObject, the top level.
RowSource makeDominatorSource(const DumpPtr& dump, SizeColumns columns, ObjectIndex dominator);

} // namespace gclens
