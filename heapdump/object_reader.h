#pragma once

#include "heapdump/object_graph.h"

namespace gclens::heapdump {

class RecordCursor;

struct FieldValue {
    std::string_view name; ///< Valid as long as the dump.
    ClassIndex declaringClass = noClass;
    Value value;
};

struct Reference {
    enum class Kind : std::uint8_t { Field, StaticField, Element, Implicit, LocalVariable };

    ObjectIndex source = noObject;
    ObjectIndex target = noObject;
    Kind kind = Kind::Field;
    /// A field name, "[3]", "<class>", "<superclass>", "<loader>", "<signers>", "<protection domain>",
    /// "<defined class>" or
    /// "<local>".
    std::string label = {};
    bool isWeak = false; ///< It is the referent of a java.lang.ref.Reference.
};

/// Reads the contents of objects from the file. It has a buffer, so each thread needs its own; construction
/// is cheap, and reading in ascending index order is fastest. Every function throws InputError if the file
/// has become unreadable.
class ObjectReader {
public:
    static constexpr std::size_t noLimit = std::numeric_limits<std::size_t>::max();

    /// `graph` must outlive the reader.
    explicit ObjectReader(const ObjectGraph& graph);
    ObjectReader(ObjectReader&&) noexcept;
    ~ObjectReader();

    /// Returns the instance fields, those of the object's own class first; for a class object, the static
    /// fields; for an array, nothing.
    std::vector<FieldValue> readFields(ObjectIndex object);
    /// Returns the first of readFields() with this name. `object` may be noObject.
    std::optional<Value> readField(ObjectIndex object, std::string_view name);
    /// Returns noObject if `object` is noObject, or if the field is absent, null or primitive.
    ObjectIndex readObjectField(ObjectIndex object, std::string_view name);

    /// Returns up to `maxCount` elements from `firstIndex`; none if `array` is not an array or the dump omits
    /// its contents.
    std::vector<Value> readElements(ObjectIndex array, std::size_t firstIndex, std::size_t maxCount);
    /// Returns the first `maxLength` UTF-16 code units of a java.lang.String or a char[] as UTF-8, with
    /// U+FFFD for an unpaired surrogate. Returns nullopt for any other object, and for noObject.
    std::optional<std::string> readString(ObjectIndex object, std::size_t maxLength = noLimit);
    /// As readString(), for the backing array of a string. `isUtf16` matters only for a byte[].
    std::string readCharacters(ObjectIndex array, bool isUtf16, std::size_t maxLength);

    /// Returns the first `maxCount` outgoing references whose target is in the dump. "<class>" is the last.
    std::vector<Reference> readReferences(ObjectIndex object, std::size_t maxCount = noLimit);
    /// Returns the first strong reference from `source` to `target`, or else the weak one.
    std::optional<Reference> findReference(ObjectIndex source, ObjectIndex target);
    /// Returns findReference() for the first `maxCount` of ObjectGraph::findReferrers().
    std::vector<Reference> readIncomingReferences(ObjectIndex object, std::size_t maxCount);

private:
    struct Body {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };

    Body locateBody(ObjectIndex object);
    Value readValue(std::uint64_t offset, ValueType type);
    /// Ends when `visit` returns false. Omits targets other than `onlyTarget`, unless that is noObject.
    void visitReferences(ObjectIndex object, ObjectIndex onlyTarget,
                         const std::function<bool(Reference)>& visit);

    const ObjectGraph& m_graph;
    std::unique_ptr<RecordCursor> m_cursor;
    ObjectIndex m_lastObject = noObject;
    Body m_lastBody;
};

} // namespace gclens::heapdump
