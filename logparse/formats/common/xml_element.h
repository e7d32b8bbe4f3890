#pragma once

#include "core/char_search.h"
#include "logparse/lexer/lexer_rule.h"

// The XML is scanned per element, not as a document: the log of a running or killed JVM is not well-formed,
// and a console log contains line prefixes and application output. Entities are not expanded or fetched.
namespace gclens {

/// Advances past the next ">", or to the end of the line.
inline void skipTag(Cursor& text)
{
    text.advancePosition(findAnyOf<'>'>(text.getRemainingText()));
    text.skipLiteral('>');
}

/// The attributes of a start tag.
class XmlElement {
public:
    explicit XmlElement(Cursor& text)
        : m_attributes(text.getRemainingText())
    {
        skipTag(text);
        m_attributes = text.getTextSince(m_attributes.data());
    }

    /// Returns the attribute value, or an empty view if it is absent or truncated. `prefix` is the attribute
    /// name with its delimiters: ` type="`.
    [[gnu::always_inline]] std::string_view getAttribute(std::string_view prefix) const
    {
        // Searching for the name's first letter finds fewer false matches than searching for the space.
        const auto isFirstLetter
            = [letter = static_cast<unsigned char>(prefix[1])](auto c) { return c == letter; };
        for (std::size_t offset = findFirstMatch(m_attributes, 1, isFirstLetter);
             offset < m_attributes.size(); offset = findFirstMatch(m_attributes, offset + 1, isFirstLetter)) {
            if (!Cursor(m_attributes.substr(offset - 1)).startsWith(prefix))
                continue;
            const std::size_t start = offset - 1 + prefix.size();
            const std::size_t end = findAnyOf<'"'>(m_attributes, start);
            return end < m_attributes.size() ? m_attributes.substr(start, end - start) : std::string_view();
        }
        return {};
    }

    [[gnu::always_inline]] Bytes parseBytes(std::string_view prefix) const
    {
        Cursor cursor(getAttribute(prefix));
        std::int64_t byteCount = 0;
        return (cursor.parseHexadecimal(byteCount) || cursor.parseInteger(byteCount))
                && byteCount < maxSizeBytes
            ? Bytes(byteCount)
            : Bytes();
    }

    Duration parseMilliseconds(std::string_view prefix) const
    {
        Duration duration;
        return Cursor(getAttribute(prefix)).parseMilliseconds(duration) ? duration : Duration();
    }

    /// Returns 0 if the element has no id.
    std::int64_t parseId() const
    {
        std::int64_t id = 0;
        Cursor(getAttribute(" id=\"")).parseInteger(id);
        return id;
    }

    Timestamp parseTimestamp() const
    {
        Timestamp timestamp;
        Cursor(getAttribute(" timestamp=\"")).parseGenericDate(timestamp.date);
        return timestamp;
    }

private:
    std::string_view m_attributes;
};

inline MatchResult skipElement(LexerState& line)
{
    skipTag(line.text);
    return MatchResult::Definite;
}

} // namespace gclens
