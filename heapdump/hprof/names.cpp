#include "heapdump/hprof/names.h"

#include "heapdump/model.h"

#include <QList>
#include <QString>

#include <algorithm>

namespace gclens::heapdump {

std::string convertUtf16ToUtf8(std::u16string_view text)
{
    // QString::toUtf8() would write '?' for an unpaired surrogate.
    const QList<uint> codePoints = QStringView(text).toUcs4();
    const std::u32string validText(codePoints.begin(), codePoints.end());
    return QString::fromStdU32String(U' ' + validText)
        .toStdString()
        .substr(1); // The space protects a U+FEFF.
}

std::string convertModifiedUtf8(std::string_view text)
{
    const auto isAscii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    if (std::ranges::all_of(text, isAscii))
        return std::string(text);
    std::u16string units;
    for (std::size_t index = 0; index < text.size();) {
        const auto leadByte = static_cast<unsigned char>(text[index++]);
        const int length = std::countl_one(leadByte);
        unsigned unit = leadByte & 0x7fU >> length;
        int byteCount = 1;
        for (; byteCount < length && index < text.size() && (text[index] & 0xc0) == 0x80; ++byteCount)
            unit = unit << 6U | (text[index++] & 0x3fU);
        const bool isValid = length == 0 || (byteCount == length && (length == 2 || length == 3));
        units += isValid ? static_cast<char16_t>(unit) : u'\ufffd';
    }
    return convertUtf16ToUtf8(units);
}

std::string convertClassName(std::string_view internalName)
{
    constexpr std::string_view primitiveCodes = "ZCFDBSIJ"; // In the order of ValueType.
    const std::size_t rank = std::min(internalName.find_first_not_of('['), internalName.size());
    std::string name(internalName.substr(rank));
    if (rank > 0 && name.starts_with('L') && name.ends_with(';')) {
        name = name.substr(1, name.size() - 2);
    } else if (rank > 0 && name.size() == 1 && primitiveCodes.contains(name)) {
        name = getTypeName(
            static_cast<ValueType>(static_cast<std::size_t>(ValueType::Boolean) + primitiveCodes.find(name)));
    }
    std::ranges::replace(name, '/', '.');
    // Class.getName() and class histograms separate the address of a hidden class with a slash.
    if (const std::size_t suffix = name.rfind("+0x"); suffix != std::string::npos)
        name[suffix] = '/';
    for (std::size_t dimension = 0; dimension < rank; ++dimension)
        name += "[]";
    return name;
}

} // namespace gclens::heapdump
