#include "heapdump/inspection/object_inspector.h"

#include "core/formatting.h"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <queue>

namespace gclens::heapdump {
namespace {

std::string formatPrimitive(Value value)
{
    switch (value.type) {
    case ValueType::Boolean: return value.bits != 0 ? "true" : "false";
    case ValueType::Char:
        return value.bits >= ' ' && value.bits <= '~' ? fmt::format("'{}'", static_cast<char>(value.bits))
                                                      : fmt::format("'\\u{:04x}'", value.bits);
    case ValueType::Float: return fmt::to_string(static_cast<float>(value.toDouble()));
    case ValueType::Double: return fmt::to_string(value.toDouble());
    default: return fmt::to_string(value.toInteger());
    }
}

Member makeMember(const CollectionEntry& entry, std::size_t position)
{
    return {entry.key ? "" : fmt::format("[{}]", position), entry.value, entry.key};
}

} // namespace

std::string quoteText(std::string_view text)
{
    std::string quoted = "\"";
    for (const char c : text) {
        if (const std::size_t index = std::string_view("\n\r\t\"\\").find(c); index != std::string_view::npos)
            quoted += {'\\', "nrt\"\\"[index]};
        else if (static_cast<unsigned char>(c) < ' ')
            quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
        else
            quoted += c;
    }
    return quoted + '"';
}

std::string formatObjectId(ObjectId id)
{
    return fmt::format("{:#x}", id);
}

std::optional<ObjectId> parseObjectId(std::string_view text)
{
    const bool isHexadecimal = text.starts_with("0x") || text.starts_with("0X");
    text.remove_prefix(isHexadecimal ? 2 : 0);
    ObjectId id = 0;
    const auto [end, error]
        = std::from_chars(text.data(), text.data() + text.size(), id, isHexadecimal ? 16 : 10);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(id) : std::nullopt;
}

ObjectIndex findReferencedObject(const ObjectGraph& graph, Value value)
{
    return value.type == ValueType::Object ? graph.findObject(value.bits) : noObject;
}

std::string_view getReachabilityName(Reachability reachability)
{
    constexpr std::string_view names[] = {"strong", "weak", "unreachable"};
    return names[std::to_underlying(reachability)];
}

std::string getObjectLabel(const ObjectGraph& graph, ObjectIndex object)
{
    return (graph.isClassObject(object) ? "class " : "") + graph.getDisplayClassName(object);
}

std::string describeRoot(const ObjectGraph& graph, const GcRoot& root)
{
    std::string text(getRootKindName(root.kind));
    if (!root.threadIndex)
        return text;
    const JavaThread& thread = graph.getThreads()[*root.threadIndex];
    if (root.frameIndex && *root.frameIndex < thread.frames.size())
        text += " in " + thread.frames[*root.frameIndex].method;
    if (thread.name.empty())
        return text;
    return text + (root.kind == RootKind::Thread ? " " : ", thread ") + quoteText(thread.name);
}

ObjectInspector::ObjectInspector(const ObjectGraph& graph)
    : m_graph(graph)
    , m_reader(graph)
{
}

bool ObjectInspector::isInstanceOf(ObjectIndex object, std::string_view className) const
{
    return m_graph.getHistogram().isSubclassOf(m_graph.getClassIndex(object), className);
}

std::optional<std::string> ObjectInspector::readText(ObjectIndex object, std::size_t maxLength)
{
    if (!isInstanceOf(object, "java.lang.AbstractStringBuilder"))
        return m_reader.readString(object, maxLength);
    const ObjectIndex array = m_reader.readObjectField(object, "value");
    const std::optional<Value> length = m_reader.readField(object, "count");
    if (array == noObject || !length)
        return std::nullopt;
    const bool isUtf16 = m_reader.readField(object, "coder").value_or(Value()).bits != 0;
    return m_reader.readCharacters(array, isUtf16, std::min<std::size_t>(maxLength, length->bits));
}

std::optional<Value> ObjectInspector::readBoxedValue(ObjectIndex object)
{
    constexpr std::string_view boxClassNames[] = {"java.lang.Boolean",
                                                  "java.lang.Character",
                                                  "java.lang.Byte",
                                                  "java.lang.Short",
                                                  "java.lang.Integer",
                                                  "java.lang.Long",
                                                  "java.lang.Float",
                                                  "java.lang.Double",
                                                  "java.util.concurrent.atomic.AtomicInteger",
                                                  "java.util.concurrent.atomic.AtomicLong",
                                                  "java.util.concurrent.atomic.AtomicBoolean"};
    const std::string& className = m_graph.getClass(object).name;
    if (!std::ranges::contains(boxClassNames, className))
        return std::nullopt;
    std::optional<Value> value = m_reader.readField(object, "value");
    if (value && className.ends_with("Boolean"))
        value->type = ValueType::Boolean; // AtomicBoolean stores an int.
    return value;
}

Count ObjectInspector::readElementCount(ObjectIndex object)
{
    if (m_graph.getClass(object).elementType)
        return m_graph.getArrayLength(object);
    const std::optional<Collection> collection = Collection::open(m_graph, m_reader, object);
    return collection ? collection->readSize() : Count();
}

std::string ObjectInspector::summarizeArray(ObjectIndex array)
{
    constexpr std::size_t maxElementCount = 8;
    const std::uint32_t length = m_graph.getArrayLength(array);
    std::string text = "length = " + formatCount(length);
    if (m_graph.getClass(array).elementType == ValueType::Object)
        return text;
    std::vector<std::string> elements;
    for (const Value element : m_reader.readElements(array, 0, maxElementCount))
        elements.push_back(formatPrimitive(element));
    return elements.empty()
        ? text
        : fmt::format("{}: {}{}", text, fmt::join(elements, ", "), length > elements.size() ? ", …" : "");
}

std::string ObjectInspector::summarizeObject(ObjectIndex object, std::size_t maxTextLength)
{
    if (m_graph.isClassObject(object))
        return {};
    if (const std::optional<std::string> text = readText(object, maxTextLength)) {
        const bool isCut = text->size() >= maxTextLength && readText(object, maxTextLength + 1) != text;
        return quoteText(*text) + (isCut ? "…" : "");
    }
    if (m_graph.getClass(object).elementType)
        return summarizeArray(object);
    if (const std::optional<Value> value = readBoxedValue(object))
        return formatPrimitive(*value);
    for (const std::string_view namedClass : {"java.lang.Enum", "java.lang.Thread"}) {
        if (!isInstanceOf(object, namedClass))
            continue;
        // A subclass often has a field with the same name.
        for (const FieldValue& field : m_reader.readFields(object)) {
            if (field.name != "name" || m_graph.getClasses()[field.declaringClass].name != namedClass)
                continue;
            const std::string name
                = m_reader.readString(m_graph.findObject(field.value.bits), maxTextLength).value_or("");
            return namedClass == "java.lang.Enum" ? name : quoteText(name);
        }
    }
    const Count size = readElementCount(object);
    return size.hasValue() ? "size = " + formatCount(size) : "";
}

std::string ObjectInspector::describeValue(Value value)
{
    if (value.type != ValueType::Object)
        return formatPrimitive(value);
    if (value.bits == 0)
        return "null";
    const ObjectIndex object = m_graph.findObject(value.bits);
    if (object == noObject)
        return formatObjectId(value.bits) + " (not in the dump)";
    if (m_graph.isClassObject(object))
        return getObjectLabel(m_graph, object);
    return isScalar(object) ? summarizeObject(object)
                            : m_graph.getClass(object).name + ' ' + formatObjectId(value.bits);
}

bool ObjectInspector::hasContents(ObjectIndex object)
{
    return m_graph.getClass(object).elementType || Collection::open(m_graph, m_reader, object);
}

bool ObjectInspector::isScalar(ObjectIndex object)
{
    return (!m_graph.getClass(object).elementType && readText(object, 0)) || readBoxedValue(object)
        || isInstanceOf(object, "java.lang.Enum");
}

void ObjectInspector::visitContents(ObjectIndex object, const EntryVisitor& visit)
{
    if (const std::optional<Collection> collection = Collection::open(m_graph, m_reader, object))
        collection->visitEntries(visit);
    else
        visitElements(m_graph, m_reader, object, 0, ObjectReader::noLimit,
                      [&](std::size_t, Value element) { return visit({{}, element}); });
}

std::vector<Member> ObjectInspector::readContentsAt(ObjectIndex object,
                                                    std::span<const std::uint32_t> positions,
                                                    const std::stop_token& stop)
{
    std::map<std::size_t, std::size_t> indexByPosition;
    for (const std::uint32_t position : positions)
        indexByPosition.emplace(position, indexByPosition.size());
    std::vector<Member> members(positions.size());
    auto next = indexByPosition.begin();
    visitContents(object, [&, position = std::size_t{0}](const CollectionEntry& entry) mutable {
        if (stop.stop_requested())
            throw Cancelled();
        if (next != indexByPosition.end() && next->first == position++) {
            members[next->second] = makeMember(entry, next->first);
            ++next;
        }
        return next != indexByPosition.end();
    });
    return members;
}

MemberPage ObjectInspector::readSortedElements(ObjectIndex array, bool isDescending, std::size_t offset,
                                               std::size_t endOffset, const std::stop_token& stop)
{
    // A long double holds every long exactly. The heap keeps the memory independent of the array's length.
    using RankedElement = std::tuple<bool, long double, std::uint32_t>;
    std::priority_queue<RankedElement> firstElements;
    std::uint32_t length = 0;
    visitContents(array, [&](const CollectionEntry& entry) {
        const Value value = entry.value;
        const bool isFloatingPoint = value.type == ValueType::Float || value.type == ValueType::Double;
        const long double number = isFloatingPoint ? static_cast<long double>(value.toDouble())
                                                   : static_cast<long double>(value.toInteger());
        const RankedElement element(std::isnan(number),
                                    std::isnan(number) ? 0
                                        : isDescending ? -number
                                                       : number,
                                    length++);
        if (firstElements.size() < endOffset || element < firstElements.top())
            firstElements.push(element);
        if (firstElements.size() > endOffset)
            firstElements.pop();
        return !stop.stop_requested();
    });
    const std::size_t remainingCount = length - firstElements.size();
    std::vector<std::uint32_t> positions;
    for (; firstElements.size() > offset; firstElements.pop())
        positions.push_back(std::get<2>(firstElements.top()));
    std::ranges::reverse(positions);
    return {readContentsAt(array, positions, stop), remainingCount};
}

MemberPage ObjectInspector::readContents(ObjectIndex object, std::size_t offset, std::size_t maxCount,
                                         const std::stop_token& stop)
{
    MemberPage page;
    bool hasMoreEntries = false;
    visitContents(object, [&, position = std::size_t{0}](const CollectionEntry& entry) mutable {
        if (stop.stop_requested())
            throw Cancelled();
        hasMoreEntries = page.members.size() == maxCount;
        if (position >= offset && !hasMoreEntries)
            page.members.push_back(makeMember(entry, position));
        ++position;
        return !hasMoreEntries;
    });
    if (hasMoreEntries) {
        const Count remainingCount = readElementCount(object) - Count(offset + maxCount);
        page.remainingCount = remainingCount > 0 ? remainingCount : Count();
    }
    return page;
}

std::vector<Member> ObjectInspector::readFields(ObjectIndex object)
{
    std::vector<Member> members;
    for (const FieldValue& field : m_reader.readFields(object))
        members.push_back({std::string(field.name), field.value});
    return members;
}

} // namespace gclens::heapdump
