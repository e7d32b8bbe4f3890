#include "jfr/reader/constant_pools.h"

#include "core/errors.h"
#include "core/units.h"
#include "jfr/reader/encoded_string.h"

#include <fmt/core.h>

namespace gclens::jfr {

std::pair<const Field*, std::string_view> Value::findEncodedField(std::string_view name) const
{
    if (isNull())
        return {};
    m_pools->countSkippedBytes(m_type->fields.size());
    const auto match = std::ranges::find(m_type->fields, name, &Field::name);
    if (match == m_type->fields.end())
        return {};
    ByteReader reader(m_bytes);
    for (auto field = m_type->fields.begin(); field != match; ++field)
        skipField(reader, *field);
    m_pools->countSkippedBytes(m_bytes.size() - reader.getRemainingSize());
    return {&*match, reader.getRemainingBytes()};
}

Value Value::getField(std::string_view path) const
{
    const std::size_t dotOffset = path.find('.');
    const auto [field, bytes] = findEncodedField(path.substr(0, dotOffset));
    if (!field || field->isArray)
        return {};
    const Value value = field->isPooled ? m_pools->findConstant(field->type, ByteReader(bytes).readVarint())
                                        : Value(*m_pools, *field->type, bytes);
    return dotOffset == std::string_view::npos ? value : value.getField(path.substr(dotOffset + 1));
}

std::optional<std::int64_t> Value::toInteger() const
{
    ByteReader reader(m_bytes);
    switch (isNull() ? Encoding::Struct : m_type->encoding) {
    case Encoding::Byte: return reader.readByte();
    case Encoding::Short: return static_cast<std::int16_t>(reader.readVarint());
    case Encoding::Int: return static_cast<std::int32_t>(reader.readVarint());
    case Encoding::Long: return static_cast<std::int64_t>(reader.readVarint());
    default: return std::nullopt;
    }
}

double Value::toNumber() const
{
    if (const std::optional<std::int64_t> integer = toInteger())
        return static_cast<double>(*integer);
    ByteReader reader(m_bytes);
    switch (isNull() ? Encoding::Struct : m_type->encoding) {
    case Encoding::Float: return std::bit_cast<float>(static_cast<std::uint32_t>(reader.readBigEndian(4)));
    case Encoding::Double: return std::bit_cast<double>(reader.readBigEndian(8));
    default: return unknownValue;
    }
}

std::string Value::toText() const
{
    // A Symbol wraps a string, which can be a key. The limit ends a cycle.
    constexpr int maxIndirectionCount = 4;
    Value value = *this;
    for (int count = 0; count < maxIndirectionCount && !value.isNull(); ++count) {
        if (value.m_type->encoding != Encoding::String) {
            const std::vector<Field>& fields = value.m_type->fields;
            value = fields.size() == 1 ? value.getField(fields.front().name) : Value();
            continue;
        }
        ByteReader reader(value.m_bytes);
        const EncodedString string(reader);
        m_pools->countSkippedBytes(string.bytes.size());
        if (!string.poolKey)
            return string.decodeText();
        value = m_pools->findString(*string.poolKey);
    }
    return {};
}

ConstantPools::ConstantPools(const Metadata& metadata, std::size_t decodedBytes)
    : m_metadata(metadata)
    , m_pools(metadata.getTypes().size())
    , m_maxSkippedBytes((std::size_t{16} << 20) + 64 * decodedBytes)
{
    for (const Type& type : metadata.getTypes()) {
        if (type.encoding == Encoding::String)
            m_stringType = &type;
    }
}

void ConstantPools::addCheckpoint(ByteReader reader)
{
    for (int index = 0; index < 3; ++index)
        reader.readVarint(); // The start time, the duration and the offset of the previous checkpoint.
    reader.readByte(); // The reason for the checkpoint.
    for (std::size_t poolCount = reader.readCount(); poolCount > 0; --poolCount) {
        const std::uint64_t typeId = reader.readVarint();
        // A profiler can write an empty pool of a type that it does not declare.
        for (std::size_t count = reader.readCount(); count > 0; --count) {
            const Type& type = m_metadata.getType(typeId);
            const std::uint64_t key = reader.readVarint();
            std::string_view bytes = reader.getRemainingBytes();
            skipValue(reader, type);
            bytes.remove_suffix(reader.getRemainingSize());
            if (Pool& pool = m_pools[type.index]; pool.keys.insertKey({key}).isNew)
                pool.values.push_back(bytes);
        }
    }
}

Value ConstantPools::findConstant(const Type* type, std::uint64_t key) const
{
    const std::optional<std::uint32_t> index = type ? m_pools[type->index].keys.findKey({key}) : std::nullopt;
    return index ? Value(*this, *type, m_pools[type->index].values[*index]) : Value();
}

void ConstantPools::countSkippedBytes(std::size_t size) const
{
    m_skippedBytes += size;
    if (m_skippedBytes > m_maxSkippedBytes)
        throw CorruptInputError(
            fmt::format("its constants expand to more than the limit of {} bytes", m_maxSkippedBytes));
}

} // namespace gclens::jfr
