#include "app/window/heap/dump_tables.h"

#include "app/window/heap/class_rows.h"
#include "app/window/heap/object_rows.h"
#include "app/window/heap/tree_table.h"
#include "core/formatting.h"
#include "heapdump/inspection/object_lists.h"

#include <fmt/core.h>

#include <set>

namespace gclens {
namespace {

TreeTable* makeFilledTable(const char* name, const QString& title, std::vector<TreeColumn> columns,
                           std::function<std::vector<TreeRow>()> buildRows)
{
    auto* table = new TreeTable(name, title, std::move(columns));
    table->setSource(makeRowSource(std::move(buildRows)));
    return table;
}

std::string formatFrameLocation(const heapdump::StackFrame& frame)
{
    if (frame.isNative)
        return "native method";
    return frame.lineNumber ? fmt::format("{}:{}", frame.sourceFile, *frame.lineNumber) : frame.sourceFile;
}

/// The sizes of a frame are those of its locals. By the first column, frames are in the order of the stack.
RowPage buildFrameRows(const DumpPtr& dump, const heapdump::JavaThread* thread, const RowRequest& request)
{
    RowPage page;
    for (const heapdump::StackFrame& frame : thread->frames) {
        TreeRow row{
            .cells = {{frame.method + "()"}}, .detail = formatFrameLocation(frame), .key = page.rows.size()};
        if (!frame.locals.empty()) {
            row.detail += (row.detail.empty() ? "" : ", ") + formatCount(frame.locals.size(), "local");
            row.group.objects = frame.locals;
            Bytes shallowSize(0);
            Bytes retainedSize(0);
            for (const ObjectIndex local : std::set(frame.locals.begin(), frame.locals.end())) {
                shallowSize += Bytes(dump->graph.getShallowSize(local));
                addIfPresent(retainedSize, heapdump::findRetainedSize(*dump, local));
            }
            row.cells.append_range(std::array{toCell(shallowSize), toCell(retainedSize),
                                              toHeapRatioCell(*dump, retainedSize.getCount())});
            row.getChildren = makeObjectListSource(
                dump, {}, [&frame] { return frame.locals; },
                [](ObjectRowFactory& factory, ObjectIndex object) {
                    return factory.makeDominatorRow(object, "<local>");
                });
        }
        page.rows.push_back(std::move(row));
    }
    if (request.sortColumn > 0)
        sortRows(page.rows, request);
    return page;
}

std::vector<TreeRow> buildThreadRows(const DumpPtr& dump)
{
    ObjectRowFactory factory(dump, {});
    std::vector<TreeRow> rows;
    for (const heapdump::JavaThread& thread : dump->graph.getThreads()) {
        TreeRow& row = rows.emplace_back(std::vector<TreeCell>(1));
        if (thread.object != noObject)
            row = factory.makeRow(thread.object);
        row.detail = std::exchange(row.cells.front().text,
                                   thread.name.empty() ? "(unnamed)" : '"' + thread.name + '"');
        if (!thread.frames.empty())
            row.getChildren = std::bind_front(buildFrameRows, dump, &thread);
    }
    sortRows(rows, {.sortColumn = SizeColumns().retained, .isDescending = true});
    if (!rows.empty())
        rows.front().isInitiallyExpanded = true;
    return rows;
}

/// `describeClass` returns the first cell.
RowSource
makeDefinitionSource(const DumpPtr& dump, std::function<std::vector<heapdump::ClassIndex>()> findClasses,
                     std::string (*describeClass)(const heapdump::HeapDump&, const heapdump::JavaClass&))
{
    return makeRowSource([dump, findClasses = std::move(findClasses), describeClass] {
        std::vector<TreeRow> rows;
        for (const heapdump::ClassIndex classIndex : findClasses()) {
            const heapdump::JavaClass& javaClass = dump->graph.getClasses()[classIndex];
            rows.push_back({.cells = {{describeClass(*dump, javaClass)},
                                      {},
                                      toCell(Count(javaClass.instanceCount)),
                                      toSizeCell(javaClass.shallowBytes)},
                            .key = classIndex});
            if (javaClass.object == noObject)
                continue;
            rows.back().object = javaClass.object;
            rows.back().cells.push_back(toCell(heapdump::findRetainedSize(*dump, javaClass.object)));
        }
        sortRows(rows, {.sortColumn = 3, .isDescending = true});
        return rows;
    });
}

TreeRow makeLoaderRow(const DumpPtr& dump, const heapdump::ClassLoader& loader)
{
    const heapdump::ObjectId loaderId = loader.object == noObject ? 0 : dump->graph.getId(loader.object);
    TreeRow row{.cells = {{loader.name},
                          toCell(Count(loader.classCount)),
                          toCell(Count(loader.instanceCount)),
                          toSizeCell(loader.shallowBytes)}};
    if (loader.object != noObject) {
        row.cells.push_back(toCell(heapdump::findRetainedSize(*dump, loader.object)));
        row.detail = heapdump::formatObjectId(loaderId);
        row.object = loader.object;
    }
    const auto findClasses = [dump, loaderId] {
        std::vector<heapdump::ClassIndex> classIndexes;
        for (heapdump::ClassIndex index = 0;
             const heapdump::JavaClass& javaClass : dump->graph.getClasses()) {
            if (javaClass.loaderId == loaderId && (!javaClass.elementType || javaClass.instanceCount > 0))
                classIndexes.push_back(index);
            ++index;
        }
        return classIndexes;
    };
    row.getChildren = makeDefinitionSource(
        dump, findClasses,
        [](const heapdump::HeapDump&, const heapdump::JavaClass& javaClass) { return javaClass.name; });
    return row;
}

TreeRow makeDuplicateClassRow(const DumpPtr& dump, const heapdump::DuplicateClass& duplicate)
{
    const auto findClasses = [dump, &duplicate] { return duplicate.classes; };
    return {.cells = {{duplicate.name}, toCell(Count(duplicate.classes.size()))},
            .getChildren
            = makeDefinitionSource(dump, findClasses,
                                   [](const heapdump::HeapDump& owner, const heapdump::JavaClass& javaClass) {
                                       return getLoaderLabel(&owner, javaClass.loaderId);
                                   }),
            .group = {.objects = duplicate.classes}}; // The index of a class is that of its object.
}

/// Returns a heading whose children are `entries`, which `dump` must own.
template <typename Entry>
TreeRow makeSectionRow(const DumpPtr& dump, std::vector<TreeCell> cells, std::string detail,
                       const std::vector<Entry>& entries, TreeRow (*makeRow)(const DumpPtr&, const Entry&))
{
    TreeRow row{.cells = std::move(cells), .detail = std::move(detail)};
    if (!entries.empty())
        row.getChildren = makeRowSource([dump, &entries, makeRow] {
            std::vector<TreeRow> rows;
            rows.reserve(entries.size());
            for (const Entry& entry : entries)
                rows.push_back(makeRow(dump, entry));
            return rows;
        });
    return row;
}

std::vector<TreeRow> buildLoaderRows(const DumpPtr& dump)
{
    std::vector rows{makeSectionRow(dump, {{"Class loaders"}}, formatCount(dump->classLoaders.size()),
                                    dump->classLoaders, makeLoaderRow),
                     makeSectionRow(dump, {{"Duplicate classes"}}, formatCount(dump->duplicateClasses.size()),
                                    dump->duplicateClasses, makeDuplicateClassRow)};
    rows.front().isInitiallyExpanded = true;
    return rows;
}

std::vector<TreeCell> makeWasteCells(const heapdump::HeapDump& dump, std::string name, Count count,
                                     std::int64_t byteCount)
{
    return {{std::move(name)},
            count.hasValue() ? toCell(count) : TreeCell(),
            toSizeCell(byteCount),
            toHeapRatioCell(dump, byteCount)};
}

TreeRow makeWasteRow(const DumpPtr& dump, const heapdump::DuplicateString& entry)
{
    const bool isCut = std::cmp_greater(entry.length, heapdump::DuplicateString::maxValueLength);
    TreeRow row{makeWasteCells(*dump, heapdump::quoteText(entry.value) + (isCut ? "…" : ""), entry.count,
                               entry.wastedBytes)};
    if (entry.array != noObject)
        row.object = entry.array;
    return row;
}

TreeRow makeWasteRow(const DumpPtr& dump, const heapdump::DuplicateArray& entry)
{
    return {.cells
            = makeWasteCells(*dump, dump->graph.getClass(entry.array).name, entry.count, entry.wastedBytes),
            .detail = heapdump::ObjectInspector(dump->graph).summarizeObject(entry.array),
            .key = entry.array,
            .object = entry.array};
}

TreeRow makeWasteRow(const DumpPtr& dump, const heapdump::ClassWaste& entry)
{
    return {.cells = makeWasteCells(*dump, dump->graph.getClasses()[entry.classIndex].name, entry.count,
                                    entry.wastedBytes),
            .key = entry.classIndex};
}

TreeRow makeDirectBufferRow(const DumpPtr& /*dump*/, const heapdump::DirectBufferGroup& group)
{
    TreeRow row{.cells = {{group.owner}, toCell(Count(group.count)), toSizeCell(group.capacityBytes)},
                .detail = group.isMapped ? "mapped files" : ""};
    if (!group.path.steps.empty())
        row.object = group.path.steps.back().object;
    return row;
}

std::vector<TreeRow> buildWasteRows(const DumpPtr& dump)
{
    std::vector<TreeRow> rows;
    const auto addSection
        = [&]<typename Entry>(const char* title, const char* detail, const heapdump::WasteList<Entry>& list) {
              rows.push_back(makeSectionRow<Entry>(dump, makeWasteCells(*dump, title, {}, list.wastedBytes),
                                                   detail, list.entries, makeWasteRow));
          };
    addSection("Duplicate strings", "all copies but one", dump->waste.duplicateStrings);
    addSection("Duplicate arrays", "all copies but one", dump->waste.duplicateArrays);
    addSection("Empty collections", "with their arrays", dump->waste.emptyCollections);
    addSection("Sparse collections", "unused slots", dump->waste.sparseCollections);
    addSection("Boxed values", "overhead of the boxes", dump->waste.boxedValues);
    sortRows(rows, {.sortColumn = 2, .isDescending = true});
    Count bufferCount = 0;
    Bytes capacity(0);
    for (const heapdump::DirectBufferGroup& group : dump->directBuffers) {
        bufferCount += group.count;
        capacity += Bytes(group.capacityBytes);
    }
    rows.push_back(makeSectionRow(dump, {{"Direct buffers"}, toCell(bufferCount), toCell(capacity)},
                                  "native memory, by owner", dump->directBuffers, makeDirectBufferRow));
    return rows;
}

} // namespace

TreeTable* makeThreadTable(const DumpPtr& dump)
{
    TreeTable* table
        = makeFilledTable("heap-threads", TreeTable::tr("Threads"),
                          makeObjectColumns(TreeTable::tr("Thread")), std::bind_front(buildThreadRows, dump));
    table->setEmptyMessage(TreeTable::tr("The dump has no thread records."));
    return table;
}

TreeTable* makeLoaderTable(const DumpPtr& dump)
{
    return makeFilledTable("heap-loaders", TreeTable::tr("Class loaders"),
                           {{TreeTable::tr("Loader or class"), TreeColumn::Kind::Text},
                            {TreeTable::tr("Classes")},
                            {TreeTable::tr("Instances")},
                            {TreeTable::tr("Instance size")},
                            {TreeTable::tr("Retained")}},
                           std::bind_front(buildLoaderRows, dump));
}

TreeTable* makeWasteTable(const DumpPtr& dump)
{
    return makeFilledTable("heap-waste", TreeTable::tr("Waste"),
                           {{TreeTable::tr("Kind"), TreeColumn::Kind::Text},
                            {TreeTable::tr("Count")},
                            {TreeTable::tr("Size")},
                            {TreeTable::tr("Of heap"), TreeColumn::Kind::Bar}},
                           std::bind_front(buildWasteRows, dump));
}

} // namespace gclens
