#include "jfr/reader/encoded_string.h"

#include "core/errors.h"
#include "jfr/limits.h"

#include <QString>
#include <fmt/core.h>

namespace gclens::jfr {
namespace {

enum StringTag : std::uint8_t { NullTag, EmptyTag, PooledTag, Utf8Tag, Utf16Tag, Latin1Tag };

/// The JVM writes symbols in modified UTF-8, in which each half of a surrogate pair has three bytes.
QString decodeModifiedUtf8(std::string_view bytes)
{
    QString text;
    for (std::size_t offset = bytes.find('\xed'); offset < bytes.size() && bytes.size() - offset >= 3;
         offset = bytes.find('\xed')) {
        text += QString::fromUtf8(bytes.data(), static_cast<qsizetype>(offset));
        text += QChar(0xd000 | (bytes[offset + 1] & 0x3f) << 6 | (bytes[offset + 2] & 0x3f));
        bytes.remove_prefix(offset + 3);
    }
    return text + QString::fromUtf8(bytes.data(), std::ssize(bytes));
}

} // namespace

EncodedString::EncodedString(ByteReader& reader)
    : tag(reader.readByte())
{
    switch (tag) {
    case NullTag:
    case EmptyTag: break;
    case PooledTag: poolKey = reader.readVarint(); break;
    case Utf8Tag:
    case Latin1Tag: bytes = reader.readBytes(reader.readVarint()); break;
    case Utf16Tag: {
        const std::size_t unitCount = reader.readCount();
        bytes = reader.getRemainingBytes();
        reader.skipVarints(unitCount);
        bytes.remove_suffix(reader.getRemainingSize());
        break;
    }
    default: throw CorruptInputError(fmt::format("invalid string encoding {}", tag));
    }
}

std::string EncodedString::decodeText() const
{
    const std::string_view prefix = bytes.substr(0, maxTextBytes);
    if (tag == Latin1Tag)
        return QString::fromLatin1(prefix.data(), std::ssize(prefix)).toStdString();
    if (tag != Utf16Tag)
        return prefix.contains('\xed') ? decodeModifiedUtf8(prefix).toStdString() : std::string(prefix);
    QString text;
    for (ByteReader reader(bytes); reader.getRemainingSize() > 0 && text.size() < qsizetype{maxTextBytes};)
        text += QChar(static_cast<char16_t>(reader.readVarint()));
    return text.toStdString();
}

} // namespace gclens::jfr
