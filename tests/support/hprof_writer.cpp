#include "tests/support/hprof_writer.h"

#include <algorithm>

namespace gclens {

using heapdump::ValueType;

HprofWriter::HprofWriter(heapdump::ObjectLayout layout, std::uint32_t idSize)
    : m_layout(layout)
    , m_idSize(idSize)
{
    addClass("java.lang.Object", {}, "");
    addClass("java.lang.Class");
    addClass("java.lang.Object[]");
    addClass("java.lang.ClassLoader");
    addClass("java.lang.String", {{"value"}, {"coder", ValueType::Byte}});
    addClass("java.lang.Thread", {{"name"}, {"threadLocals"}});
    addClass("java.lang.ref.Reference", {{"referent"}});
    addClass("java.util.ArrayList", {{"size", ValueType::Int}, {"elementData"}});
}

std::string HprofWriter::encodeInteger(std::uint64_t value, std::size_t size)
{
    std::string bytes(size, '\0');
    for (; size-- > 0; value >>= 8U)
        bytes[size] = static_cast<char>(value);
    return bytes;
}

std::string HprofWriter::encodeRecord(std::uint8_t tag, const std::string& body)
{
    return encodeInteger(tag, 1) + encodeInteger(body.size(), 8) + body; // The time is 0.
}

HprofWriter::Id HprofWriter::allocateAddress(std::int64_t size)
{
    const Id alignment = m_layout.alignment;
    return std::exchange(m_nextAddress,
                         (m_nextAddress + static_cast<Id>(size) + alignment - 1) / alignment * alignment);
}

HprofWriter::Id HprofWriter::internSymbol(const std::string& text)
{
    const auto [entry, isNew] = m_symbolIds.try_emplace(text, m_symbolIds.size() + 1);
    if (isNew)
        m_metadata += encodeRecord(0x01, encodeId(entry->second) + text);
    return entry->second;
}

HprofWriter::Id HprofWriter::addClass(const std::string& name, std::vector<heapdump::Field> fields,
                                      const std::string& superclass, Id loader)
{
    const Id superclassId = superclass.empty() ? 0 : getClassId(superclass);
    const Id id = m_classIds[name] = allocateAddress(m_layout.headerSize);
    std::string internalName = name.ends_with("[]") ? "[L" + name.substr(0, name.size() - 2) + ';' : name;
    std::ranges::replace(internalName, '.', '/');
    const Id nameId = internSymbol(internalName);
    for (const heapdump::Field& field : fields)
        internSymbol(field.name);
    const std::uint32_t serial = m_classSerials[id] = m_nextSerial++;
    m_metadata += encodeRecord(
        0x02, encodeInteger(serial, 4) + encodeId(id) + encodeInteger(0, 4) + encodeId(nameId));
    m_classes[id] = {std::move(fields), superclassId, loader};
    return id;
}

HprofWriter::Id HprofWriter::getClassId(const std::string& name)
{
    return m_classIds.contains(name) ? m_classIds[name] : addClass(name);
}

void HprofWriter::addStaticField(const std::string& className, const std::string& name, Id target)
{
    internSymbol(name);
    m_classes[getClassId(className)].staticFields.emplace_back(name, target);
}

std::vector<ValueType> HprofWriter::listFieldTypes(Id classId) const
{
    std::vector<ValueType> types;
    for (; classId != 0; classId = m_classes.at(classId).superclass) {
        for (const heapdump::Field& field : m_classes.at(classId).fields)
            types.push_back(field.type);
    }
    return types;
}

HprofWriter::Id HprofWriter::addInstance(const std::string& className, std::vector<std::uint64_t> values)
{
    const Id classId = getClassId(className);
    const std::vector<ValueType> types = listFieldTypes(classId);
    std::int64_t size = m_layout.headerSize;
    for (const ValueType type : types)
        size += getValueSize(type, m_layout.referenceSize);
    values.resize(types.size());
    const Id id = allocateAddress(size);
    m_objects[id] = {.classId = classId, .values = std::move(values)};
    return id;
}

HprofWriter::Id HprofWriter::addObjectArray(std::vector<Id> elements)
{
    const Id id = allocateAddress(m_layout.computeArraySize(ValueType::Object, std::ssize(elements)));
    m_objects[id] = {getClassId("java.lang.Object[]"), ValueType::Object, std::move(elements)};
    return id;
}

HprofWriter::Id HprofWriter::addPrimitiveArray(std::string bytes, ValueType type)
{
    const Id id = allocateAddress(m_layout.computeArraySize(type, std::ssize(bytes) / getValueSize(type, 0)));
    m_objects[id] = {.elementType = type, .bytes = std::move(bytes)};
    return id;
}

HprofWriter::Id HprofWriter::addString(std::string bytes, bool isUtf16)
{
    return addInstance("java.lang.String", {addPrimitiveArray(std::move(bytes)), isUtf16 ? 1U : 0U});
}

HprofWriter::Id HprofWriter::addArrayList(std::vector<Id> elements, std::size_t capacity)
{
    const std::size_t size = elements.size();
    elements.resize(std::max(size, capacity));
    return addInstance("java.util.ArrayList", {size, addObjectArray(std::move(elements))});
}

void HprofWriter::setValue(Id object, std::size_t index, std::uint64_t value)
{
    m_objects.at(object).values.at(index) = value;
}

void HprofWriter::addRoot(Id object)
{
    m_roots.push_back('\x01' + encodeId(object) + encodeId(0));
}

HprofWriter::Id HprofWriter::addThread(const std::string& name, const std::vector<Frame>& frames,
                                       Id threadLocals)
{
    const Id thread = addInstance("java.lang.Thread", {addString(name), threadLocals});
    const std::string serial = encodeInteger(m_nextSerial++, 4); // Of both the thread and its trace.
    std::string trace = serial + serial + encodeInteger(frames.size(), 4);
    for (std::size_t index = 0; index < frames.size(); ++index) {
        const Frame& frame = frames[index];
        const std::string frameId = encodeId(m_nextSerial++);
        const std::uint32_t classSerial = m_classSerials[getClassId(frame.className)];
        const Id methodNameId = internSymbol(frame.methodName);
        const Id sourceFileId = internSymbol("Source.java");
        m_metadata += encodeRecord(0x04,
                                   frameId + encodeId(methodNameId) + encodeId(0) + encodeId(sourceFileId)
                                       + encodeInteger(classSerial, 4) + encodeInteger(10 + index, 4));
        trace += frameId;
        for (const Id local : frame.locals)
            m_roots.push_back('\x03' + encodeId(local) + serial + encodeInteger(index, 4));
    }
    m_metadata += encodeRecord(0x05, trace);
    m_roots.push_back('\x08' + encodeId(thread) + serial + serial);
    return thread;
}

std::string HprofWriter::encodeClass(Id id, const Class& javaClass) const
{
    std::string bytes = '\x20' + encodeId(id) + encodeInteger(0, 4) + encodeId(javaClass.superclass)
        + encodeId(javaClass.loader) + std::string(4 * m_idSize + 4 + 2, '\0')
        + encodeInteger(javaClass.staticFields.size(), 2);
    for (const auto& [name, target] : javaClass.staticFields)
        bytes += encodeId(m_symbolIds.at(name)) + static_cast<char>(ValueType::Object) + encodeId(target);
    bytes += encodeInteger(javaClass.fields.size(), 2);
    for (const heapdump::Field& field : javaClass.fields)
        bytes += encodeId(m_symbolIds.at(field.name)) + static_cast<char>(field.type);
    return bytes;
}

std::string HprofWriter::encodeObject(Id id, const Object& object) const
{
    const std::string prefix = encodeId(id) + encodeInteger(0, 4);
    if (object.classId == 0) {
        return '\x23' + prefix + encodeInteger(object.bytes.size() / getValueSize(*object.elementType, 0), 4)
            + static_cast<char>(*object.elementType) + object.bytes;
    }
    const std::vector<ValueType> types = object.elementType
        ? std::vector(object.values.size(), ValueType::Object)
        : listFieldTypes(object.classId);
    std::string body;
    for (std::size_t index = 0; index < types.size(); ++index)
        body += encodeInteger(object.values[index], getValueSize(types[index], m_idSize));
    return object.elementType
        ? '\x22' + prefix + encodeInteger(types.size(), 4) + encodeId(object.classId) + body
        : '\x21' + prefix + encodeId(object.classId) + encodeInteger(body.size(), 4) + body;
}

std::string HprofWriter::writePrologue() const
{
    constexpr std::uint64_t epochMilliseconds = 1'798'761'600'000; // 2027-01-01
    return std::string("JAVA PROFILE 1.0.2") + '\0' + encodeInteger(m_idSize, 4)
        + encodeInteger(epochMilliseconds, 8) + m_metadata;
}

std::vector<std::string> HprofWriter::writeSubRecords() const
{
    std::vector<std::string> records;
    records.reserve(m_classes.size() + m_objects.size() + m_roots.size());
    for (const auto& [id, javaClass] : m_classes)
        records.push_back(encodeClass(id, javaClass));
    for (const auto& [id, object] : m_objects)
        records.push_back(encodeObject(id, object));
    records.append_range(m_roots);
    return records;
}

std::string HprofWriter::writeDump(std::size_t recordsPerSegment) const
{
    std::string bytes = writePrologue();
    std::string segment;
    const std::vector<std::string> records = writeSubRecords();
    for (std::size_t count = 1; count <= records.size(); ++count) {
        segment += records[count - 1];
        if (count % recordsPerSegment == 0 || count == records.size())
            bytes += encodeRecord(0x1c, std::exchange(segment, {}));
    }
    return bytes + encodeRecord(0x2c, {});
}

std::shared_ptr<const heapdump::HeapHistogram> readDumpHistogram(std::string bytes)
{
    return heapdump::readHistogram(heapdump::DumpFile::fromMemory("test.hprof", std::move(bytes)));
}

std::shared_ptr<const heapdump::HeapDump> analyseDumpBytes(std::string bytes)
{
    return heapdump::analyseDump(readDumpHistogram(std::move(bytes)));
}

HprofWriter writeOrderLeak(int orderCount)
{
    HprofWriter writer;
    writer.addClass("shop.Order", {{"payload"}});
    std::vector<HprofWriter::Id> orders;
    for (int index = 0; index < orderCount; ++index) {
        std::string payload = std::to_string(index);
        payload.resize(100'000);
        orders.push_back(writer.addInstance("shop.Order", {writer.addPrimitiveArray(std::move(payload))}));
    }
    writer.addStaticField("shop.OrderCache", "orders", writer.addArrayList(orders));
    for (const char* fieldName : {"password", "passwordCopy"})
        writer.addStaticField("shop.Settings", fieldName, writer.addString("secret-password"));
    writer.addThread("main", {{"shop.Server", "main"}});
    return writer;
}

} // namespace gclens
