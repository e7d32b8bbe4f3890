#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gclens::envelope {

/// The meaning that log platforms give to a key.
enum class FieldRole : std::uint8_t {
    Unknown,
    Message,
    Time,
    Pod,
    Container,
    ContainerId,
    Host,
    File,
    Channel, ///< "stdout" or "stderr".
    PartialTag, ///< CRI's "P" or "F", or Docker's "true".
    LastPartTag,
};

constexpr std::size_t fieldRoleCount = static_cast<std::size_t>(FieldRole::LastPartTag) + 1;

/// `key` may be a dotted path. `parentKey` is the key of the enclosing JSON object, or empty.
FieldRole classifyKey(std::string_view parentKey, std::string_view key);

/// Whether the lexer finds JVM output in `text`.
bool containsJvmSyntax(std::string_view text);

struct Field {
    std::string parentKey;
    std::string key;
    std::string value;
    std::uint64_t lineNumber = 0; ///< The source line on which the value starts.
    std::size_t keyHash = 0;
    FieldRole role = FieldRole::Unknown;

    void setKey(std::string_view newParentKey, std::string_view newKey);
};

/// The scalar values of a record. Consecutive records usually have the same keys, so a removed field keeps
/// its buffers and its role for the next record.
class FieldList {
public:
    static constexpr std::size_t maxFieldCount = 4096;
    static constexpr std::size_t maxRetainedValueBytes = 16'384;

    /// Returns a field with an empty value. At maxFieldCount, it replaces the last field.
    Field& addField(std::string_view parentKey, std::string_view key, std::uint64_t lineNumber);
    void truncateFields(std::size_t count);
    /// Appends the field that was last at the next index, with its key. There must have been one.
    Field& restoreField() { return m_fields[m_size++]; }

    std::size_t size() const { return m_size; }
    Field& operator[](std::size_t index) { return m_fields[index]; }
    std::span<const Field> getFields() const { return {m_fields.data(), m_size}; }

private:
    std::vector<Field> m_fields;
    std::size_t m_size = 0;
};

} // namespace gclens::envelope
