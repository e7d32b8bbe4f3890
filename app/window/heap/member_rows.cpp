#include "app/window/heap/member_rows.h"

namespace gclens {
namespace {

constexpr SizeColumns inspectorColumns{.shallow = 0, .retained = 1, .ratio = 0};

TreeRow makeMemberRow(const DumpPtr& dump, ObjectRowFactory& factory, const heapdump::Member& member)
{
    heapdump::ObjectInspector& inspector = factory.getInspector();
    const std::string name = member.key ? inspector.describeValue(*member.key) + " →" : member.name;
    const ObjectIndex object = heapdump::findReferencedObject(dump->graph, member.value);
    TreeRow row{.cells = {}, .prefix = name};
    if (object == noObject)
        row.cells.emplace_back(inspector.describeValue(member.value));
    else
        row = factory.makeRow(object, name);
    row.key.reset(); // Several members can refer to one object.
    if (object != noObject && inspector.isScalar(object))
        std::swap(row.cells.front().text, row.detail); // The value matters more than its class.
    else if (object != noObject)
        row.getChildren = makeMemberSource(dump, object);

    const ObjectIndex keyObject
        = member.key ? heapdump::findReferencedObject(dump->graph, *member.key) : noObject;
    if (keyObject != noObject && !inspector.isScalar(keyObject))
        row.getChildren = makeRowSource([dump, member] {
            ObjectRowFactory entryFactory(dump, inspectorColumns);
            return std::vector{makeMemberRow(dump, entryFactory, {"key", *member.key}),
                               makeMemberRow(dump, entryFactory, {"value", member.value})};
        });
    return row;
}

RowSource makeFieldSource(const DumpPtr& dump, ObjectIndex object)
{
    return makeRowSource([dump, object] {
        ObjectRowFactory factory(dump, inspectorColumns);
        std::vector<TreeRow> rows;
        for (const heapdump::Member& field : factory.getInspector().readFields(object))
            rows.push_back(makeMemberRow(dump, factory, field));
        return rows;
    });
}

/// A sorted page requires all entries, which are read from the file.
heapdump::MemberPage readSortedContents(const heapdump::HeapDump& dump, ObjectRowFactory& factory,
                                        ObjectIndex object, const RowRequest& request)
{
    std::vector<ObjectIndex> values;
    factory.getInspector().visitContents(object, [&](const heapdump::CollectionEntry& entry) {
        values.push_back(heapdump::findReferencedObject(dump.graph, entry.value));
        return !request.stopToken.stop_requested();
    });
    return {
        factory.getInspector().readContentsAt(object, factory.selectPage(values, request), request.stopToken),
        values.size() - request.getEndOffset(values.size())};
}

} // namespace

RowSource makeMemberSource(const DumpPtr& dump, ObjectIndex object)
{
    return [dump, object](RowRequest request) {
        ObjectRowFactory factory(dump, inspectorColumns);
        heapdump::ObjectInspector& inspector = factory.getInspector();
        if (!inspector.hasContents(object))
            return makeFieldSource(dump, object)(request);
        RowPage page;
        const std::optional<heapdump::ValueType> elementType = dump->graph.getClass(object).elementType;
        if (!elementType && request.offset == 0)
            page.rows.push_back({.cells = {{}, {}},
                                 .detail = "Internal fields",
                                 .getChildren = makeFieldSource(dump, object)});
        else if (!elementType)
            --request.offset;
        const bool isPrimitive
            = elementType.value_or(heapdump::ValueType::Object) != heapdump::ValueType::Object;
        heapdump::MemberPage contents;
        if (isPrimitive && request.sortColumn == 0)
            contents = inspector.readSortedElements(object, request.isDescending, request.offset,
                                                    request.getEndOffset(heapdump::ObjectReader::noLimit),
                                                    request.stopToken);
        else if (!isPrimitive && request.sortColumn >= 0)
            contents = readSortedContents(*dump, factory, object, request);
        else
            contents = inspector.readContents(
                object, request.offset,
                request.getEndOffset(heapdump::ObjectReader::noLimit) - request.offset, request.stopToken);
        for (const heapdump::Member& member : contents.members)
            page.rows.push_back(makeMemberRow(dump, factory, member));
        page.remainingCount = contents.remainingCount;
        return page;
    };
}

RowSource makeReferrerSource(const DumpPtr& dump, ObjectIndex object)
{
    return makeObjectListSource(
        dump, inspectorColumns, [dump, object] { return dump->graph.findReferrers(object); },
        [dump, object](ObjectRowFactory& factory, ObjectIndex referrer) {
            const std::optional<heapdump::Reference> reference
                = factory.getInspector().getReader().findReference(referrer, object);
            TreeRow row = factory.makeRow(
                referrer, reference ? reference->label + (reference->isWeak ? " (weak)" : "") : "");
            if (const auto roots = dump->graph.findRoots(referrer); !roots.empty())
                row.detail += (row.detail.empty() ? "GC root: " : ", GC root: ")
                    + heapdump::describeRoot(dump->graph, roots.front());
            row.getChildren = makeReferrerSource(dump, referrer);
            return row;
        });
}

} // namespace gclens
