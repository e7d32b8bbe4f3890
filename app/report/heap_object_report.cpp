#include "app/report/heap_inspection_report.h"
#include "app/report/json.h"
#include "app/report/text_renderer.h"
#include "core/formatting.h"
#include "heapdump/inspection/object_inspector.h"
#include "heapdump/inspection/object_lists.h"

namespace gclens {
namespace {

/// What both output formats show of an object.
struct InspectedObject {
    static constexpr std::size_t maxEntryCount = 100;
    static constexpr std::size_t maxTextLength = 10'000;

    InspectedObject(const heapdump::HeapDump& heapDump, heapdump::ObjectIndex objectIndex)
        : dump(heapDump)
        , object(objectIndex)
        , inspector(dump.graph)
        , summary(inspector.summarizeObject(object, maxTextLength))
        , fields(inspector.readFields(object))
        , contents(inspector.readContents(object, 0, maxEntryCount))
        , referrerCount(dump.graph.findReferrers(object).size())
        , incomingReferences(inspector.getReader().readIncomingReferences(object, maxEntryCount))
        , path(dump.findPath(object))
    {
    }

    const heapdump::HeapDump& dump;
    heapdump::ObjectIndex object;
    heapdump::ObjectInspector inspector;
    std::string summary;
    std::vector<heapdump::Member> fields;
    heapdump::MemberPage contents;
    std::size_t referrerCount;
    std::vector<heapdump::Reference> incomingReferences;
    heapdump::RootPath path;
};

std::string formatObjectName(const heapdump::ObjectGraph& graph, heapdump::ObjectIndex object)
{
    return heapdump::getObjectLabel(graph, object) + ' ' + heapdump::formatObjectId(graph.getId(object));
}

TextTable buildMemberTable(InspectedObject& inspected, const std::vector<heapdump::Member>& members)
{
    const heapdump::ObjectGraph& graph = inspected.dump.graph;
    TextTable table;
    for (const heapdump::Member& member : members) {
        const heapdump::ObjectIndex target = heapdump::findReferencedObject(graph, member.value);
        table.rows.push_back(
            {{"  " + (member.key ? inspected.inspector.describeValue(*member.key) : member.name)},
             {target == heapdump::noObject
                  ? inspected.inspector.describeValue(member.value)
                  : formatObjectName(graph, target) + "  " + inspected.inspector.summarizeObject(target)}});
    }
    return table;
}

/// A reference is an object with its id and class, and its value if it is a string or a box.
Json toValueJson(InspectedObject& inspected, heapdump::Value value)
{
    using enum heapdump::ValueType;
    if (value.type == Boolean)
        return value.bits != 0;
    if (value.type == Float || value.type == Double)
        return value.toDouble();
    if (value.type != Object)
        return value.toInteger();
    if (value.bits == 0)
        return nullptr;
    const heapdump::ObjectGraph& graph = inspected.dump.graph;
    const heapdump::ObjectIndex object = graph.findObject(value.bits);
    if (object == heapdump::noObject)
        return {{"id", value.bits}, {"class_name", nullptr}};
    Json json{{"id", value.bits}, {"class_name", graph.getClass(object).name}};
    if (graph.isClassObject(object))
        json["value"] = graph.getDisplayClassName(object);
    else if (const auto box = inspected.inspector.readBoxedValue(object))
        json["value"] = toValueJson(inspected, *box);
    else if (const auto text = inspected.inspector.readText(object, InspectedObject::maxTextLength))
        json["value"] = *text;
    else if (inspected.inspector.isScalar(object))
        json["value"] = inspected.inspector.summarizeObject(object);
    return json;
}

} // namespace

std::string formatObjectText(const heapdump::HeapDump& dump, heapdump::ObjectIndex object)
{
    const heapdump::ObjectGraph& graph = dump.graph;
    InspectedObject inspected(dump, object);
    TextTable properties{
        {},
        {{{"Shallow size"}, {formatBytes(Bytes(graph.getShallowSize(object)))}},
         {{"Retained size"}, {formatBytes(heapdump::findRetainedSize(dump, object))}},
         {{"Reachability"},
          {std::string(heapdump::getReachabilityName(dump.pathTree.getReachability(object)))}}}};
    if (const heapdump::ObjectIndex dominator = dump.dominators.getDominator(object);
        dominator != heapdump::noObject)
        properties.rows.push_back({{"Dominator"}, {formatObjectName(graph, dominator)}});
    if (!inspected.summary.empty())
        properties.rows.push_back({{"Value"}, {inspected.summary}});
    Report report{formatObjectName(graph, object), {{"", {properties}}}};
    const auto addSection = [&](const std::string& title, TextTable table, Count remainingCount = 0) {
        if (remainingCount != 0)
            table.rows.push_back(
                {{"  ..."}, {remainingCount.hasValue() ? formatCount(remainingCount) + " more" : "more"}});
        if (!table.rows.empty())
            report.sections.push_back({title, {std::move(table)}});
    };
    addSection("Contents", buildMemberTable(inspected, inspected.contents.members),
               inspected.contents.remainingCount);
    addSection(graph.isClassObject(object) ? "Static fields" : "Fields",
               buildMemberTable(inspected, inspected.fields));

    TextTable referrers;
    for (const heapdump::Reference& reference : inspected.incomingReferences)
        referrers.rows.push_back({{"  " + reference.label + (reference.isWeak ? " (weak)" : "")},
                                  {formatObjectName(graph, reference.source)}});
    addSection("Incoming references", referrers, inspected.referrerCount - referrers.rows.size());

    TextTable steps;
    if (inspected.path.root)
        steps.rows.push_back({{"  " + heapdump::describeRoot(graph, *inspected.path.root)}, {}});
    for (const heapdump::PathStep& step : inspected.path.steps) {
        if (step.omittedCount > 0)
            steps.rows.push_back({{"  ... " + formatCount(step.omittedCount, "more object")}, {}});
        steps.rows.push_back(
            {{"  " + formatObjectName(graph, step.object)}, {(step.isStatic ? "static " : "") + step.field}});
    }
    addSection("Path from GC root", steps);
    return renderText(report);
}

std::string formatObjectJson(const heapdump::HeapDump& dump, heapdump::ObjectIndex object)
{
    const heapdump::ObjectGraph& graph = dump.graph;
    InspectedObject inspected(dump, object);
    const heapdump::ObjectIndex dominator = dump.dominators.getDominator(object);
    Json json = toValueJson(inspected, {heapdump::ValueType::Object, graph.getId(object)});
    json["shallow_bytes"] = graph.getShallowSize(object);
    json["retained_bytes"] = toJson(heapdump::findRetainedSize(dump, object));
    json["dominator_id"] = dominator == heapdump::noObject ? Json() : Json(graph.getId(dominator));
    json["reachability"] = heapdump::getReachabilityName(dump.pathTree.getReachability(object));
    json["size"] = toJson(inspected.inspector.readElementCount(object));
    json["referrer_count"] = inspected.referrerCount;
    for (const char* key : {"fields", "contents", "incoming_references", "path"})
        json[key] = Json::array();
    for (const heapdump::Member& field : inspected.fields)
        json["fields"].push_back({{"name", field.name}, {"value", toValueJson(inspected, field.value)}});
    for (const heapdump::Member& entry : inspected.contents.members) {
        Json& item = json["contents"].emplace_back();
        if (entry.key)
            item["key"] = toValueJson(inspected, *entry.key);
        item["value"] = toValueJson(inspected, entry.value);
    }
    const auto toStepJson = [&](heapdump::ObjectIndex source, const std::string& field) -> Json {
        return {{"id", graph.getId(source)},
                {"class_name", graph.getDisplayClassName(source)},
                {"field", field.empty() ? Json() : Json(field)}};
    };
    for (const heapdump::Reference& reference : inspected.incomingReferences)
        json["incoming_references"].emplace_back(toStepJson(reference.source, reference.label))["is_weak"]
            = reference.isWeak;
    for (const heapdump::PathStep& step : inspected.path.steps)
        json["path"].push_back(toStepJson(step.object, step.field));
    return formatJson(json);
}

} // namespace gclens
