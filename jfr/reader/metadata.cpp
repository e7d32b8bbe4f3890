#include "jfr/reader/metadata.h"

#include "core/errors.h"
#include "jfr/limits.h"
#include "jfr/reader/encoded_string.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace gclens::jfr {
namespace {

Encoding findEncoding(std::string_view typeName)
{
    using enum Encoding;
    static constexpr std::pair<std::string_view, Encoding> primitives[] = {
        {"boolean", Byte}, {"byte", Byte},     {"short", Short},
        {"char", Int},     {"int", Int},       {"long", Long},
        {"float", Float},  {"double", Double}, {"java.lang.String", String},
    };
    for (const auto& [name, encoding] : primitives) {
        if (name == typeName)
            return encoding;
    }
    return Struct;
}

/// Returns 0 if `text` is not a number.
std::int64_t parseAttribute(std::string_view text)
{
    std::int64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

} // namespace

Metadata::Metadata(ByteReader reader)
{
    for (int index = 0; index < 3; ++index)
        reader.readVarint(); // The start time, the duration and the id.
    for (std::size_t count = reader.readCount(); count > 0; --count)
        m_strings.push_back(EncodedString(reader).decodeText());
    std::vector<FieldDeclaration> declarations;
    readElement(reader, 0, std::nullopt, declarations);
    for (auto& [ownerIndex, typeId, field] : declarations) {
        field.type = &getType(typeId);
        const Encoding encoding = field.type->encoding;
        field.isVarint = !field.isArray
            && (field.isPooled || (encoding >= Encoding::Short && encoding <= Encoding::Long));
        m_types[ownerIndex].fields.push_back(field);
    }
}

const Type& Metadata::getType(std::uint64_t id) const
{
    const Type* type = findType(id);
    if (!type)
        throw CorruptInputError(fmt::format("type id {} is not in the metadata", id));
    return *type;
}

const std::string& Metadata::readStringReference(ByteReader& reader) const
{
    const std::uint64_t index = reader.readVarint();
    if (index >= m_strings.size())
        throw CorruptInputError(
            fmt::format("metadata string index {} exceeds the string count {}", index, m_strings.size()));
    return m_strings[index];
}

void Metadata::readElement(ByteReader& reader, int depth, std::optional<std::size_t> ownerIndex,
                           std::vector<FieldDeclaration>& declarations)
{
    if (depth > maxTypeDepth)
        throw CorruptInputError(fmt::format("metadata nesting depth exceeds the limit of {}", maxTypeDepth));
    const std::string& elementName = readStringReference(reader);
    FieldDeclaration declaration;
    std::uint64_t id = 0;
    std::int64_t utcOffsetMs = 0;
    for (std::size_t count = reader.readCount(); count > 0; --count) {
        const std::string_view key = readStringReference(reader);
        const std::string_view value = readStringReference(reader);
        if (key == "name")
            declaration.field.name = value;
        else if (key == "id")
            id = static_cast<std::uint64_t>(parseAttribute(value));
        else if (key == "class")
            declaration.typeId = static_cast<std::uint64_t>(parseAttribute(value));
        else if (key == "constantPool")
            declaration.field.isPooled = value == "true";
        else if (key == "dimension")
            declaration.field.isArray = parseAttribute(value) > 0;
        else if (key == "gmtOffset" || key == "dst")
            utcOffsetMs += parseAttribute(value) % (std::int64_t{24} * 3'600'000);
    }
    std::optional<std::size_t> typeIndex;
    if (elementName == "class" && m_typeIds.insertKey({id}).isNew) {
        typeIndex = m_types.size();
        m_types.push_back({declaration.field.name, *typeIndex, findEncoding(declaration.field.name)});
    } else if (elementName == "field" && ownerIndex) {
        declaration.ownerIndex = *ownerIndex;
        declarations.push_back(declaration);
    } else if (elementName == "region") {
        m_utcOffsetMinutes = static_cast<int>(utcOffsetMs / 60'000 % (std::int64_t{24} * 60));
    }
    for (std::size_t count = reader.readCount(); count > 0; --count)
        readElement(reader, depth + 1, typeIndex, declarations);
}

void skipField(ByteReader& reader, const Field& field, int depth)
{
    std::size_t count = field.isArray ? reader.readCount() : 1;
    // The frames of stack traces are most of the constant pools.
    if (const std::vector<Field>& fields = field.type->fields; count > 1 && !field.isPooled
        && field.type->encoding == Encoding::Struct && !fields.empty()
        && std::ranges::all_of(fields, &Field::isVarint)) {
        reader.skipVarints(count * fields.size());
        return;
    }
    for (; count > 0; --count) {
        if (field.isPooled)
            reader.readVarint();
        else
            skipValue(reader, *field.type, depth + 1);
    }
}

void skipValue(ByteReader& reader, const Type& type, int depth)
{
    switch (type.encoding) {
    case Encoding::Byte: reader.readBytes(1); return;
    case Encoding::Short:
    case Encoding::Int:
    case Encoding::Long: reader.readVarint(); return;
    case Encoding::Float: reader.readBytes(4); return;
    case Encoding::Double: reader.readBytes(8); return;
    case Encoding::String: static_cast<void>(EncodedString(reader)); return;
    case Encoding::Struct: break;
    }
    // With these two checks every value has a byte, which bounds the time by the size of the record.
    if (depth > maxTypeDepth)
        throw CorruptInputError(
            fmt::format("type {} contains itself, or its nesting depth exceeds the limit of {}", type.name,
                        maxTypeDepth));
    if (type.fields.empty())
        throw CorruptInputError(fmt::format("type {} has a value but no field", type.name));
    for (const Field& field : type.fields) {
        if (field.isVarint)
            reader.readVarint();
        else
            skipField(reader, field, depth);
    }
}

} // namespace gclens::jfr
