#include "app/window/heap/object_rows.h"

#include "heapdump/inspection/object_lists.h"

#include <QCoreApplication>

namespace gclens {

std::vector<TreeColumn> makeObjectColumns(const QString& firstTitle)
{
    const auto tr = [](const char* text) { return QCoreApplication::translate("gclens::HeapPage", text); };
    return {{firstTitle, TreeColumn::Kind::Text},
            {tr("Shallow")},
            {tr("Retained")},
            {tr("Of heap"), TreeColumn::Kind::Bar}};
}

TreeCell toHeapRatioCell(const heapdump::HeapDump& dump, std::int64_t byteCount)
{
    return toRatioCell(Bytes(byteCount) / Bytes(dump.getStronglyReachableBytes()));
}

ObjectRowFactory::ObjectRowFactory(DumpPtr dump, SizeColumns columns)
    : m_dump(std::move(dump))
    , m_columns(columns)
    , m_inspector(m_dump->graph)
{
}

TreeRow ObjectRowFactory::makeRow(ObjectIndex object, std::string prefix)
{
    TreeRow row{.cells = std::vector<TreeCell>(
                    static_cast<std::size_t>(std::max(m_columns.retained, m_columns.ratio)) + 1),
                .prefix = std::move(prefix),
                .detail = m_inspector.summarizeObject(object),
                .key = object,
                .object = object};
    const auto getCell = [&](int column) -> TreeCell& { return row.cells[static_cast<std::size_t>(column)]; };
    getCell(m_columns.shallow) = toSizeCell(m_dump->graph.getShallowSize(object));
    if (const Bytes size = heapdump::findRetainedSize(*m_dump, object); size.hasValue()) {
        getCell(m_columns.retained) = toCell(size);
        getCell(m_columns.ratio) = toHeapRatioCell(*m_dump, size.getCount());
    } else {
        getCell(m_columns.retained).text
            = heapdump::getReachabilityName(m_dump->pathTree.getReachability(object));
    }
    row.cells.front()
        = {heapdump::getObjectLabel(m_dump->graph, object)}; // Last: it replaces absent columns.
    return row;
}

TreeRow ObjectRowFactory::makeDominatorRow(ObjectIndex object, std::string prefix)
{
    TreeRow row = makeRow(object, std::move(prefix));
    if (m_dump->dominators.getFirstChild(object) != noObject)
        row.getChildren = makeDominatorSource(m_dump, m_columns, object);
    return row;
}

std::vector<std::uint32_t> ObjectRowFactory::selectPage(std::span<const ObjectIndex> objects,
                                                        const RowRequest& request) const
{
    using enum heapdump::ObjectOrder::Key;
    const heapdump::ObjectOrder order{request.sortColumn == 0                       ? ClassName
                                          : request.sortColumn == m_columns.shallow ? ShallowSize
                                                                                    : RetainedSize,
                                      request.sortColumn < 0 || request.isDescending};
    std::vector<std::uint32_t> positions
        = heapdump::selectFirstObjects(*m_dump, objects, order, request.getEndOffset(objects.size()));
    positions.erase(positions.begin(),
                    positions.begin()
                        + static_cast<std::ptrdiff_t>(std::min(request.offset, positions.size())));
    return positions;
}

RowSource makeObjectListSource(DumpPtr dump, SizeColumns columns, ObjectFinder findObjects,
                               std::function<TreeRow(ObjectRowFactory&, ObjectIndex)> makeRow)
{
    return [dump = std::move(dump), columns, findObjects = std::move(findObjects),
            makeRow = std::move(makeRow)](const RowRequest& request) {
        const std::vector<ObjectIndex> objects = findObjects();
        ObjectRowFactory factory(dump, columns);
        RowPage page{.remainingCount = objects.size() - request.getEndOffset(objects.size())};
        for (const std::uint32_t position : factory.selectPage(objects, request))
            page.rows.push_back(makeRow(factory, objects[position]));
        return page;
    };
}

RowSource makeDominatorSource(const DumpPtr& dump, SizeColumns columns, ObjectIndex dominator)
{
    return makeObjectListSource(
        dump, columns,
        [dump, dominator] { return heapdump::findDominatedObjects(dump->dominators, dominator); },
        [dump, dominator](ObjectRowFactory& factory, ObjectIndex object) {
            return factory.makeDominatorRow(object,
                                            heapdump::findReferenceLabel(dump->graph,
                                                                         factory.getInspector().getReader(),
                                                                         dominator, object));
        });
}

} // namespace gclens
