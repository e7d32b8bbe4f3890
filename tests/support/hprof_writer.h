#pragma once

#include "heapdump/heap_dump.h"

#include <map>

namespace gclens {

/// Builds the bytes of a heap dump. Objects get consecutive addresses under the given layout. Classes are
/// identified by their id, or by their name in Java syntax.
class HprofWriter {
public:
    using Id = heapdump::ObjectId;

    struct Frame {
        std::string className;
        std::string methodName;
        std::vector<Id> locals = {};
    };

    /// Defines Object, Class, String, Thread, ClassLoader, Reference, ArrayList and Object[].
    explicit HprofWriter(heapdump::ObjectLayout layout = {}, std::uint32_t idSize = 8);

    /// `superclass` may be empty. A class of the bootstrap loader, whose id is 0, is a GC root.
    Id addClass(const std::string& name, std::vector<heapdump::Field> fields = {},
                const std::string& superclass = "java.lang.Object", Id loader = 0);
    /// Defines the class, without fields, if there is none with this name.
    Id getClassId(const std::string& name);
    void addStaticField(const std::string& className, const std::string& name, Id target);

    /// `values` are those of the class's own fields, and then of its superclasses. The rest are 0.
    Id addInstance(const std::string& className, std::vector<std::uint64_t> values = {});
    Id addObjectArray(std::vector<Id> elements);
    /// `bytes` are big-endian elements.
    Id addPrimitiveArray(std::string bytes, heapdump::ValueType type = heapdump::ValueType::Byte);
    Id addString(std::string bytes, bool isUtf16 = false);
    Id addArrayList(std::vector<Id> elements, std::size_t capacity = 0);
    void setValue(Id object, std::size_t index, std::uint64_t value);

    /// Adds a JNI global reference.
    void addRoot(Id object);
    /// `frames` start with the innermost. The thread's field "threadLocals" refers to `threadLocals`.
    Id addThread(const std::string& name, const std::vector<Frame>& frames, Id threadLocals = 0);

    /// The file header and the records that precede the segments.
    std::string writePrologue() const;
    /// The classes, the objects by ascending address, and the roots.
    std::vector<std::string> writeSubRecords() const;
    std::string writeDump(std::size_t recordsPerSegment = 1000) const;

    static std::string encodeInteger(std::uint64_t value, std::size_t size);
    static std::string encodeRecord(std::uint8_t tag, const std::string& body);

private:
    struct Class {
        std::vector<heapdump::Field> fields;
        Id superclass = 0;
        Id loader = 0;
        std::vector<std::pair<std::string, Id>> staticFields = {};
    };

    struct Object {
        Id classId = 0; ///< 0 for a primitive array.
        std::optional<heapdump::ValueType> elementType = std::nullopt;
        std::vector<std::uint64_t> values = {};
        std::string bytes = {};
    };

    Id allocateAddress(std::int64_t size);
    Id internSymbol(const std::string& text);
    std::vector<heapdump::ValueType> listFieldTypes(Id classId) const;
    std::string encodeId(Id id) const { return encodeInteger(id, m_idSize); }
    std::string encodeClass(Id id, const Class& javaClass) const;
    std::string encodeObject(Id id, const Object& object) const;

    heapdump::ObjectLayout m_layout;
    std::uint32_t m_idSize;
    Id m_nextAddress = 0x10000;
    std::uint32_t m_nextSerial = 1;
    std::string m_metadata;
    std::map<std::string, Id> m_symbolIds;
    std::map<std::string, Id> m_classIds;
    std::map<Id, std::uint32_t> m_classSerials;
    std::map<Id, Class> m_classes;
    std::map<Id, Object> m_objects;
    std::vector<std::string> m_roots;
};

std::shared_ptr<const heapdump::HeapHistogram> readDumpHistogram(std::string bytes);
/// The dump has the name "test.hprof".
std::shared_ptr<const heapdump::HeapDump> analyseDumpBytes(std::string bytes);

/// "shop.OrderCache.orders" is a static ArrayList of `orderCount` instances of "shop.Order", each of which
/// retains 100,032 bytes. Two strings have the value "secret-password".
HprofWriter writeOrderLeak(int orderCount = 90);

} // namespace gclens
