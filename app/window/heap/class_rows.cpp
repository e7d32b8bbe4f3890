#include "app/window/heap/class_rows.h"

#include "app/window/heap/object_rows.h"
#include "heapdump/inspection/object_lists.h"

#include <map>
#include <unordered_map>

namespace gclens {
namespace {

using heapdump::ClassIndex;

constexpr int classShallowColumn = 2;

TreeRow makeClassGroupRow(const heapdump::HeapHistogram& histogram, const DumpPtr& dump,
                          const std::string& name, const std::vector<ClassIndex>& classIndexes,
                          std::int64_t retainedBytes)
{
    std::int64_t instanceCount = 0;
    std::int64_t shallowBytes = 0;
    for (const ClassIndex classIndex : classIndexes) {
        instanceCount += histogram.classes[classIndex].instanceCount;
        shallowBytes += histogram.classes[classIndex].shallowBytes;
    }
    TreeRow row{{{name}, toCell(Count(instanceCount)), toSizeCell(shallowBytes)}};
    if (dump) {
        row.cells.insert(row.cells.end(), {toSizeCell(retainedBytes), toHeapRatioCell(*dump, retainedBytes)});
        row.group.classes = classIndexes;
    }
    return row;
}

std::vector<TreeRow> buildClassRows(const HistogramPtr& histogram, const DumpPtr& dump,
                                    const std::vector<ClassIndex>& classIndexes)
{
    std::vector<TreeRow> rows;
    for (const ClassIndex classIndex : classIndexes) {
        const heapdump::JavaClass& javaClass = histogram->classes[classIndex];
        TreeRow& row = rows.emplace_back(
            makeClassGroupRow(*histogram, dump, javaClass.name, {classIndex},
                              dump ? dump->dominators.getClassRetainedSize(classIndex) : 0));
        row.key = classIndex;
        if (!dump)
            continue;
        if (javaClass.object != noObject)
            row.object = javaClass.object;
        row.getChildren = makeObjectListSource(
            dump, {classShallowColumn, 3, 4},
            [dump, classIndex] { return heapdump::findInstances(dump->graph, {&classIndex, 1}); },
            [](ObjectRowFactory& factory, ObjectIndex object) { return factory.makeDominatorRow(object); });
    }
    sortRows(rows, {.sortColumn = classShallowColumn, .isDescending = true});
    return rows;
}

} // namespace

std::string getLoaderLabel(const heapdump::HeapDump* dump, heapdump::ObjectId loaderId)
{
    if (loaderId == 0)
        return "<bootstrap>";
    const ObjectIndex loader = dump ? dump->graph.findObject(loaderId) : noObject;
    return (loader == noObject ? "Class loader" : dump->graph.getClass(loader).name) + ' '
        + heapdump::formatObjectId(loaderId);
}

std::vector<TreeColumn> makeHistogramColumns()
{
    std::vector<TreeColumn> columns = makeObjectColumns(ClassTable::tr("Class"));
    columns.insert(columns.begin() + 1, {ClassTable::tr("Instances")});
    return columns;
}

std::vector<TreeRow> buildHistogramRows(const HistogramPtr& histogram, const DumpPtr& dump,
                                        const ClassSelection& selection)
{
    using enum ClassSelection::Grouping;
    std::map<std::string, std::size_t> groupIndexByName;
    std::vector<std::vector<ClassIndex>> groups(selection.grouping == None ? 1 : 0);
    for (ClassIndex classIndex = 0; classIndex < histogram->classes.size(); ++classIndex) {
        const heapdump::JavaClass& javaClass = histogram->classes[classIndex];
        if (javaClass.instanceCount == 0 || !selection.matchesName(javaClass.name))
            continue;
        std::size_t groupIndex = 0;
        if (selection.grouping != None) {
            const std::string name = selection.grouping == Package
                ? getPackageLabel(javaClass.name)
                : getLoaderLabel(dump.get(), javaClass.loaderId);
            groupIndex = groupIndexByName.emplace(name, groupIndexByName.size()).first->second;
            groups.resize(groupIndexByName.size());
        }
        groups[groupIndex].push_back(classIndex);
    }
    if (selection.grouping == None)
        return buildClassRows(histogram, dump, groups.front());

    const std::vector<std::int64_t> retainedSizes = dump ? heapdump::computeGroupRetainedSizes(*dump, groups)
                                                         : std::vector<std::int64_t>(groups.size());
    std::vector<TreeRow> rows;
    for (const auto& [name, index] : groupIndexByName) {
        rows.push_back(makeClassGroupRow(*histogram, dump, name, groups[index], retainedSizes[index]));
        rows.back().getChildren
            = makeRowSource(std::bind_front(buildClassRows, histogram, dump, groups[index]));
    }
    sortRows(rows, {.sortColumn = classShallowColumn, .isDescending = true});
    return rows;
}

std::vector<TreeColumn> makeDifferenceColumns()
{
    return {{ClassTable::tr("Class"), TreeColumn::Kind::Text},
            {ClassTable::tr("Instances")},
            {ClassTable::tr("Δ instances")},
            {ClassTable::tr("Δ shallow")},
            {ClassTable::tr("Δ retained")}};
}

std::vector<TreeRow> buildDifferenceRows(const DumpPtr& dump,
                                         const std::vector<heapdump::ClassChange>& changes,
                                         const ClassSelection& selection)
{
    const std::vector<heapdump::JavaClass>& classes = dump->graph.getClasses();
    std::unordered_map<std::string_view, std::vector<ClassIndex>> classesByName;
    for (ClassIndex classIndex = 0; classIndex < classes.size(); ++classIndex)
        classesByName[classes[classIndex].name].push_back(classIndex);
    std::vector<TreeRow> rows;
    for (const heapdump::ClassChange& change : changes) {
        if (!selection.matchesName(change.name))
            continue;
        Count instanceCount = 0;
        for (const ClassIndex classIndex : classesByName[change.name])
            instanceCount += classes[classIndex].instanceCount;
        rows.push_back({.cells = {{change.name},
                                  toCell(instanceCount),
                                  toDeltaCell(Count(change.instanceCountDelta)),
                                  toDeltaCell(Bytes(change.shallowBytesDelta)),
                                  toDeltaCell(Bytes(change.retainedBytesDelta))},
                        .group = {.classes = classesByName[change.name]}});
    }
    return rows;
}

} // namespace gclens
