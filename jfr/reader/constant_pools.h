#pragma once

#include "jfr/reader/metadata.h"

namespace gclens::jfr {

class ConstantPools;

/// An event, a constant or one of their fields, decoded on demand. A missing field or key gives a null Value,
/// whose fields are null too. Every method throws CorruptInputError.
class Value {
public:
    Value() = default;
    /// `bytes` starts with the value, and can extend past it.
    Value(const ConstantPools& pools, const Type& type, std::string_view bytes)
        : m_pools(&pools)
        , m_type(&type)
        , m_bytes(bytes)
    {
    }

    bool isNull() const { return m_type == nullptr; }
    std::string_view getTypeName() const { return m_type ? m_type->name : std::string_view(); }
    /// Identifies a constant within its chunk.
    std::uintptr_t getAddress() const { return reinterpret_cast<std::uintptr_t>(m_bytes.data()); }

    /// `path` is a field name, or several joined by dots. Keys are resolved, and an array is null.
    Value getField(std::string_view path) const;
    /// Returns the field `name` and its encoded bytes, or null.
    std::pair<const Field*, std::string_view> findEncodedField(std::string_view name) const;

    /// Returns NaN unless the value is a number or a boolean.
    double toNumber() const;
    /// Returns nullopt unless the value is an integer or a boolean.
    std::optional<std::int64_t> toInteger() const;
    /// Returns a string, or the string that a type such as Symbol or GCCause wraps. Otherwise it is empty.
    std::string toText() const;

private:
    const ConstantPools* m_pools = nullptr;
    const Type* m_type = nullptr;
    std::string_view m_bytes;
};

/// The constants of one chunk. Their keys are not valid in another chunk.
class ConstantPools {
public:
    /// `decodedBytes` is the total size of the records that values are read from.
    ConstantPools(const Metadata& metadata, std::size_t decodedBytes);

    /// `reader` is positioned after the type id of a checkpoint record, whose bytes must outlive this object.
    void addCheckpoint(ByteReader reader);

    /// Returns a null Value if `type` is null or has no constant `key`.
    Value findConstant(const Type* type, std::uint64_t key) const;
    Value findString(std::uint64_t key) const { return findConstant(m_stringType, key); }

    /// Many events can refer to one large constant. Throws CorruptInputError if the sum of all `size` is out
    /// of proportion to the chunk.
    void countSkippedBytes(std::size_t size) const;

private:
    struct Pool {
        DenseIndex<1> keys;
        std::vector<std::string_view> values;
    };

    const Metadata& m_metadata;
    const Type* m_stringType = nullptr;
    std::vector<Pool> m_pools; ///< By Type::index.
    std::size_t m_maxSkippedBytes;
    mutable std::size_t m_skippedBytes = 0;
};

} // namespace gclens::jfr
