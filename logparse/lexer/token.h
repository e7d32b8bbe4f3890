#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace gclens {

using TokenTypeId = std::uint8_t;

/// Returns a new id, starting at 1. Throws std::length_error if TokenTypeId has no unused value.
TokenTypeId allocateTokenTypeId();

/// Assigned during static initialization, so the lexer needs no list of the token types.
template <typename Value>
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): too many token types must abort at start-up.
inline const TokenTypeId tokenTypeId = allocateTokenTypeId();

/// A value that the lexer extracted from one line, independently of other lines. The parsers combine tokens
/// into events. String views in the value point into the scanned text block.
class Token {
public:
    static constexpr std::size_t maxValueBytes = 40;

    /// Leaves the token uninitialised until assign().
    /// NOLINTNEXTLINE(modernize-use-equals-default,*-member-init)
    Token() { }

    /// A constructor would need `value` in memory while its container grows, and reading it back from there
    /// stalls store forwarding.
    template <typename Value>
    [[gnu::always_inline]] void assign(const Value& value, std::uint32_t lineIndex)
    {
        static_assert(std::is_trivially_copyable_v<Value>);
        static_assert(sizeof(Value) <= maxValueBytes && alignof(Value) <= alignof(std::int64_t),
                      "Split the value into several tokens.");
        ::new (m_value) Value(value);
        m_lineIndex = lineIndex;
        m_typeId = tokenTypeId<Value>;
    }

    TokenTypeId getTypeId() const { return m_typeId; }
    /// Zero-based, within the block.
    std::uint32_t getLineIndex() const { return m_lineIndex; }

    /// Requires getTypeId() to equal `tokenTypeId<Value>`.
    template <typename Value>
    const Value& getValue() const
    {
        return *std::launder(reinterpret_cast<const Value*>(m_value));
    }

private:
    alignas(std::int64_t) std::byte m_value[maxValueBytes];
    std::uint32_t m_lineIndex;
    TokenTypeId m_typeId;
};

} // namespace gclens
