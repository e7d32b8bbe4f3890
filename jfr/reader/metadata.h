#pragma once

#include "jfr/dense_index.h"
#include "jfr/reader/byte_reader.h"

#include <string>

namespace gclens::jfr {

enum class Encoding : std::uint8_t { Byte, Short, Int, Long, Float, Double, String, Struct };

struct Type;

struct Field {
    std::string_view name;
    const Type* type = nullptr;
    bool isPooled = false; ///< The field holds a key in the constant pool of `type`.
    bool isArray = false;
    bool isVarint = false; ///< The field is one integer or one key.
};

struct Type {
    std::string_view name;
    std::size_t index = 0; ///< In Metadata::getTypes().
    Encoding encoding = Encoding::Struct;
    std::vector<Field> fields = {};
};

/// The types of one chunk. Their ids and fields differ between JDK versions, and between runs.
class Metadata {
public:
    /// `reader` is positioned after the type id of a metadata record. Throws CorruptInputError.
    explicit Metadata(ByteReader reader);
    Metadata(const Metadata&) = delete;
    Metadata& operator=(const Metadata&) = delete;
    ~Metadata() = default;

    const std::vector<Type>& getTypes() const { return m_types; }
    /// Returns null if no type has the id `id`.
    const Type* findType(std::uint64_t id) const
    {
        const std::optional<std::uint32_t> index = m_typeIds.findKey({id});
        return index ? &m_types[*index] : nullptr;
    }
    /// Throws CorruptInputError if no type has the id `id`.
    const Type& getType(std::uint64_t id) const;
    /// The offset of the JVM's time zone from UTC.
    int getUtcOffsetMinutes() const { return m_utcOffsetMinutes; }

private:
    struct FieldDeclaration {
        std::size_t ownerIndex = 0;
        std::uint64_t typeId = 0;
        Field field;
    };

    const std::string& readStringReference(ByteReader& reader) const;
    void readElement(ByteReader& reader, int depth, std::optional<std::size_t> ownerIndex,
                     std::vector<FieldDeclaration>& declarations);

    std::vector<std::string> m_strings;
    std::vector<Type> m_types;
    DenseIndex<1> m_typeIds;
    int m_utcOffsetMinutes = 0;
};

/// Advances `reader` past one value. Throws CorruptInputError.
void skipValue(ByteReader& reader, const Type& type, int depth = 0);
void skipField(ByteReader& reader, const Field& field, int depth = 0);

} // namespace gclens::jfr
