#include "heapdump/object_reader.h"

#include "heapdump/graph/graph_builder.h"
#include "heapdump/hprof/names.h"

#include <fmt/core.h>

#include <algorithm>

namespace gclens::heapdump {

ObjectReader::ObjectReader(const ObjectGraph& graph)
    : m_graph(graph)
    , m_cursor(std::make_unique<RecordCursor>(graph.getHistogram().file, graph.getHistogram().idSize,
                                              RecordCursor::randomReadBytes))
{
}

ObjectReader::ObjectReader(ObjectReader&&) noexcept = default;
ObjectReader::~ObjectReader() = default;

ObjectReader::Body ObjectReader::locateBody(ObjectIndex object)
{
    if (object == m_lastObject)
        return m_lastBody;
    const std::vector<Chunk>& chunks = m_graph.getHistogram().fileIndex->chunks;
    const Chunk& chunk = *(std::ranges::upper_bound(chunks, object, {}, &Chunk::firstObject) - 1);
    const std::uint32_t checkpoint = object / ObjectGraph::checkpointInterval;
    std::uint64_t nextObject = std::max<std::uint64_t>(
        std::uint64_t{checkpoint} * ObjectGraph::checkpointInterval, chunk.firstObject);
    if (m_lastObject >= nextObject && m_lastObject < object) {
        nextObject = m_lastObject + 1;
        m_cursor->setOffset(m_lastBody.offset + m_lastBody.size);
    } else {
        m_cursor->setOffset(nextObject == chunk.firstObject ? chunk.offset
                                                            : m_graph.m_checkpointOffsets[checkpoint]);
    }
    ObjectRecord record;
    for (; nextObject <= object; ++nextObject)
        record = m_cursor->readNextObject();
    if (record.id != m_graph.getId(object))
        m_cursor->throwModified();
    m_lastObject = object;
    return m_lastBody = {record.bodyOffset, record.bodySize};
}

std::vector<FieldValue> ObjectReader::readFields(ObjectIndex object)
{
    const std::vector<JavaClass>& classes = m_graph.getClasses();
    std::vector<FieldValue> values;
    if (m_graph.isClassObject(object)) {
        for (const StaticField& field : classes[object].staticFields)
            values.push_back({field.name, object, field.value});
    } else if (!m_graph.getClass(object).elementType) {
        std::uint64_t offset = locateBody(object).offset;
        for (ClassIndex base = m_graph.getClassIndex(object); base != noClass;
             base = classes[base].superclass) {
            for (const Field& field : classes[base].fields) {
                values.push_back({field.name, base, readValue(offset, field.type)});
                offset += getValueSize(field.type, m_cursor->getIdSize());
            }
        }
    }
    return values;
}

Value ObjectReader::readValue(std::uint64_t offset, ValueType type)
{
    const std::uint32_t idSize = m_cursor->getIdSize();
    return loadValue(m_cursor->peekBytes(offset, getValueSize(type, idSize)), type, idSize);
}

std::optional<Value> ObjectReader::readField(ObjectIndex object, std::string_view name)
{
    if (object == noObject)
        return std::nullopt;
    if (m_graph.isClassObject(object)) {
        const std::vector<StaticField>& fields = m_graph.getClasses()[object].staticFields;
        const auto field = std::ranges::find(fields, name, &StaticField::name);
        return field == fields.end() ? std::nullopt : std::optional(field->value);
    }
    const auto field = m_graph.getHistogram().findField(m_graph.getClassIndex(object), name);
    if (!field || m_graph.getClass(object).elementType)
        return std::nullopt;
    return readValue(locateBody(object).offset + field->offset, field->type);
}

ObjectIndex ObjectReader::readObjectField(ObjectIndex object, std::string_view name)
{
    const std::optional<Value> value = readField(object, name);
    return value && value->type == ValueType::Object ? m_graph.findObject(value->bits) : noObject;
}

std::vector<Value> ObjectReader::readElements(ObjectIndex array, std::size_t firstIndex, std::size_t maxCount)
{
    std::vector<Value> values;
    const std::optional<ValueType> type
        = array == noObject ? std::nullopt : m_graph.getClass(array).elementType;
    if (!type)
        return values;
    const Body body = locateBody(array);
    const std::uint32_t elementSize = getValueSize(*type, m_cursor->getIdSize());
    for (std::size_t index = firstIndex; index < body.size / elementSize && values.size() < maxCount; ++index)
        values.push_back(readValue(body.offset + index * elementSize, *type));
    return values;
}

std::optional<std::string> ObjectReader::readString(ObjectIndex object, std::size_t maxLength)
{
    if (object == noObject)
        return std::nullopt;
    if (m_graph.getClass(object).elementType == ValueType::Char)
        return readCharacters(object, true, maxLength);
    if (m_graph.getClass(object).name != "java.lang.String")
        return std::nullopt;
    const bool isUtf16 = readField(object, "coder").value_or(Value()).bits != 0;
    const ObjectIndex array = readObjectField(object, "value");
    return array == noObject ? std::nullopt : std::optional(readCharacters(array, isUtf16, maxLength));
}

std::string ObjectReader::readCharacters(ObjectIndex array, bool isUtf16, std::size_t maxLength)
{
    const std::optional<ValueType> type = m_graph.getClass(array).elementType;
    if (type != ValueType::Byte && type != ValueType::Char)
        return {};
    const ValueType unitType = type == ValueType::Char || isUtf16 ? ValueType::Char : ValueType::Byte;
    const std::uint32_t unitSize = getValueSize(unitType, 0);
    const bool isLittleEndian
        = type == ValueType::Byte && isUtf16 && !m_graph.getHistogram().fileIndex->hasBigEndianStrings;
    const Body body = locateBody(array);
    std::u16string units(std::min<std::uint64_t>(body.size / unitSize, maxLength), u'\0');
    for (std::uint64_t offset = body.offset; char16_t& unit : units) {
        const auto bits = static_cast<std::uint16_t>(readValue(offset, unitType).bits);
        unit = isLittleEndian ? std::byteswap(bits) : bits;
        offset += unitSize;
    }
    return convertUtf16ToUtf8(units);
}

void ObjectReader::visitReferences(ObjectIndex object, ObjectIndex onlyTarget,
                                   const std::function<bool(Reference)>& visit)
{
    using enum Reference::Kind;
    bool isDone = false;
    const auto visitTarget
        = [&](ObjectIndex target, Reference::Kind kind, std::string_view label, bool isWeak = false) {
              if (!isDone && target != noObject && (onlyTarget == noObject || target == onlyTarget))
                  isDone = !visit({object, target, kind, std::string(label), isWeak});
          };
    if (m_graph.isClassObject(object)) {
        forEachClassReference(m_graph.getClasses(), object, [&](ObjectId id, std::string_view label) {
            visitTarget(m_graph.findObject(id), label.starts_with('<') ? Implicit : StaticField, label);
        });
    } else if (m_graph.getClass(object).elementType == ValueType::Object) {
        const Body body = locateBody(object);
        const std::uint32_t idSize = m_cursor->getIdSize();
        const ObjectId onlyId = onlyTarget == noObject ? 0 : m_graph.getId(onlyTarget);
        for (std::uint64_t offset = 0; offset < body.size && !isDone; offset += idSize) {
            const ObjectId id = loadId(m_cursor->peekBytes(body.offset + offset, idSize), idSize);
            if (id != 0 && (onlyId == 0 || id == onlyId))
                visitTarget(m_graph.findObject(id), Element, fmt::format("[{}]", offset / idSize));
        }
    } else {
        for (const auto& [name, declaringClass, value] : readFields(object)) {
            if (value.type == ValueType::Object)
                visitTarget(m_graph.findObject(value.bits), Field, name,
                            isReferentField(m_graph.getClasses()[declaringClass], name));
        }
    }
    for (const ImplicitEdge& edge : m_graph.findImplicitEdges(object))
        visitTarget(edge.target, edge.isLocalVariable ? LocalVariable : Implicit,
                    edge.isLocalVariable ? "<local>" : "<defined class>");
    visitTarget(m_graph.getClassObject(object), Implicit, "<class>");
}

std::vector<Reference> ObjectReader::readReferences(ObjectIndex object, std::size_t maxCount)
{
    std::vector<Reference> references;
    if (maxCount > 0) {
        visitReferences(object, noObject, [&](Reference reference) {
            references.push_back(std::move(reference));
            return references.size() < maxCount;
        });
    }
    return references;
}

std::optional<Reference> ObjectReader::findReference(ObjectIndex source, ObjectIndex target)
{
    std::optional<Reference> result;
    visitReferences(source, target,
                    [&](Reference reference) { return result.emplace(std::move(reference)).isWeak; });
    return result;
}

std::vector<Reference> ObjectReader::readIncomingReferences(ObjectIndex object, std::size_t maxCount)
{
    std::vector<Reference> references;
    for (const ObjectIndex source : m_graph.findReferrers(object)) {
        if (references.size() == maxCount)
            break;
        if (std::optional<Reference> reference = findReference(source, object))
            references.push_back(*std::move(reference));
    }
    return references;
}

} // namespace gclens::heapdump
